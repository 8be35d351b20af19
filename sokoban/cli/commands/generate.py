"""`sokoban generate`: levels made to order."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext, suppress
from itertools import chain

from sokoban.cli import exit_status, options, signals
from sokoban.cli.messages import complain
from sokoban.cli.writing import output
from sokoban.cli.writing.progress import ProgressBar
from sokoban.cli.writing.suffixes import output_format
from sokoban.formats import writer
from sokoban.formats.entry import Entry
from sokoban.formats.records import json_lines
from sokoban.generator import SPLITS, STYLES, GeneratedLevel, GenerationError, generate
from sokoban.generator.generation import DEFAULT_MAX_TRIES, DEFAULT_STYLE
from sokoban.generator.hardness import OPPONENTS
from sokoban.moves import count_pushes

_BOUNDS = ("min_moves", "max_moves", "min_pushes", "max_pushes")
_REQUEST = (
    *("rows", "cols", "boxes", "count", "seed", "style", *_BOUNDS, "optimal", "split", "hard"),
    *("max_cells", "edge", "against", "max_tries", "time_limit", "memory_limit", "jobs"),
    *("spread", "min_difficulty", "max_difficulty", "min_detours", "max_on_target"),
)
_FORMATS_WITH_AN_END = ("judge", "slc")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the levels").add_argument
    add("--rows", type=_span, required=True, metavar="N[-M]", help="with the outer wall")
    add("--cols", type=_span, required=True, metavar="N[-M]", help="with the outer wall")
    add("--boxes", type=_span, required=True, metavar="N[-M]", help="and as many targets")
    add("--max-cells", type=options.positive, metavar="N", help="a bound on rows times columns")
    add("--count", type=options.positive, default=1, metavar="N", help="of levels (default: 1)")
    add("--seed", type=int, default=0, metavar="N", help="each gives its own levels (default: 0)")
    add("--style", choices=STYLES, default=DEFAULT_STYLE, help="of room (default: %(default)s)")
    add = (difficulty := parser.add_argument_group("their difficulty")).add_argument
    for bound in _BOUNDS:
        add(_flag(bound), type=int, metavar="N", help="a bound on the proven optimum")
    add("--spread", action="store_true", help="give every length between the bounds as often")
    add("--min-difficulty", type=int, metavar="N", help="as `inspect` rates it (100 is hard)")
    add("--max-difficulty", type=int, metavar="N", help="likewise (30 is easy)")
    add(
        "--min-detours",
        type=int,
        metavar="N",
        help="the fewest pushes exceed the Manhattan matching by at least 2N",
    )
    add("--max-on-target", type=int, metavar="N", help="a bound on the boxes that start on targets")
    options.add_optimal(difficulty)
    add = parser.add_argument_group("data sets and tests").add_argument
    add("--split", choices=SPLITS, help="keep to one of three sets that never share a room")
    add(
        "--exclude",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="keep out these files' levels, turned or mirrored too",
    )
    add("--edge", action="store_true", help="make edge cases, of 12 kinds in turn")
    add(
        "--hard",
        type=options.positive,
        metavar="EFFORT",
        help="breed each level to be slow to solve, searching EFFORT thousand positions (try 500)",
    )
    add(
        "--against",
        choices=OPPONENTS,
        default="plain",
        help="what --hard defeats: plain BFS and greedy search (the default), or this solver",
    )
    (effort := parser.add_argument_group("effort")).add_argument(
        "--max-tries",
        type=options.positive,
        default=DEFAULT_MAX_TRIES,
        metavar="N",
        help="stop after so many in a row give no new level (default: %(default)s)",
    )
    options.add_limits(effort)
    options.add_jobs(effort, "tries")
    writing = parser.add_argument_group("writing")
    options.add_format(writing, "by --output's suffix, or xsb")
    options.add_output_options(writing)
    options.add_input_options(parser)


def _span(text: str) -> tuple[int, int]:
    least, dash, most = text.partition("-")
    with suppress(argparse.ArgumentTypeError):
        return options.positive(least), options.positive(most if dash else least)
    raise argparse.ArgumentTypeError(
        f"expected a number from 1, or two such as 5-9, found {text!r}"
    )


def run(arguments: argparse.Namespace) -> int:
    format = output_format(arguments.output, arguments.to, writer.FORMATS) or "xsb"
    has_end = format in _FORMATS_WITH_AN_END
    bar = ProgressBar(lambda: arguments.count)
    made = 0
    endings: list[BaseException] = []  # An early one waits, so that the file is closed properly.

    def show_progress(nodes: int = 0) -> None:
        bar.show(made)

    def levels() -> Iterator[GeneratedLevel]:
        """A file that needs an ending is never interrupted in the middle of its writer."""
        nonlocal made
        files = (options.open_levels(file, arguments) for file in arguments.exclude)
        exclude = map(Entry.valid_level, chain.from_iterable(files))
        request = {name: getattr(arguments, name) for name in _REQUEST}
        try:
            for level in generate(**request, exclude=exclude, progress=show_progress):
                with signals.postponed() if has_end else nullcontext():
                    yield level
                made += 1
                show_progress()
        except (GenerationError, KeyboardInterrupt, SystemExit) as ending:
            endings.append(ending)

    destination = output.appender(
        arguments.output, arguments.force, arguments.exclude, is_whole=has_end
    )
    with destination as append, closing(bar):
        if first := next(rest := levels(), None):  # With none, an existing file stays as it is.
            for record in _records(chain([first], rest), format):
                if output.is_stdout(arguments.output):
                    bar.hide()
                append(record)
    for ending in endings:
        if not isinstance(ending, GenerationError):
            raise ending
        advice = f"ease the request, or raise {_flag(ending.option)}"
        complain(f"made {made:,} of {arguments.count:,}, then {ending.cause}: {advice}")
    return exit_status.LIMIT if endings else exit_status.SUCCESS


def _records(levels: Iterable[GeneratedLevel], format: str) -> Iterator[str]:
    if format == "json":
        return map(_json_record, levels)
    if format == "sok":
        return writer.write((Entry(level, solutions=[level.solution]) for level in levels), format)
    return writer.write(map(Entry, levels), format)


def _json_record(level: GeneratedLevel) -> str:
    fields = {
        "title": level.title,
        "board": str(level),
        "solution": level.solution,
        "moves": len(level.solution),
        "pushes": count_pushes(level.solution),
        "optimal": level.optimal,
        "fewest_moves": level.fewest_moves,
        "fewest_pushes": level.fewest_pushes,
        "detours": level.detours,
        "difficulty": level.difficulty,
        "on_target": level.on_target,
    }
    return f"{json_lines.encode(fields)}\n"


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
