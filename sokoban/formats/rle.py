"""Writing .sok with run lengths: each board on one line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sokoban.formats import sok
from sokoban.formats.entry import Entry, Header
from sokoban.formats.run_length import compress


def write(entries: Iterable[Entry], header: Header) -> Iterator[str]:
    yield sok.header_text(header)
    for entry in entries:
        rows = sok.rows_text(entry)
        if entry.level:
            rows = compress(rows.replace(" ", "-")).replace("\n", "|")
        yield sok.titled(entry, entry.title, rows, _compressed)


def _compressed(moves: str) -> str:
    return compress(moves) if moves.isalpha() else moves
