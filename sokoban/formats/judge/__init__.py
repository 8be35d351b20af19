"""The online judge's format: a count, then for each case `N M` and N rows of M tiles."""

from __future__ import annotations

from itertools import chain, islice, repeat

from sokoban.errors import FormatError, InputError, InvalidLevelError, counted
from sokoban.level import JUDGE_TILES, MAX_CELLS, TILES, Level, check_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

Case = tuple[int, Level | InputError]

NO_ANSWER = "-"

_COUNT = "the number of cases"
_MAX_DIGITS = 18
_MAX_LINES = 2 * MAX_CELLS  # of one case, with the blank ones below it
_ALLOWED = f"{JUDGE_TILES}\n".encode()
_NO_PIECES = str.maketrans("", "", "# .@\t>0123456789")
_TO_XSB = bytes.maketrans(JUDGE_TILES.encode(), TILES.encode())


def read_cases(lines: Iterable[str]) -> Iterator[Case]:
    """Yield the line number of each case, with its level or the reason that it is invalid.

    Raises `FormatError` where the file itself is malformed.
    """
    lines = iter(lines)
    line, first = _next_filled(lines, 0)
    head = [first] if _is_count(first) else [first, *islice(lines, _MAX_LINES)]
    whole = chain(repeat("", line - 1), head, lines)
    if is_headerless(head):
        from sokoban.formats import entry
        from sokoban.formats.text import xsb

        for found in xsb.read((f"{text}\n" for text in whole), entry.Header()):
            yield found.line, found.board
    else:
        for start, rows in read_boards(whole):
            yield start, level_of(rows, start)


def is_headerless(lines: list[str]) -> bool:
    """Return whether a file starts with no count, and its first board has the judge's pieces."""
    if _is_count(_next_filled(iter(lines), 0)[1]):
        return False
    pieces = (line.translate(_NO_PIECES) for line in lines if "#" in line)
    return not next(filter(None, pieces), "?").strip("xXoO!")


def _is_count(line: str) -> bool:
    return line.strip().isdecimal()


def read_boards(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number of each case, with its rows."""
    lines = iter(lines)
    count_line, heading = _next_filled(lines, 0)
    if not heading:
        raise FormatError("the input is empty", line=1)
    (count,) = _numbers(count_line, heading, 1, _COUNT)
    line, heading = _next_filled(lines, count_line)
    for found in range(count):
        if not heading:
            cause = f"gives {counted(count, 'case')}, but the file ends after {found}"
            raise FormatError(cause, line=count_line)
        height, width = _size(line, heading)
        rows, heading = _up_to_heading(lines)
        yield line, _board_rows(line, height, width, rows)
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
        advice = " (`sokoban solve` reads other formats)" if expected == _COUNT else ""
        raise FormatError(f"expected {expected}, found {heading[:40]!r}{advice}", line=line)
    return [*map(int, words)]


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
    """Return the level in the rows below this line, or the reason that there is none."""
    try:
        return Level.from_rows(xsb_rows(rows))
    except InvalidLevelError as error:
        return InvalidLevelError(error.cause, line=line + (error.line or 0))


def xsb_rows(rows: list[str]) -> list[str]:
    """Return a judge's board in XSB. Raises `InvalidLevelError` for any other tile."""
    board = "\n".join(rows).encode(errors="replace")
    if board.translate(None, _ALLOWED):
        from sokoban.formats.boards.legends import judge_rows  # It names the tile.

        return judge_rows(rows)
    return board.translate(_TO_XSB).decode().split("\n")
