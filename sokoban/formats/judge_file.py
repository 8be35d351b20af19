"""The judge's format as entries. It is apart from `judge`, which judge mode must load quickly."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sokoban.formats import board
from sokoban.formats.entry import PLACEHOLDER, Entry, Header
from sokoban.formats.judge import JUDGE_TILES, level_of, read_boards
from sokoban.formats.source import lines_of
from sokoban.level import MAX_CELLS, TILES, Level

_TO_JUDGE = str.maketrans(TILES, JUDGE_TILES)
_FROM_JUDGE = str.maketrans(JUDGE_TILES, TILES)
_IN_MEMORY = 1 << 20


def read(pieces: Iterable[str], header: Header, legend: str = "") -> Iterator[Entry]:
    for index, (line, _, rows) in enumerate(read_boards(lines_of(pieces)), 1):
        text = "\n".join(rows)
        level = board.parse(text, line + 1, legend=legend) if legend else level_of(rows, line)
        if isinstance(level, Level):
            yield Entry(level, index, line)
        else:
            is_known = not legend and set(text) <= set(f"{JUDGE_TILES}\n")
            yield Entry(level, index, line, text=text.translate(_FROM_JUDGE) if is_known else "")


def write(entries: Iterable[Entry], header: Header) -> Iterator[str]:
    """The count comes first, so the cases wait in a temporary file."""
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="ascii") as cases:
        count = 0
        for entry in entries:
            cases.write(record(entry))
            count += 1
        yield f"{count}\n"
        cases.seek(0)
        while lines := cases.readlines(_IN_MEMORY):
            yield "".join(lines)


def record(entry: Entry) -> str:
    """Return one case: its size and its rows."""
    rows = entry.level.rows if entry.level else _invalid_rows(entry.rows)
    return f"{len(rows)} {len(rows[0])}\n" + "\n".join(rows).translate(_TO_JUDGE) + "\n"


def _invalid_rows(rows: list[str]) -> tuple[str, ...]:
    width = max(map(len, rows))
    if 0 < width * len(rows) <= MAX_CELLS and set(TILES).issuperset("".join(rows)):
        return tuple(row.ljust(width) for row in rows)
    return tuple(PLACEHOLDER.split("\n"))
