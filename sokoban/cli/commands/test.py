"""`sokoban test`: run solvers as a judge would, and show a small input that fails, or a table."""

from __future__ import annotations

import os
import re
import shlex
from argparse import REMAINDER, ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import count, tee
from pathlib import Path
from shutil import get_terminal_size
from tempfile import TemporaryDirectory

from sokoban.cli import exit_status, options
from sokoban.cli.messages import complain
from sokoban.cli.options import group, one_of, option
from sokoban.cli.writing import output
from sokoban.cli.writing.progress import ProgressBar
from sokoban.cli.writing.tables import csv_row, padded, width_of
from sokoban.cli.writing.wording import fault_of, shown
from sokoban.errors import InputError
from sokoban.formats.entry import Entry
from sokoban.formats.judge.rules import MAX_BOXES, MAX_CASES, MAX_CELLS
from sokoban.formats.records import json_lines
from sokoban.level import Level, trusted_level, walled_up
from sokoban.solver import solve
from sokoban.tester import report
from sokoban.tester.languages import SUFFIXES, command_for
from sokoban.tester.program import Program
from sokoban.tester.report import Marks, first_fault
from sokoban.tester.shrinking import shrink
from sokoban.tester.suite import BATCHES, Batch
from sokoban.tester.verdicts import FORMS, judge

Source = Path | list[str]
"""A program's file or folder, or its command."""

# A file in an unknown language is not among these, so that its student keeps a row.
_NO_PROGRAM = re.compile(r"(?:\.|__).*|readme|licen[cs]e|.*\.(?:md|rst|txt|pdf|csv)", re.IGNORECASE)
_CODES = {
    "accepted": "AC",
    "wrong-answer": "WA",
    "presentation": "PE",
    "time-limit": "TLE",
    "memory-limit": "MLE",
    "crash": "RE",
}
_KINDS = f"an executable, a source ({' '.join(SUFFIXES)}), a folder of them, or a quoted command"
_INPUT_HELP = "what a run gets: a batch (default), one case, its rows alone, or their file's name"
OPTIONS = (
    option("words PROGRAM", _KINDS, nargs=REMAINDER),
    group(
        "the runs",
        option("--time-limit SECONDS", "of CPU time for each run", options.seconds, default=5),
        option("--memory-limit SIZE", "for all of a run's processes", options.size, default="256M"),
        option("--input", _INPUT_HELP, choices=FORMS, default="batch"),
        options.SEED,
        option("--tests FILE", "use these files' levels", nargs="+", action="extend"),
    ),
    group(
        "the result",
        option("--table", "run every batch, and shrink nothing"),
        one_of(
            option("--csv", "write the table with a row for each program"),
            option("--json", "write one JSON object for each program"),
        ),
    ),
    options.READING,
)


def parse(parser: ArgumentParser, words: list[str]) -> Namespace:
    """Options may stand between the programs, but those that follow a command are its own."""
    parser.usage = "%(prog)s [options] [PROGRAM ...] [-- COMMAND [ARG ...]]"
    arguments = parser.parse_args(words)
    arguments.programs = list(_programs(parser, arguments))
    return arguments


def run(arguments: Namespace) -> int:
    if not (programs := arguments.programs):
        raise InputError("no program to test: write sokoban test [options] -- COMMAND [ARG ...]")
    if arguments.memory_limit < 1 << 20:
        raise InputError("no program starts within that --memory-limit: did you mean M for K?")
    if len(dict(programs)) < len(programs):  # As in two folders.
        programs = [(str(p) if isinstance(p, Path) else name, p) for name, p in programs]
    arguments.table |= arguments.csv or len(programs) > 1
    batches = [batch for file in arguments.tests or () for batch in _batches_in(file, arguments)]
    batches = batches or [*BATCHES]
    marked, kept = tee(_mark(name, source, batches, arguments) for name, source in programs)
    for line in _lines(marked, [batch.name for batch in batches], arguments):
        print(output.as_unicode(line) if arguments.json else shown(line), flush=True)
    statuses = {"accepted": exit_status.SUCCESS, "not-run": exit_status.BAD_INPUT}
    return max(statuses.get(marks.verdict, exit_status.FAILURE) for marks in kept)


def _programs(parser: ArgumentParser, arguments: Namespace) -> Iterator[tuple[str, Source]]:
    """Yield each program's name and its path or command, and read the options between them."""
    words = first = arguments.words
    while words and (word := words[0]) != "--":
        if os.path.isdir(word):
            arguments.table = True
            paths = sorted(Path(word).iterdir())
            yield from ((p.name, p) for p in paths if not _NO_PROGRAM.fullmatch(p.name))
        elif os.path.exists(word):
            yield word, Path(word)
        elif len(word.split()) > 1:
            try:
                yield word, shlex.split(word.replace(os.sep, "/"))
            except ValueError as error:
                raise InputError(str(error), file=word) from None
        elif words is first:
            break  # A word such as `java` can only start a command.
        else:
            raise InputError("No such file: a command's words go after --", file=word)
        words = parser.parse_args(words[1:], arguments).words
    if command := words[1:] if words[:1] == ["--"] else words:
        yield " ".join(command), command


def _mark(name: str, source: Source, batches: Sequence[Batch], arguments: Namespace) -> Marks:
    marks, limits = Marks(name), (arguments.time_limit, arguments.memory_limit)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            command = command_for(source, Path(folder)) if isinstance(source, Path) else source
            is_apart = arguments.table and isinstance(source, Path)  # Words may be relative paths.
            program = Program(command, *limits, arguments.input, folder if is_apart else None)
            _test(program, marks, batches, arguments)
        except (InputError, OSError) as error:
            if not arguments.table:
                raise
            marks.error = error
    return marks


def _test(program: Program, marks: Marks, batches: Sequence[Batch], arguments: Namespace) -> None:
    """Run every batch for a table. Otherwise stop at the first that fails, and shrink it."""
    done, note = 0, ""
    with closing(ProgressBar(lambda: sum(batch.size for batch in batches))) as bar:
        program = program._replace(progress=lambda: bar.show(done, note))
        for batch in batches:
            note = shown(marks.program if arguments.table else batch.name)
            ruling = marks.add(batch.name, batch.size, judge(program, batch.levels(arguments.seed)))
            done += batch.size
            if not (arguments.table or arguments.json):
                bar.hide()
                print(shown(ruling), flush=True)
            if marks.failure and not arguments.table:
                note, times = "shrinking", [run.seconds for *_, run in marks.batches[:-1]]
                marks.failure = shrink(marks.failure, program, min(times, default=0))
                marks.file = _save(marks.failure.run.input)
                return


def _lines(marked: Iterator[Marks], names: list[str], arguments: Namespace) -> Iterable[str]:
    if arguments.json:
        return map(json_lines.encode, map(report.fields, marked))
    if arguments.table:
        return (_as_csv if arguments.csv else _as_table)(names, marked)
    (marks,) = marked
    if marks.failure:
        rest = ["(--table also runs the later batches)"] * (len(marks.batches) < len(names))
        return [*rest, *report.lines(marks.failure, marks.file)]
    tried = "your levels" if arguments.tests else f"the cases of seed {arguments.seed}"
    more = "leave out --tests" if arguments.tests else "give another --seed, or levels with --tests"
    return ["", f"Only {tried} were tried. For more, {more}.", report.acceptance(marks)]


def _as_csv(batches: Sequence[str], programs: Iterable[Marks]) -> Iterator[str]:
    """Yield a row for each program as soon as it is marked."""
    headings = [f"{batch}{kind}" for batch in batches for kind in ("", " (seconds)")]
    yield csv_row(["program", "verdict", "passed", "first fault", *headings])
    for marks in programs:
        cells = [cell for _, word, run in marks.batches for cell in (word, round(run.seconds, 3))]
        blanks = [None] * (len(headings) - len(cells))
        yield csv_row(
            [marks.program, marks.verdict, marks.passed, first_fault(marks), *cells, *blanks]
        )


def _as_table(batches: Sequence[str], programs: Iterable[Marks]) -> Iterator[str]:
    """Yield a column for each program, in as many blocks as a terminal needs, and the faults."""
    margin = _column(["", *batches, "cases passed"])
    block, faults = margin, []
    for marks in programs:
        cells = [f"{_CODES[word]:3} {run.seconds:.2f}" for _, word, run in marks.batches]
        cells += ["-"] * (len(batches) - len(cells))
        column = _column([marks.program, *cells, f"{marks.passed:,}"])
        if block != margin and width_of(block[0] + column[0]) > get_terminal_size((9999, 0))[0]:
            yield from [*map(str.rstrip, block), ""]
            block = margin
        block = [line + cell for line, cell in zip(block, column, strict=True)]
        faults += [f"{marks.program}: {fault}"] if (fault := first_fault(marks)) else []
    yield from map(str.rstrip, block)
    yield from ["", *faults] if faults else []


def _column(cells: Sequence[str]) -> list[str]:
    width = max(map(width_of, cells)) + 2
    return [padded(cell, width) for cell in cells]


def _save(text: str) -> str | None:
    """Return the first numbered file that has this input already, or else a new one that does."""
    try:
        for number in count(1):
            file = Path(f"failure-{number}.in")
            if not os.path.lexists(file):
                with output.whole_file(file.name, False, ()) as stream:
                    stream.write(text.encode())
            if file.is_file() and file.read_bytes() == text.encode():
                return file.name
    except (OSError, InputError) as error:
        complain(f"the input is not saved: {fault_of(file.name, error)}")
    return None


def _batches_in(file: str, arguments: Namespace) -> Iterator[Batch]:
    with options.open_levels(file, arguments) as entries:
        levels = [_fair_level(entry, entries.name) for entry in entries]
    if not levels:
        raise InputError("has no levels", file=entries.name)
    for start in range(0, len(levels), MAX_CASES):
        part = levels[start : start + MAX_CASES]
        span = f", levels {start + 1}-{start + len(part)}" if len(levels) > MAX_CASES else ""
        yield Batch(f"{entries.name}{span}", part)


def _fair_level(entry: Entry, file: str) -> Level:
    """Refuse a level that no program is bound to solve."""
    given = entry.valid_level()
    level = trusted_level(walled_up(given.tiles, given.width), given.width)
    if len(level.tiles) > MAX_CELLS:
        fault = f"has {len(level.tiles):,} cells, over the judge's limit of {MAX_CELLS}"
    elif len(level.boxes) > MAX_BOXES:
        fault = f"has {len(level.boxes)} boxes, over the judge's limit of {MAX_BOXES}"
    elif (status := solve(level, time_limit=options.DEFAULT_TIME_LIMIT).status) != "solved":
        fault = "has no solution" if status == "unsolvable" else "could not be proved solvable"
    else:
        return level
    raise InputError(f"level {entry.index} {fault}", file=file, line=entry.line)
