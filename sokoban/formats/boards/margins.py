"""What stands beside a board's rows and is no part of it: row numbers, and a mail's `>`."""

from __future__ import annotations

import re
from itertools import pairwise

from sokoban.errors import FormatError

_MIN_ROWS = 3
# Few files have margins, so `re` is left to compile these when one does.
_LEFT = r"[ \t]*(?:(?i:row|line|[lry])[ =]?|[\[(] *)?(\d{1,9})(?!\d)(?: ?[:|]|[.,)\]>→])?"

_NUMBERED_ROW = r"[ \t]*\d+[ \t.|]\D*"
_RIGHT = r"(?<=[ \t])(\d{1,9})[ \t]*$"
_QUOTES = r"(?m)^[ \t]*>[ \t>]*"


def unquoted(text: str) -> str:
    """Blank out the `>` before each line. Columns stay as they are, whatever follows it."""
    return re.sub(_QUOTES, lambda quotes: quotes[0].replace(">", " "), text)


def row_numbers(board: str, legend: str) -> list[int]:
    """Return the number before each row, if they count the rows and so are no run lengths."""
    rows = board.splitlines()
    if len(rows) < _MIN_ROWS or any(map(str.isdigit, legend)):
        return []
    return [int(number[1]) for number in _counting([re.match(_LEFT, row) for row in rows])]


def without_numbers(rows: list[str]) -> list[str]:
    """Return the rows without the numbers that count them, on either side."""
    if numbers := _counting([re.search(_RIGHT, row) for row in rows]):
        rows = [number.string[: number.start()] for number in numbers]
    if not (numbers := _counting([re.match(_LEFT, row) for row in rows])):
        if sum(1 for row in rows if re.fullmatch(_NUMBERED_ROW, row)) > 1 and not _has_runs(rows):
            raise FormatError("the numbers before the rows do not count them all in order")
        return rows
    cut = [number.string[number.end() :] for number in numbers]
    widest = max(number.end() for number in numbers)
    narrow = [row for row, number in zip(cut, numbers, strict=True) if number.end() < widest]
    if not narrow or not all(row.startswith("  ") for row in narrow):
        return cut
    # The spaces after `9` may be floor, or may pad it to the width of `10`.
    for reading in cut, [row[widest:] for row in rows]:
        if len({len(row.rstrip()) for row in reading}) == 1:
            return reading
    raise FormatError("the row numbers differ in width: align them on the right, or remove them")


def without_count(prose: str, first: int) -> str:
    """Remove the numbers that go on counting the lines beside a board, as in a listing."""
    lines = prose.split("\n")
    for index, line in enumerate(lines):
        number = re.match(_LEFT, line)
        if number and int(number[1]) == first + index:
            rest = line[number.end() :]
            if not (number.end(1) == number.end() and rest[:1].strip()):  # as in `7r`
                lines[index] = rest
    return "\n".join(lines)


def _has_runs(rows: list[str]) -> bool:
    return any(re.search(r"\d", row) and not re.fullmatch(_NUMBERED_ROW, row) for row in rows)


def _counting(matches: list[re.Match[str] | None]) -> list[re.Match[str]]:
    """Return the matches if every row has one, and they only rise or only fall."""
    numbers = [match for match in matches if match]
    if len(numbers) < max(_MIN_ROWS, len(matches)):
        return []
    steps = {int(below[1]) - int(above[1]) for above, below in pairwise(numbers)}
    is_last_digit = steps == {1, -9}
    return numbers if min(steps) > 0 or max(steps) < 0 or is_last_digit else []
