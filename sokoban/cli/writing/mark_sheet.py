"""The table of `sokoban test`: each program's verdict and CPU time on each batch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from shutil import get_terminal_size

from sokoban.cli.writing.spreadsheet import csv_row
from sokoban.cli.writing.wording import width_of
from sokoban.tester.report import Marks, first_fault

_CODES = {
    "accepted": "AC",
    "wrong-answer": "WA",
    "presentation": "PE",
    "time-limit": "TLE",
    "memory-limit": "MLE",
    "crash": "RE",
}


def as_csv(batches: Sequence[str], programs: Iterable[Marks]) -> Iterator[str]:
    """Yield a row for each program as soon as it is marked."""
    headings = [f"{batch}{kind}" for batch in batches for kind in ("", " (seconds)")]
    yield csv_row(["program", "verdict", "passed", "first fault", *headings])
    for marks in programs:
        cells = [cell for _, word, run in marks.batches for cell in (word, round(run.seconds, 3))]
        blanks = [None] * (len(headings) - len(cells))
        yield csv_row(
            [marks.program, marks.verdict, marks.passed, first_fault(marks), *cells, *blanks]
        )


def as_text(batches: Sequence[str], programs: Iterable[Marks]) -> Iterator[str]:
    """Yield a column for each program, in as many blocks as a terminal needs, and the faults."""
    margin = _padded(["", *batches, "cases passed"])
    block, faults = margin, []
    for marks in programs:
        cells = [f"{_CODES[word]:3} {run.seconds:.2f}" for _, word, run in marks.batches]
        cells += ["-"] * (len(batches) - len(cells))
        column = _padded([marks.program, *cells, f"{marks.passed:,}"])
        if block != margin and width_of(block[0] + column[0]) > get_terminal_size((9999, 0))[0]:
            yield from [*map(str.rstrip, block), ""]
            block = margin
        block = [line + cell for line, cell in zip(block, column, strict=True)]
        faults += [f"{marks.program}: {fault}"] if (fault := first_fault(marks)) else []
    yield from map(str.rstrip, block)
    yield from ["", *faults] if faults else []


def _padded(cells: Sequence[str]) -> list[str]:
    width = max(map(width_of, cells)) + 2
    return [cell + " " * (width - width_of(cell)) for cell in cells]
