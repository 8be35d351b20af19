"""The levels of several files, on their way through the searches to a `Report`."""

from __future__ import annotations

import argparse
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import TypeVar

from sokoban.cli import options
from sokoban.cli.writing.report import Report
from sokoban.cli.writing.wording import fault_of
from sokoban.errors import InputError
from sokoban.formats.entry import Entry
from sokoban.formats.folder import is_folder, level_files
from sokoban.formats.source import STDIN
from sokoban.level import Level

Item = tuple[str, Entry] | None
"""An entry with its file, or a pause in a pipe."""

_Outcome = TypeVar("_Outcome")
_COUNTABLE_BYTES = 1 << 20
_STAND_IN = Entry(Level("####|#@*#|####"))


def read(arguments: argparse.Namespace, report: Report) -> Iterator[Item]:
    """Yield every file's selected entries. A file that cannot be read does not stop the others."""
    for file in arguments.files:
        try:
            levels = options.open_levels(file, arguments)
            report.add_header(levels.header)
            entries = arguments.levels.pick(levels)
            if not (os.path.isfile(0 if file == STDIN else file) or is_folder(file)):
                from sokoban.cli.reading.pipes import with_pauses

                entries = with_pauses(entries)
            for entry in entries:
                yield entry and (file, entry)
        except (InputError, OSError) as error:
            report.has_failed = True
            report.complain(fault_of(file, error))


def searched(
    items: Iterable[Item], search: Callable[[Iterator[Entry]], Generator[_Outcome]], report: Report
) -> Generator[tuple[str, Entry, _Outcome | None]]:
    """Yield each file and entry with its outcome. `search` is given valid levels only."""
    pending: deque[Item] = deque()

    def entries() -> Iterator[Entry]:
        for item in items:
            pending.append(item)
            # The stand-in holds an invalid board's place, and keeps results coming in a pause.
            yield item[1] if item and item[1].level else _STAND_IN

    with closing(search(entries())) as outcomes:
        for outcome in outcomes:
            if item := pending.popleft():
                yield *item, outcome if item[1].level else None
            else:
                report.tick(0)


def count(arguments: argparse.Namespace) -> int | None:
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
