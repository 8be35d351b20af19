"""Telling the boards in a text file from the prose around them.

Whatever looks like a board counts as one, valid or not, so that none is dropped in silence and
positions hold. Patterns run over whole chunks of text, since a loop over lines is slow.
"""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator

from sokoban.errors import FormatError
from sokoban.formats import board
from sokoban.level import MAX_CELLS, Level

Section = tuple[str, str]
"""Prose, and the board below it. Every line has its end. The file's last board is empty."""

MAX_SECTION_LENGTH = 1 << 24

_BYTE_ORDER_MARK = "\ufeff"  # files that were joined have one in the middle
_PIECES = re.escape(f".$*@+{board.LETTERS}")
TILE_CLASS = rf" \t{re.escape(board.FLOORS)}{_PIECES}"
"""Every spelling of a tile but the wall, for a pattern's brackets."""
# Two letters in a row make a word, unless they are ones that legends use.
_WORD = r"[^\W\d_bgopwxBGOPWX]{2}"
_UNNUMBERED = r"(?!.*\d[ \t]*$)"
_ROW = "|".join(
    [
        rf"[{TILE_CLASS}]*#[{TILE_CLASS}#]*\n",
        rf"{_UNNUMBERED}[{TILE_CLASS}0-9()|]*#[{TILE_CLASS}0-9()|#]*\n",  # with run lengths
        rf"(?![ \t]*\n)[{TILE_CLASS}]+\n",  # empty, or decoration outside the walls
        rf"[{TILE_CLASS}]*#(?=.*[#.$*@+]){_UNNUMBERED}(?!.*{_WORD}).*\n",  # with unknown tiles
    ]
)
_ROWS = re.compile(rf"^((?:{_ROW})+)", re.MULTILINE)
_RULE = re.compile(r"[-_ \t]*\n|[ \t]*\*{3,}[ \t]*\n")
# In an unknown legend, a row of one symbol starts a board, and that symbol flanks the other rows.
_FOREIGN_TOP = r"""[ \t]*([^\s;:/=*_~|.'"lurdLURD#-])(?: *\1){2,}[ \t]*\n"""
_FOREIGN_ROWS = re.compile(
    rf"^{_FOREIGN_TOP}(?:[ \t]*\1(?!.*{_WORD}).*\1[ \t]*\n){{2,}}", re.MULTILINE
)
_PLAYER = re.compile("[@+pP]")


def sections(chunks: Iterable[str]) -> Iterator[Section]:
    """Yield each board with the prose above it, then the prose that ends the file."""
    above = ""
    for prose, run in _rejoined(_runs_of_rows(chunks)):
        top, rows, bottom = ("", run, "") if _is_usual(run) else _without_rules(run)
        above += prose + top
        if run and not rows:
            _check_length(above)
            continue
        if above.count("\n") > 2:
            above = yield from _foreign_sections(above)
        if "|" in rows and _is_one_level_a_line(lines := rows.splitlines(keepends=True)):
            yield from zip([above, *[""] * len(lines)], lines, strict=False)
        else:
            yield above, rows
        above = bottom


def is_prose(line: str) -> bool:
    """Return whether this line can start no board, whatever follows it."""
    return not (_ROWS.match(f"{line}\n") or re.match(_FOREIGN_TOP, f"{line}\n"))


def is_one_board(text: str) -> bool:
    """Return whether these lines, written to a file, would be read as exactly one board."""
    return [*sections([text])] == [("", text), ("", "")]


def _runs_of_rows(chunks: Iterable[str]) -> Iterator[Section]:
    prose = rows = ""
    for chunk in chunks:
        pieces = iter([*_ROWS.split(chunk.replace(_BYTE_ORDER_MARK, "")), ""])
        for more_prose, more_rows in zip(pieces, pieces, strict=True):
            if rows and more_prose:
                yield prose, rows
                prose, rows = more_prose, more_rows
            else:  # the chunk began or ended inside this section
                prose += more_prose
                rows += more_rows
        _check_length(prose)
        _check_length(rows)
    if rows:
        yield prose, rows
        prose = ""
    yield prose, ""


def _check_length(text: str) -> None:
    if len(text) > MAX_SECTION_LENGTH:
        raise FormatError(
            f"from here on, a board or its notes run past {MAX_SECTION_LENGTH:,} characters"
        )


def _rejoined(runs: Iterable[Section]) -> Iterator[Section]:
    """Put together the boards that stray blank lines have cut into parts."""
    parts: list[Section] = []
    for run in runs:
        prose, rows = run
        if parts:
            if rows and _is_one_blank_line(prose) and _continues(parts, rows):
                parts.append(run)
                continue
            yield from parts if len(parts) == 1 else _as_boards(parts)
        parts = [run]
    yield from parts


def _is_one_blank_line(prose: str) -> bool:
    return prose.isspace() and prose.count("\n") == 1


def _continues(parts: list[Section], rows: str) -> bool:
    above = parts[-1][1]
    if len(parts) == MAX_CELLS or (_PLAYER.search(above) and _PLAYER.search(rows)):
        return False
    return _is_partial(above) and _is_partial(rows)


def _is_partial(rows: str) -> bool:
    return "#" in rows and not isinstance(board.parse(rows, 0), Level)


def _as_boards(parts: list[Section]) -> list[Section]:
    """Join parts that make a valid level together, or that are single rows."""
    whole = "".join([rows for _, rows in parts])
    are_single_rows = whole.count("\n") == len(parts) and "|" not in whole
    if _is_partial(whole) and not are_single_rows:
        return parts
    return [(parts[0][0], "\n".join([rows for _, rows in parts]))]


def _is_one_level_a_line(lines: list[str]) -> bool:
    return len(lines) > 1 and all("|" in line and _PLAYER.search(line) for line in lines)


def _is_usual(rows: str) -> bool:
    """Most boards need no trimming: they have a player, and a wall at either end."""
    return "@" in rows and rows[0] == "#" == rows[-2]


def _without_rules(text: str) -> tuple[str, str, str]:
    """Split the rules (`-----`, `*****`, a lone `#####`) from the top and the bottom of a board."""
    rows = text.splitlines(keepends=True)
    kept = [number for number, row in enumerate(rows) if not _RULE.fullmatch(row)]
    start, end = (kept[0], kept[-1] + 1) if kept else (0, 0)
    inside = "".join(rows[start:end])
    if "#" not in inside or (len(kept) < 3 and not inside.strip("# \t\n")):
        return text, "", ""
    return "".join(rows[:start]), inside, "".join(rows[end:])


def _foreign_sections(prose: str) -> Generator[Section, None, str]:
    """Yield the boards that have another symbol for walls, and return the prose below them."""
    end = 0
    for match in _FOREIGN_ROWS.finditer(prose):
        yield prose[end : match.start()], match[0]
        end = match.end()
    return prose[end:]
