"""`sokoban solve`: solutions for files of levels."""

from __future__ import annotations

import argparse
import os
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain

from sokoban.cli import inputs, options
from sokoban.cli.writing import output
from sokoban.cli.writing.report import Report, add_report_options, record_format
from sokoban.errors import InputError
from sokoban.formats.entry import Entry
from sokoban.formats.source import STDIN
from sokoban.parallel.batch import solve_many
from sokoban.result import Result

_REQUEST = ("method", "optimal", "time_limit", "memory_limit", "jobs", "scheduler")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_levels(parser)
    searching = parser.add_argument_group("searching")
    options.add_search_options(searching, options.DEFAULT_TIME_LIMIT)
    options.add_jobs(searching)
    searching.add_argument("--scheduler", metavar="ADDRESS", help="solve on this Dask cluster")
    add_report_options(writing := parser.add_argument_group("writing"))
    writing.add_argument(
        "--resume", action="store_true", help="with --json, go on from what --output holds"
    )
    options.add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    _check(arguments)
    files = arguments.files
    with ExitStack() as stack:
        earlier = None
        if arguments.resume:
            from sokoban.cli.writing.resume import Resumption

            output.check_destination(arguments.output, True, files)
            file = stack.enter_context(closing(output.RecordFile(arguments.output)))
            earlier = Resumption(file, arguments)
            stack.callback(earlier.rewrite)
        count, resumed = partial(inputs.count, arguments), earlier.append if earlier else None
        report = Report(stack, arguments, files, count, resumed)
        entries = inputs.read(arguments, report)
        if earlier:
            report.statuses, retries = earlier.read(filter(None, entries))
            entries = chain(retries, entries)
        results = inputs.searched(entries, partial(_solve, arguments, report), report)
        for solved in stack.enter_context(closing(results)):
            report.add(*solved)
        return report.summarise()


def _check(arguments: argparse.Namespace) -> None:
    """Refuse at once what would otherwise fail hours into a run."""
    options.check_search_options(arguments)
    path = arguments.output
    exists = output.would_replace(path)
    # What an earlier run wrote is known by its content, whatever its name.
    is_begun = arguments.resume and arguments.json and exists
    can_resume = is_begun or (record_format(arguments) == "json" and path and output.is_file(path))
    if arguments.resume and not can_resume:
        raise InputError("--resume needs --json and an --output file")
    if arguments.resume and arguments.force:
        raise InputError("--resume keeps the output and --force replaces it: give only one")
    if can_resume and exists and not (arguments.resume or arguments.force):
        raise InputError("exists: use --resume to go on from it, or --force", file=path)
    for file in arguments.files:
        if file != STDIN:
            os.stat(file)


def _solve(
    arguments: argparse.Namespace, report: Report, entries: Iterator[Entry]
) -> Generator[Result]:
    request = {name: getattr(arguments, name) for name in _REQUEST}
    return solve_many(map(Entry.valid_level, entries), **request, progress=report.tick)
