"""Rows in the usual legend, as XSB, .sok, .slc and JSON hold them, to a `Level`."""

from __future__ import annotations

from sokoban.errors import InputError
from sokoban.formats import run_length
from sokoban.formats.judge import JUDGE_TILES
from sokoban.level import MAX_CELLS, TILES, Level

FLOORS = "-_\N{NO-BREAK SPACE}"
LETTERS = "pPbB"

_SPELLINGS = str.maketrans(f"{FLOORS}{LETTERS}|", "   @+$*\n")
_PLAIN = f"{TILES}\n".encode()
_MAX_TEXT = 16 * MAX_CELLS  # leaves room for margins and row ends


def parse(text: str, line: int, title: str = "", author: str = "") -> Level | InputError:
    """Return the level whose rows start at this line, or the reason that there is none."""
    rows = text.split("\n")
    try:
        if not text.isascii() or text.encode().translate(None, _PLAIN):
            rows = _plain_rows(text)
        return Level.from_rows(rows, title=title, author=author)
    except InputError as error:
        offset = error.line - 1 if error.line and "|" not in text else 0
        return type(error)(_diagnosis(rows, error.cause), line=line + offset)


def _plain_rows(text: str) -> list[str]:
    text = "\n".join([row.rstrip().removesuffix("|") for row in text.split("\n")])
    if not set(text).isdisjoint("0123456789()") and "#" in text:
        text = run_length.expand(text, _MAX_TEXT)
    return text.translate(_SPELLINGS).split("\n")


def _diagnosis(rows: list[str], cause: str) -> str:
    """Name the deeper cause, if the board is not meant for this legend or this game."""
    if cause.startswith("unknown tile"):
        if set("#o") <= set("".join(rows).lower()) <= set(JUDGE_TILES):
            return f"{cause}: a judge's board needs the number of cases, then `N M`, above it"
        return f"{cause}: the board is in an unknown legend (XSB has # . $ * @ + and space)"
    if cause.startswith("the player can walk") and _is_hexagonal(rows):
        return "a Hexoban board: only Sokoban on squares is supported"
    return cause


def _is_hexagonal(rows: list[str]) -> bool:
    """Hexoban staggers its rows, so that all tiles lie on one colour of a chessboard."""
    return not all(
        any(row[(number + colour) % 2 :: 2].strip() for number, row in enumerate(rows))
        for colour in (0, 1)
    )
