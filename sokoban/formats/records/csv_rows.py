"""CSV, whose header names the fields of each row as the keys of JSON do."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from sokoban.errors import FormatError
from sokoban.formats.entry import Entry, Header
from sokoban.formats.records import json_lines
from sokoban.formats.records.json_document import BOARD_KEYS
from sokoban.formats.source import chunks_of, lines_of

MAX_ROWS_ABOVE = 20
"""How far down the header may be, since a spreadsheet often has a title above it."""

_OWN_KEYS = {*BOARD_KEYS, *json_lines.KEYS, "name", "solution", "index", "reply"}
_RUN = re.compile(r"([^\s.])(?: ?\1){2}|\d#")


class Layout(NamedTuple):
    """The header's line and its names, and what parts the cells."""

    line: int
    names: list[str]
    delimiter: str


def layout_of(head: list[str], is_key: Callable[[str], object]) -> Layout | None:
    """Return the first row of these lines that has a wanted name, if one does."""
    found = [
        Layout(line, names, delimiter)
        for delimiter in _delimiters(head)
        for line, cells in _first_rows(head, delimiter)
        if any(map(is_key, names := [_name(cell, is_key) for cell in cells]))
    ]
    # A title, such as `Level`, has fewer cells than the header below it.
    return min(found, key=lambda layout: (len(layout.names) == 1, layout.line), default=None)


def holds_levels(head: list[str]) -> bool:
    """Return whether a cell of these lines holds a whole board, so that they are no plain text."""
    layout = layout_of(head, BOARD_KEYS.__contains__)
    for delimiter in _delimiters(head):
        is_named = layout is not None and layout.delimiter == delimiter
        for _, cells in _first_rows(head, delimiter):
            for cell in cells:
                top, _, rest = cell.strip().partition("\n")
                is_whole = rest or (len(cells) > 1 and top.count("|") > 1)
                if _is_top_row(top) and (is_whole if is_named else rest and len(cells) > 1):
                    return True
    return False


def _is_top_row(text: str) -> bool:
    """Unlike a quotation in prose, it has a stretch of wall, and no other tile but floor."""
    row = text.lstrip("|").partition("|")[0]
    return bool(_RUN.search(row)) and len({*row} - {*"0123456789()*"}) <= 2


def read(pieces: Iterable[str], header: Header, legend: str = "") -> Iterator[Entry]:
    pieces = chunks_of(pieces)  # So the header is whole.
    start = next(pieces, "")
    layout = layout_of(start.split("\n"), BOARD_KEYS.__contains__)
    if layout is None:
        found = start.lstrip().partition("\n")[0][:60]
        raise FormatError(f'expected a header with a column named "board", found {found!r}', line=1)
    rows = records(lines_of(chain([start], pieces)), layout)
    return json_lines.entries(((line, "", fields) for line, fields in rows), header, legend)


def records(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, object]]:
    """Yield each row's line, with its fields or its `FormatError`. An empty cell is None."""
    names = layout.names
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise FormatError(f"two columns are named {twice[0]!r}", line=layout.line)
    for line, cells in _rows(lines, layout.delimiter, first=layout.line):
        if cells[0].startswith("```") and not cells[1:]:  # The end of a code fence.
            continue
        if any(cells[len(names) :]):
            yield line, FormatError(f"{len(cells)} cells, where the header has {len(names)}")
        elif line > layout.line:
            named = zip(names, cells, strict=False)  # The spaces that start a board are floor.
            yield line, {n: (c if n in BOARD_KEYS else c.strip()) or None for n, c in named if n}


def _delimiters(head: list[str]) -> list[str]:
    """A typed table may have a space after each, and then also before its quotes."""
    text = "\n".join(head[:MAX_ROWS_ABOVE]).lstrip()
    first = text.partition("\n")[0]
    return [f"{mark} " if f"{mark} " in first and f'{mark} "' in text else mark for mark in ",;\t"]


def _name(cell: str, is_key: Callable[[str], object]) -> str:
    """A column that is wanted, or that has a meaning here, may be named in any case."""
    name, lower = cell.strip(), cell.strip().lower()
    return lower if lower in _OWN_KEYS or (is_key(lower) and not is_key(name)) else name


def _first_rows(head: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    rows: list[tuple[int, list[str]]] = []
    with suppress(FormatError):
        rows.extend(islice(_rows(head, delimiter, strict=False), MAX_ROWS_ABOVE))
    return rows


def _rows(
    lines: Iterable[str], delimiter: str, *, first: int = 1, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that are not empty, from the line `first`, each with its own."""
    texts = (f"{text}\n" for text in islice(lines, first - 1, None))
    reader = csv.reader(
        texts, delimiter=delimiter[0], skipinitialspace=" " in delimiter, strict=strict
    )
    line = first
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise FormatError(f"malformed CSV: {error}", line=line) from None
