"""What the problem's statement promises of an input, to the byte, apart from a solution.

`judge` forgives all that it can. A contestant's program need not, so nothing is forgiven here.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from sokoban.errors import FormatError, InputError, counted
from sokoban.formats.judge import level_of, read_boards, xsb_rows
from sokoban.formats.source import Source, check_text
from sokoban.level import Level, find_outside

MAX_CASES = 100
MAX_CELLS = 256
MAX_BOXES = 5
MAX_FILE_LENGTH = 1 << 24

_NAMES = {" ": "floor", ".": "a target", "$": "a box", "*": "a box"}


class Case(NamedTuple):
    """A case that starts at `line`. It has a `level` only if it has no `breaches`."""

    line: int
    level: Level | None
    breaches: list[InputError]


def validate(file: str) -> tuple[list[InputError], list[Case]]:
    """Return the breaches of a file as a whole, and its cases. A malformed file is an error."""
    with Source(file) as blocks:
        text = _text_of(blocks)
        lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
        if not lines[-1]:
            lines.pop()
        boards = list(read_boards(lines))
    starts = [*(line for line, _ in boards), len(lines) + 1]
    cases = [
        _case(line, lines[line - 1], lines[line : end - 1], rows)
        for (line, rows), end in zip(boards, starts[1:], strict=True)
    ]
    return [*_text_breaches(text), *_count_breaches(lines[: starts[0] - 1], len(cases))], cases


def _text_of(blocks: Iterator[bytes]) -> str:
    data = bytearray()
    for block in blocks:
        data += block
        if len(data) > MAX_FILE_LENGTH:
            raise FormatError(f"longer than {MAX_FILE_LENGTH:,} bytes")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or data[1:8:2] == bytes(4):
        raise FormatError("not ASCII text: if it is UTF-16, save it as ASCII", line=1)
    check_text(text := data.decode(errors="surrogateescape"))
    return text


def _text_breaches(text: str) -> Iterator[InputError]:
    if text.startswith("\ufeff"):
        yield InputError("starts with a byte order mark", line=1)
    if "\r" in text:
        line = text.count("\n", 0, text.index("\r")) + 1
        yield InputError("has a carriage return, where a line ends with LF alone", line=line)
    if not text.endswith(("\n", "\r")):
        yield InputError("the last line has no line end")


def _count_breaches(lines: list[str], count: int) -> Iterator[InputError]:
    """Test the lines above the first case."""
    if is_first := bool(lines[0].strip()):
        yield from _misspelling(lines[0], str(count), 1)
    if len(lines) > 1:
        yield InputError("a blank line", line=2 if is_first else 1)
    if not 1 <= count <= MAX_CASES:
        yield InputError(f"{count} cases, where the judge has 1 to {MAX_CASES}")


def _misspelling(found: str, expected: str, line: int) -> Iterator[InputError]:
    if found != expected:
        yield InputError(f"expected exactly {expected!r}, found {found[:40]!r}", line=line)


def _case(line: int, heading: str, body: list[str], rows: list[str]) -> Case:
    """`body` is every line up to the next case, and `rows` what a reader makes of those."""
    height, width = map(int, heading.split())
    breaches = [*_misspelling(heading, f"{height} {width}", line)]
    if height * width > MAX_CELLS:
        cause = f"{height} by {width} is {height * width} cells, over the limit of {MAX_CELLS}"
        breaches.append(InputError(cause, line=line))
    if misshapen := _misshapen_row(body, height, width, line):
        breaches.append(misshapen)
    level = level_of(rows, line)
    if not isinstance(level, Level):
        return Case(line, None, [*breaches, level])
    if (boxes := len(level.boxes)) > MAX_BOXES:
        breaches.append(InputError(f"{boxes} boxes, over the limit of {MAX_BOXES}", line=line))
    if not misshapen:
        breaches += _outside_the_walls(body, line)
    return Case(line, None if breaches else level, breaches)


def _misshapen_row(body: list[str], height: int, width: int, line: int) -> InputError | None:
    for number, row in enumerate(body, 1):
        if "\t" in row:
            cause = "a row has a tab"
        elif not row or number > height:
            cause = "a blank line"
        elif len(row) != width:
            cause = f"a row has {counted(len(row), 'tile')}, where contestants are promised {width}"
        else:
            continue
        return InputError(cause, line=line + number)
    return None


def _outside_the_walls(rows: list[str], line: int) -> Iterator[InputError]:
    """Name the first tile that is no wall. A `Level` of these rows would drop blank margins."""
    tiles, width = "".join(xsb_rows(rows)), len(rows[0])
    if outside := find_outside(tiles, width):
        cell = (outside & -outside).bit_length() - 1
        row, column = divmod(cell, width)
        cause = f"{_NAMES[tiles[cell]]} outside the walls, in column {column + 1}"
        yield InputError(f"{cause}, where contestants are promised wall", line=line + row + 1)
