"""`sokoban generate`: levels made to order."""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext, suppress
from itertools import chain

from sokoban.cli import exit_status, options, signals
from sokoban.cli.messages import complain
from sokoban.cli.options import group, option, positive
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
_MEASURES = ("optimal", "fewest_moves", "fewest_pushes", "detours", "difficulty", "on_target")
_FORMATS_WITH_AN_END = ("judge", "slc")


def _span(text: str) -> tuple[int, int]:
    least, dash, most = text.partition("-")
    with suppress(ArgumentTypeError):
        return positive(least), positive(most if dash else least)
    raise ArgumentTypeError(f"expected a number from 1, or two such as 5-9, found {text!r}")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


_DETOURS_HELP = "the fewest pushes exceed the Manhattan matching by at least 2N"
_HARD_HELP = "breed each level to be slow to solve, searching EFFORT thousand positions (try 500)"
_AGAINST_HELP = "what --hard defeats: plain BFS and greedy search (the default), or this solver"
_EXCLUDE_HELP = "keep out these files' levels, turned or mirrored too (default: none)"
OPTIONS = (
    group(
        "the levels",
        option("--rows N[-M]", "with the outer wall", _span, required=True),
        option("--cols N[-M]", "with the outer wall", _span, required=True),
        option("--boxes N[-M]", "and as many targets", _span, required=True),
        option("--max-cells N", "a bound on rows times columns", positive),
        option("--count N", "of levels", positive, default=1),
        options.SEED,
        option("--style", "of room", choices=STYLES, default=DEFAULT_STYLE),
    ),
    group(
        "their difficulty",
        *(option(f"{_flag(bound)} N", "a bound on the proven optimum", int) for bound in _BOUNDS),
        option("--spread", "give every length between the bounds as often"),
        option("--min-difficulty N", "as `inspect` rates it (100 is hard)", int),
        option("--max-difficulty N", "likewise (30 is easy)", int),
        option("--min-detours N", _DETOURS_HELP, int),
        option("--max-on-target N", "a bound on the boxes that start on targets", int),
        options.method_and_optimal()[1],
    ),
    group(
        "data sets and tests",
        option("--split", "keep to one of three sets that never share a room", choices=SPLITS),
        option("--exclude FILE", _EXCLUDE_HELP, nargs="+", action="extend", default=[]),
        option("--edge", "make edge cases, of 12 kinds in turn"),
        option("--hard EFFORT", _HARD_HELP, positive),
        option("--against", _AGAINST_HELP, choices=OPPONENTS, default="plain"),
    ),
    group(
        "effort",
        option("--max-tries N", "in a row with no new level", positive, default=DEFAULT_MAX_TRIES),
        *(options.time_limit(), options.MEMORY_LIMIT, options.JOBS),
    ),
    group(
        "writing",
        options.to_format(writer.FORMATS, "by --output's suffix, or xsb"),
        *(options.output("file"), options.FORCE),
    ),
    options.READING,
)


def run(arguments: Namespace) -> int:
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

    open_output = output.writer if has_end else output.appender
    with open_output(arguments.output, arguments.force, arguments.exclude) as write, closing(bar):
        if first := next(rest := levels(), None):  # With none, an existing file stays as it is.
            for record in _records(chain([first], rest), format):
                if output.is_stdout(arguments.output):
                    bar.hide()
                write(record)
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
    fields: dict[str, object] = {"title": level.title, "board": str(level)}
    fields.update(solution=(moves := level.solution), moves=len(moves), pushes=count_pushes(moves))
    fields.update({name: getattr(level, name) for name in _MEASURES})
    return f"{json_lines.encode(fields)}\n"
