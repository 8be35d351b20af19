"""A board's text, as XSB, .sok, .slc and JSON hold it, to a `Level`."""

from __future__ import annotations

from sokoban.errors import InputError
from sokoban.formats import run_length
from sokoban.formats.boards import legends, margins
from sokoban.formats.entry import Entry
from sokoban.level import MAX_CELLS, TILES, Level

FLOORS = "-_\N{NO-BREAK SPACE}"
LETTERS = "pPbB"

_DIGITS = frozenset("0123456789")
_SPELLINGS = str.maketrans(f"{FLOORS}{LETTERS}|", "   @+$*\n")
_PLAIN = f"{TILES}\n".encode()
_MAX_TEXT = 16 * MAX_CELLS  # leaves room for margins and row ends


def entry(text: str, line: int, legend: str, title: str = "", author: str = "") -> Entry:
    """Return the board whose rows start at this line, with its level or its error."""
    rows = text.split("\n")
    try:
        if legend or not text.isascii() or text.encode().translate(None, _PLAIN):
            rows = _xsb_rows(text, rows, legend)
        return Entry(Level.from_rows(rows, title=title, author=author), 0, line)
    except InputError as error:
        offset = error.line - 1 if error.line and "|" not in text else 0
        fault = type(error)(_diagnosis(rows, error.cause), line=line + offset)
        return Entry(fault, 0, line, title, author, text)


def _xsb_rows(text: str, rows: list[str], legend: str) -> list[str]:
    tiles = set(text)
    if len(rows) > 2 and not tiles.isdisjoint(_DIGITS) and _DIGITS.isdisjoint(legend):
        rows = margins.without_numbers(rows)
        tiles = set("".join(rows))
    if legend:
        return legends.xsb_rows(rows, legend)
    rows = [row.rstrip().removeprefix("|").removesuffix("|") for row in rows]
    text = "\n".join(rows)
    if "$" not in tiles and legends.has_judge_tiles(set(text)):
        return legends.judge_rows(rows)
    if not tiles.isdisjoint("0123456789()") and not tiles.isdisjoint("#*"):
        text = run_length.expand(text, _MAX_TEXT)
    return text.translate(_SPELLINGS).split("\n")


def _diagnosis(rows: list[str], cause: str) -> str:
    """Name the deeper cause, if the board is not meant for this legend or this game."""
    if cause.startswith("unknown tile") and len(rows) == 1 and "#" not in rows[0]:
        return f"expected a board, found {rows[0][:40]!r}"
    if cause.startswith("unknown tile") and ": " not in cause:
        return f"{cause}: the board is in an unknown legend, whose tiles --legend can name"
    if " but " in cause and ".." in (tiles := "".join(map(str.strip, rows))) and " " not in tiles:
        return f"{cause}: if the floor is `.`, --legend can name the tiles"
    if cause.startswith("the player can walk"):
        if _is_hexagonal(rows):
            return "a Hexoban board: only Sokoban on squares is supported"
        if "*" in rows[0] + rows[-1] + "".join([r.lstrip()[:1] + r.rstrip()[-1:] for r in rows]):
            return f"{cause}: boxes in the border can be pushed, so they do not count as walls"
    return cause


def _is_hexagonal(rows: list[str]) -> bool:
    """Hexoban staggers its rows, so that all tiles lie on one colour of a chessboard."""
    return not all(
        any(row[(number + colour) % 2 :: 2].strip() for number, row in enumerate(rows))
        for colour in (0, 1)
    )
