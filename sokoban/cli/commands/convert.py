"""`sokoban convert`: the levels of one file or several, in another format."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain

from sokoban.canonical import translation
from sokoban.cli import exit_status, options
from sokoban.cli.messages import complain
from sokoban.cli.writing import output
from sokoban.cli.writing.suffixes import output_format
from sokoban.errors import InputError, counted
from sokoban.formats import writer
from sokoban.formats.entry import Entry, Game, Header, merged_header
from sokoban.formats.folder import level_files
from sokoban.formats.source import STDIN
from sokoban.formats.writer import Omissions
from sokoban.level import Level

_UNIQUE = options.option("--unique", "keep one of each puzzle, with all its saved games")
_WRITING = options.to_format(writer.FORMATS), options.output("file"), options.FORCE
OPTIONS = options.FILES, options.LEVELS, _UNIQUE, *_WRITING, options.READING


def run(arguments: Namespace) -> int:
    format = output_format(arguments.output, arguments.to, writer.FORMATS)
    if format is None:
        raise InputError(f"name a format with --to: {', '.join(writer.FORMATS)}")
    statuses: set[str] = set()
    omissions = Omissions(format)
    with output.writer(arguments.output, arguments.force, arguments.files) as write:
        header, entries = _open_merged(arguments)
        omissions.add_header(header)
        records = writer.write(_tidied(entries, statuses, omissions), format, header)
        if format in writer.UNICODE_FORMATS:
            records = map(output.as_unicode, records)
        for record in records:
            write(record)
        if "valid" not in statuses and output.would_replace(arguments.output):
            raise InputError(output.LEFT_ALONE, file=arguments.output)
    if omissions:
        complain(omissions)
    return exit_status.of_run(statuses)


def _tidied(entries: Iterable[Entry], statuses: set[str], omissions: Omissions) -> Iterator[Entry]:
    for entry in entries:
        if entry.level is None:
            complain(entry.error)
            statuses.add("invalid")
        else:
            statuses.add("valid")
            if entry.games:
                entry.games = [game.spelt_out(entry.level) for game in entry.games]
        omissions.add(entry)
        yield entry


def _open_merged(arguments: Namespace) -> tuple[Header, Iterator[Entry]]:
    """Return one header for all the files, and lazily their selected levels."""
    if len(arguments.files) == 1 and not arguments.unique:
        levels = options.open_levels(arguments.files[0], arguments)
        return levels.header, arguments.levels.pick(levels)
    options.check_one_stdin(arguments.files)
    files = arguments.files
    if arguments.unique and arguments.levels is options.EVERY_LEVEL:  # The header counts by file.
        files = [file for path in files for file in level_files(path) or [path]]
    parts = [_Part(file, arguments) for file in files]
    kept = _without_copies(parts) if arguments.unique else parts
    header = merged_header([part.header for part in parts], (sum(1 for _ in p) for p in kept))
    return header, chain.from_iterable(kept)


def _without_copies(files: Iterable[Iterable[Entry]]) -> list[list[Entry]]:
    """Return the entries of each file that no earlier one repeats. Invalid boards all stay."""
    first_of: dict[Level, Entry] = {}
    kept: list[list[Entry]] = []
    copies = 0
    for entries in files:
        kept.append([])
        for entry in entries:
            first = first_of.setdefault(entry.level.canonical(), entry) if entry.level else entry
            copies += first is not entry
            if first is entry:
                kept[-1].append(entry)
            elif entry.games:
                _join(first, entry)
    if copies:
        complain(f"left out {counted(copies, 'duplicate')}, but for any saved games")
    return kept


def _join(first: Entry, copy: Entry) -> None:
    level = first.valid_level()
    walk, letters = translation(copy.valid_level(), level)
    first.games = [game.spelt_out(level) for game in first.games]
    for game in copy.games:
        moves = game.moves.translate(letters)
        # A reverse game opens with a jump from the player's cell.
        moves = f"[{walk}{moves[1:]}" if moves.startswith("[") else walk + moves
        first.add_games([Game(moves, game.title, game.notes).spelt_out(level)])


class _Part:
    """A file's header and selected levels. It is not held open, as there may be thousands."""

    def __init__(self, file: str, arguments: Namespace) -> None:
        self._file = file
        self._arguments = arguments
        with options.open_levels(file, arguments) as levels:
            self.header = levels.header
            is_pipe = file == STDIN or not (os.path.isfile(file) or os.path.isdir(file))
            self._held = list(arguments.levels.pick(levels)) if is_pipe else []

    def __iter__(self) -> Iterator[Entry]:
        arguments = self._arguments
        return iter(self._held or arguments.levels.pick(options.open_levels(self._file, arguments)))
