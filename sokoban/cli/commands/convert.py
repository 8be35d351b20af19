"""`sokoban convert`: the levels of one file or several, in another format."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator

from sokoban.cli import exit_status, options
from sokoban.cli.messages import complain
from sokoban.cli.reading.merge import open_merged
from sokoban.cli.writing import output
from sokoban.cli.writing.suffixes import output_format
from sokoban.errors import InputError
from sokoban.formats import writer
from sokoban.formats.entry import Entry
from sokoban.formats.writer import Omissions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser, "files or folders, merged in this order (default: -, standard input)")
    options.add_format(parser)
    parser.add_argument(
        "--unique", action="store_true", help="keep one of each puzzle, with all its saved games"
    )
    options.add_levels(parser)
    options.add_input_options(parser)
    options.add_output_options(parser)


def run(arguments: argparse.Namespace) -> int:
    format = output_format(arguments.output, arguments.to, writer.FORMATS)
    if format is None:
        raise InputError(f"name a format with --to: {', '.join(writer.FORMATS)}")
    statuses: set[str] = set()
    omissions = Omissions(format)
    with output.whole_file(arguments.output, arguments.force, arguments.files) as stream:
        header, entries = open_merged(arguments)
        omissions.add_header(header)
        records = writer.write(_tidied(entries, statuses, omissions), format, header)
        if format in writer.UNICODE_FORMATS:
            records = map(output.without_stray_bytes, records)
        stream.writelines(map(output.spell_out_controls, records) if stream.isatty() else records)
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
