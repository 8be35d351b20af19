"""`sokoban test`: run someone's own solver as a judge would, and show a small input that fails."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path

from sokoban.cli import exit_status, options, output, signals
from sokoban.cli.messages import complain
from sokoban.cli.progress import ProgressBar
from sokoban.cli.wording import fault_of, say
from sokoban.errors import InputError
from sokoban.formats import json_lines
from sokoban.formats.entry import Entry
from sokoban.formats.judge_rules import MAX_BOXES, MAX_CASES, MAX_CELLS
from sokoban.formats.outside import walled_up
from sokoban.level import Level, trusted_level
from sokoban.solver import solve
from sokoban.tester import report
from sokoban.tester.program import Program, Run
from sokoban.tester.shrinking import shrink
from sokoban.tester.suite import BATCHES, Batch
from sokoban.tester.verdicts import Failure, input_of, judge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "sokoban test [options] -- PROGRAM [ARG...]"
    add = parser.add_argument
    add("command", nargs=argparse.REMAINDER, metavar="PROGRAM", help="a solver, with its arguments")
    add(
        "--time-limit",
        type=options.seconds,
        default=5,
        metavar="SECONDS",
        help="of CPU time for each run, on up to 100 cases (default: %(default)s)",
    )
    add(
        "--memory-limit",
        type=options.size,
        default="256M",
        metavar="SIZE",
        help="for all of the program's processes (default: %(default)s)",
    )
    add("--seed", type=int, default=0, metavar="N", help="each gives its own cases (default: 0)")
    add("--tests", nargs="+", action="extend", metavar="FILE", help="use these files' levels")
    add("--json", action="store_true", help="write the result as one JSON object")
    options.add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    words = arguments.command
    if not (command := words[1:] if words[:1] == ["--"] else words):
        raise InputError("no program to test: write sokoban test [options] -- PROGRAM [ARG...]")
    signals.exit_on_terminal_signals()
    batches = [batch for file in arguments.tests or () for batch in _batches_in(file, arguments)]
    failure, runs, passed = _test(command, batches or BATCHES, arguments)
    file = _save(input_of(failure.levels)) if failure else None
    if arguments.json:
        print(json_lines.encode(report.fields(failure, file, runs, passed)))
    else:
        for line in report.lines(failure, file) if failure else [report.summary(runs, passed)]:
            say(line)
    return exit_status.FAILURE if failure else exit_status.SUCCESS


def _test(
    command: list[str], batches: Sequence[Batch], arguments: argparse.Namespace
) -> tuple[Failure | None, list[Run], int]:
    """Run the batches up to the first that fails. Also return the accepted runs and their cases."""
    runs: list[Run] = []
    passed, note = 0, ""
    bar = ProgressBar(lambda: sum(batch.size for batch in batches))
    limits = arguments.time_limit, arguments.memory_limit
    program = Program(command, *limits, lambda: bar.show(passed, note))
    with closing(bar):
        for batch in batches:
            note = batch.name
            outcome = judge(program, batch.levels(arguments.seed))
            if not arguments.json:
                bar.hide()
                say(f"{batch.name}: {report.ruling(outcome, batch.size)}")
                sys.stdout.flush()
            if isinstance(outcome, Failure):
                note = "shrinking"
                return shrink(outcome, program, arguments.seed, runs), runs, passed
            runs.append(outcome._replace(output=b""))
            passed += batch.size
    return None, runs, passed


def _save(text: str) -> str | None:
    """Return the first numbered file that has this input already, or else a new one that does."""
    try:
        for number in count(1):
            file = Path(f"failure-{number}.in")
            if not os.path.lexists(file):
                with output.whole_file(file.name, False, ()) as stream:
                    stream.write(text)
            if file.is_file() and file.read_bytes() == text.encode():
                return file.name
    except (OSError, InputError) as error:
        complain(f"the input is not saved: {fault_of(file.name, error)}")
    return None


def _batches_in(file: str, arguments: argparse.Namespace) -> Iterator[Batch]:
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
