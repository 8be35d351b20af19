"""The judge's format as entries. It is apart from `judge`, which judge mode must load quickly."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from sokoban.formats.boards import parsing
from sokoban.formats.entry import PLACEHOLDER, Entry, Header
from sokoban.formats.judge import level_of, read_boards
from sokoban.formats.source import lines_of
from sokoban.level import JUDGE_TILES, MAX_CELLS, TILES, Level, split_rows, walled_up

_TO_JUDGE = str.maketrans(TILES, JUDGE_TILES)
_FROM_JUDGE = str.maketrans(JUDGE_TILES, TILES)
_IN_MEMORY = 1 << 20


def read(pieces: Iterable[str], header: Header, legend: str = "") -> Iterator[Entry]:
    for line, rows in read_boards(lines_of(pieces)):
        text = "\n".join(rows)
        level = parsing.entry(text, line + 1, legend).board if legend else level_of(rows, line)
        is_known = not (legend or isinstance(level, Level) or text.strip(f"{JUDGE_TILES}\n"))
        yield Entry(level, 0, line, text=text.translate(_FROM_JUDGE) if is_known else "")


def write(entries: Iterable[Entry], header: Header) -> Iterator[str]:
    """The count comes first, so the cases wait in a temporary file."""
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="ascii") as cases:
        count = 0
        for records in _records(entries):
            cases.write("".join(records).translate(_TO_JUDGE))
            count += len(records)
        yield f"{count}\n"
        cases.seek(0)
        while lines := cases.readlines(_IN_MEMORY):
            yield "".join(lines)


def _records(entries: Iterable[Entry]) -> Iterator[list[str]]:
    """Yield the cases in XSB, in batches of one size, which are much quicker to wall up."""
    for size, run in groupby(entries, _size):
        if size is None:
            yield from ([_record(_invalid_rows(entry.rows))] for entry in run)
            continue
        height, width = size
        boards = (entry.valid_level().tiles for entry in run)
        while tiles := "".join(islice(boards, MAX_CELLS // (height * width))):
            rows = split_rows(walled_up(tiles, width), width)
            yield [_record(rows[top : top + height]) for top in range(0, len(rows), height)]


def _size(entry: Entry) -> tuple[int, int] | None:
    return (entry.level.height, entry.level.width) if entry.level else None


def _record(rows: list[str]) -> str:
    return f"{len(rows)} {len(rows[0])}\n" + "\n".join(rows) + "\n"


def _invalid_rows(rows: list[str]) -> list[str]:
    width = max(map(len, rows))
    if 0 < width * len(rows) <= MAX_CELLS and set(TILES).issuperset("".join(rows)):
        return [row.ljust(width) for row in rows]
    return PLACEHOLDER.split("\n")
