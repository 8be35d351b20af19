"""`sokoban convert`: the same levels in another format."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator

from sokoban import exit_status
from sokoban.cli import options, output
from sokoban.cli.messages import complain
from sokoban.cli.suffixes import output_format
from sokoban.errors import InputError, SokobanError
from sokoban.formats import writer
from sokoban.formats.entry import Entry
from sokoban.level import Level
from sokoban.replay import replay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    options.add_format(parser)
    options.add_levels(parser)
    options.add_input_options(parser)
    options.add_output_options(parser)


def run(arguments: argparse.Namespace) -> int:
    format = output_format(arguments.output, arguments.to, writer.FORMATS)
    if format is None:
        raise InputError(f"name a format with --to: {', '.join(writer.FORMATS)}")
    statuses: set[str] = set()
    with (
        output.whole_file(arguments.output, arguments.force, [arguments.file]) as stream,
        options.open_levels(arguments.file, arguments) as levels,
    ):
        entries = _tidied(arguments.levels.pick(levels), statuses)
        records = writer.write(entries, format, levels.header)
        if format in writer.UNICODE_FORMATS:
            records = map(output.StrayBytes().replace, records)
        stream.writelines(map(output.spell_out_controls, records) if stream.isatty() else records)
    return exit_status.of_run(statuses)


def _tidied(entries: Iterable[Entry], statuses: set[str]) -> Iterator[Entry]:
    for entry in entries:
        if entry.level is None:
            complain(entry.error)
            statuses.add("invalid")
        elif entry.solutions:
            entry.solutions = [_written_out(moves, entry.level) for moves in entry.solutions]
        yield entry


def _written_out(moves: str, level: Level) -> str:
    """Return a saved game with capitals for its pushes or, if it cannot be played, as it is."""
    try:
        return replay(level, moves)[1]
    except SokobanError:
        return moves
