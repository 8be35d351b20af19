"""`sokoban solve`: solutions for files of levels."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain

from sokoban.cli import inputs, options
from sokoban.cli.options import group, option
from sokoban.cli.writing import lock, output
from sokoban.cli.writing.report import WRITING, Report, record_format
from sokoban.errors import InputError
from sokoban.formats.entry import Entry
from sokoban.formats.source import STDIN
from sokoban.parallel.batch import solve_many
from sokoban.result import Result

_SCHEDULER = option("--scheduler ADDRESS", "solve on this Dask cluster")
_LIMITS = options.time_limit(), options.MEMORY_LIMIT, options.JOBS
OPTIONS = (
    options.FILES,
    options.LEVELS,
    group("searching", *options.method_and_optimal(), *_LIMITS, _SCHEDULER),
    group("writing", *WRITING, option("--resume", "with --json, go on from what --output holds")),
    options.READING,
)
_REQUEST = ("method", "optimal", "time_limit", "memory_limit", "jobs", "scheduler")


def run(arguments: Namespace) -> int:
    _check(arguments)
    with ExitStack() as stack:
        earlier = None
        if arguments.resume and output.would_replace(arguments.output):
            from sokoban.cli.writing.resume import Resumption

            output.check_destination(arguments.output, True, arguments.files)
            stack.enter_context(lock.locked(arguments.output))
            earlier = Resumption(arguments)
            stack.callback(earlier.rewrite)
        count, resumed = partial(inputs.count, arguments), earlier.append if earlier else None
        report = stack.enter_context(Report(arguments, arguments.files, count, resumed))
        entries = inputs.read(arguments, report)
        if earlier:
            entries = chain(earlier.read(filter(None, entries), report.statuses), entries)
        for solved in inputs.searched(entries, partial(_solve, arguments, report), report):
            report.add(*solved)
        return report.summarise()


def _check(arguments: Namespace) -> None:
    """Refuse at once what would otherwise fail hours into a run."""
    options.check_method(arguments)
    path = arguments.output
    exists = output.would_replace(path)
    # What an earlier run wrote is known by its content, whatever its name.
    is_begun = arguments.resume and arguments.json and exists
    can_resume = is_begun or (record_format(arguments) == "json" and output.is_file(path))
    if arguments.resume and not can_resume:
        raise InputError("--resume needs --json and an --output file")
    if arguments.resume and arguments.force:
        raise InputError("--resume keeps the output and --force replaces it: give only one")
    if can_resume and exists and not (arguments.resume or arguments.force):
        raise InputError("exists: use --resume to go on from it, or --force", file=path)
    for file in arguments.files:
        if file != STDIN:
            os.stat(file)


def _solve(arguments: Namespace, report: Report, entries: Iterator[Entry]) -> Generator[Result]:
    request = {name: getattr(arguments, name) for name in _REQUEST}
    return solve_many(map(Entry.valid_level, entries), **request, progress=report.tick)
