"""`sokoban solve`: solutions for files of levels."""

from __future__ import annotations

import argparse
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain

from sokoban.batch import solve_many
from sokoban.cli import exit_status, options, output
from sokoban.cli.report import Report, add_report_options, record_format
from sokoban.cli.search_options import add_search_options, check_search_options
from sokoban.cli.wording import fault_of
from sokoban.errors import InputError
from sokoban.formats.entry import Entry
from sokoban.formats.folder import is_folder, level_files
from sokoban.formats.source import STDIN
from sokoban.level import Level

Item = tuple[str, Entry] | None
"""An entry with its file, or a pause in a pipe."""

_COUNTABLE_BYTES = 1 << 20
_STAND_IN = Level("####|#@*#|####")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser, "files or folders of levels (default: -, standard input)")
    options.add_levels(parser)
    searching = parser.add_argument_group("searching")
    add_search_options(searching)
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
            from sokoban.cli.resume import Resumption

            output.check_destination(arguments.output, True, files)
            file = stack.enter_context(closing(output.RecordFile(arguments.output)))
            earlier = Resumption(file, arguments)
            stack.callback(earlier.rewrite)
        count, resumed = partial(_count, arguments), earlier.append if earlier else None
        report = Report(stack, arguments, files, count, resumed)
        report.objective, report.names_files = arguments.optimal, len(files) > 1
        entries = _entries(arguments, report)
        if earlier:
            report.statuses, retries = earlier.read(filter(None, entries))
            entries = chain(retries, entries)
        _solve(entries, arguments, report)
        if report.statuses or not report.has_failed:
            report.summarise()
    return exit_status.BAD_INPUT if report.has_failed else exit_status.of_run(report.statuses)


def _check(arguments: argparse.Namespace) -> None:
    """Refuse at once what would otherwise fail hours into a run."""
    check_search_options(arguments)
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


def _entries(arguments: argparse.Namespace, report: Report) -> Iterator[Item]:
    """Yield every file's selected entries. A file that cannot be read does not stop the others."""
    for file in arguments.files:
        try:
            levels = options.open_levels(file, arguments)
            report.add_header(levels.header)
            entries = arguments.levels.pick(levels)
            if not (os.path.isfile(0 if file == STDIN else file) or is_folder(file)):
                from sokoban.cli.pipes import with_pauses

                entries = with_pauses(entries)
            for entry in entries:
                yield entry and (file, entry)
        except (InputError, OSError) as error:
            report.has_failed = True
            report.complain(fault_of(file, error))


def _solve(entries: Iterable[Item], arguments: argparse.Namespace, report: Report) -> None:
    pending: deque[Item] = deque()

    def levels() -> Iterator[Level]:
        for item in entries:
            pending.append(item)
            # The stand-in holds an invalid board's place, and keeps results coming in a pause.
            yield (item and item[1].level) or _STAND_IN

    results = solve_many(
        levels(),
        method=arguments.method,
        optimal=arguments.optimal,
        time_limit=arguments.time_limit,
        memory_limit=arguments.memory_limit,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        progress=report.tick,
    )
    with closing(results):
        for result in results:
            if item := pending.popleft():
                report.add(*item, result if item[1].level else None)
            else:
                report.tick(0)


def _count(arguments: argparse.Namespace) -> int | None:
    """Count the levels for the progress bar, where a second reading is possible and quick."""
    try:
        files = [file for path in arguments.files for file in level_files(path)]
        if STDIN in files or not all(map(os.path.isfile, files)):
            return None
        if sum(map(os.path.getsize, files)) > _COUNTABLE_BYTES:
            return None
        picks = (
            arguments.levels.pick(options.open_levels(path, arguments)) for path in arguments.files
        )
        return sum(1 for entries in picks for _ in entries)
    except (InputError, OSError):
        return None
