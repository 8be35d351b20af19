"""The online judge's format: a count, then for each case `N M` and N rows of M tiles."""

from __future__ import annotations

from itertools import islice

from sokoban.errors import FormatError, InvalidLevelError
from sokoban.level import MAX_CELLS, TILES, Level, check_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    Case = tuple[int, Level | InvalidLevelError]

JUDGE_TILES = "# .xXoO"
NO_ANSWER = "-"

_COUNT = "the number of cases"
_MAX_DIGITS = 18
_MAX_LINES = 2 * MAX_CELLS  # of one case, with the blank ones below it
_ALLOWED = f"{JUDGE_TILES}\n".encode()
_TO_XSB = bytes.maketrans(JUDGE_TILES.encode(), TILES.encode())


def read_cases(lines: Iterable[str]) -> Iterator[Case]:
    """Yield the line number of each case, with its level or the reason that it is invalid.

    Raises `FormatError` where the file itself is malformed.
    """
    for line, _, rows in read_boards(lines):
        yield line, level_of(rows, line)


def read_boards(lines: Iterable[str]) -> Iterator[tuple[int, int, list[str]]]:
    """Yield the line number of each case, with its stated width and its rows."""
    lines = iter(lines)
    count_line, heading = _next_filled(lines, 0)
    if not heading:
        raise FormatError("the input is empty", line=1)
    (count,) = _numbers(count_line, heading, 1, _COUNT)
    line, heading = _next_filled(lines, count_line)
    for found in range(count):
        if not heading:
            cause = f"gives {count} cases, but the file ends after {found}"
            raise FormatError(cause, line=count_line)
        height, width = _size(line, heading)
        rows, heading = _up_to_heading(lines)
        yield line, width, _board_rows(line, height, width, rows)
        line += len(rows) + 1
    if heading:
        raise FormatError(f"more cases than the {count} that line {count_line} gives", line=line)


def _next_filled(lines: Iterator[str], line: int) -> tuple[int, str]:
    """Return the first line after this one that is not blank, with its number."""
    return next((found for found in enumerate(lines, line + 1) if found[1].strip()), (line, ""))


def _up_to_heading(lines: Iterator[str]) -> tuple[list[str], str]:
    """Return the lines before the next that starts with a number, and that one."""
    rows: list[str] = []
    for line in islice(lines, _MAX_LINES):
        if "#" not in line and line.lstrip()[:1].isdigit():
            return rows, line
        rows.append(line)
    return rows, ""


def _numbers(line: int, heading: str, count: int, expected: str) -> list[int]:
    words = heading.split()
    digits = "".join(words)
    if len(words) != count or not digits.isdecimal() or len(digits) > _MAX_DIGITS:
        raise _unexpected(line, heading, expected)
    return [*map(int, words)]


def _unexpected(line: int, text: str, expected: str) -> FormatError:
    advice = " (`sokoban solve` reads other formats)" if expected == _COUNT else ""
    return FormatError(f"expected {expected}, found {text[:40]!r}{advice}", line=line)


def _size(line: int, heading: str) -> tuple[int, int]:
    height, width = _numbers(line, heading, 2, "a size, `N M`")
    try:
        check_size(height, width)
    except InvalidLevelError as error:
        raise FormatError(error.cause, line=line) from None
    if not height or not width:
        raise FormatError(f"a board of {height} by {width} has no cells", line=line)
    return height, width


def _board_rows(line: int, height: int, width: int, rows: list[str]) -> list[str]:
    """Return the rows below a heading, once they prove to have its size."""
    if len(rows) != height:
        if len(rows) == _MAX_LINES:
            raise FormatError(f"expected {height} rows, found {_MAX_LINES:,} or more", line=line)
        # A blank line is a gap, or else a row outside the walls that lost its spaces.
        filled = [row for row in rows if row.strip()]
        if not len(filled) <= height <= len(rows):
            raise FormatError(f"expected {height} rows, found {len(filled)}", line=line)
        if len(filled) == height:
            rows = filled
    if max(map(len, rows)) > width:
        rows = [row.rstrip() for row in rows]
        for number, row in enumerate(rows, line + 1):
            if len(row) > width:
                raise FormatError(f"expected {width} tiles, found {len(row)}", line=number)
    return rows


def level_of(rows: list[str], line: int) -> Level | InvalidLevelError:
    board = "\n".join(rows).encode(errors="replace")
    if board.translate(None, _ALLOWED):
        for number, row in enumerate(rows, line + 1):
            if unknown := row.lstrip(JUDGE_TILES):
                return InvalidLevelError(f"unknown tile {unknown[0]!r}", line=number)
    try:
        return Level.from_rows(board.translate(_TO_XSB).decode().split("\n"))
    except InvalidLevelError as error:
        return InvalidLevelError(error.cause, line=line)
