"""The levels of several files, on their way through the searches to a `Report`."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from itertools import tee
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


def read(arguments: Namespace, report: Report) -> Iterator[Item]:
    """Yield every file's selected entries. A file that cannot be read does not stop the others."""
    for file in arguments.files:
        try:
            levels = options.open_levels(file, arguments)
            report.add_header(levels.header)
            is_stored = os.path.isfile(0 if file == STDIN else file) or is_folder(file)
            for entry in arguments.levels.follow(levels, is_pipe=not is_stored):
                yield entry and (file, entry)
        except (InputError, OSError) as error:
            report.has_failed = True
            report.complain(fault_of(file, error))


def searched(
    items: Iterable[Item], search: Callable[[Iterator[Entry]], Generator[_Outcome]], report: Report
) -> Generator[tuple[str, Entry, _Outcome | None]]:
    """Yield each file and entry with its outcome. `search` is given valid levels only."""
    items, ahead = tee(items)
    # The stand-in holds an invalid board's place, and keeps results coming in a pause.
    entries = (item[1] if item and item[1].level else _STAND_IN for item in ahead)
    outcomes = report.enter_context(closing(search(entries)))
    for outcome, item in zip(outcomes, items, strict=True):
        if item:
            yield *item, outcome if item[1].level else None
        else:
            report.tick(0)


def count(arguments: Namespace) -> int | None:
    """Count the levels for the progress bar, where a second reading is possible and quick."""
    with suppress(InputError, OSError):
        files = [file for path in arguments.files for file in level_files(path)]
        are_stored = STDIN not in files and all(map(os.path.isfile, files))
        if are_stored and sum(map(os.path.getsize, files)) <= _COUNTABLE_BYTES:
            opened = (options.open_levels(path, arguments) for path in arguments.files)
            return sum(1 for levels in opened for _ in arguments.levels.pick(levels))
    return None
