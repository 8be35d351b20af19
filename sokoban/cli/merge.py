"""The files of a command as one."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from itertools import chain

from sokoban.cli import options
from sokoban.cli.unique import without_copies
from sokoban.formats.entry import Entry, Header
from sokoban.formats.folder import level_files
from sokoban.formats.headers import merged_header
from sokoban.formats.source import STDIN


def open_merged(arguments: argparse.Namespace) -> tuple[Header, Iterator[Entry]]:
    """Return one header for all the files, and lazily their selected levels."""
    if len(arguments.files) == 1 and not arguments.unique:
        levels = options.open_levels(arguments.files[0], arguments)
        return levels.header, arguments.levels.pick(levels)
    options.check_one_stdin(arguments.files)
    files = arguments.files
    if arguments.unique and arguments.levels is options.EVERY_LEVEL:  # The header counts by file.
        files = [file for path in files for file in level_files(path) or [path]]
    parts = [_Part(file, arguments) for file in files]
    kept = without_copies(parts) if arguments.unique else parts
    header = merged_header([part.header for part in parts], (sum(1 for _ in p) for p in kept))
    return header, chain.from_iterable(kept)


class _Part:
    """A file's header and selected levels. It is not held open, as there may be thousands."""

    def __init__(self, file: str, arguments: argparse.Namespace) -> None:
        self._file = file
        self._arguments = arguments
        with options.open_levels(file, arguments) as levels:
            self.header = levels.header
            is_pipe = file == STDIN or not (os.path.isfile(file) or os.path.isdir(file))
            self._held = list(arguments.levels.pick(levels)) if is_pipe else []

    def __iter__(self) -> Iterator[Entry]:
        arguments = self._arguments
        return iter(self._held or arguments.levels.pick(options.open_levels(self._file, arguments)))
