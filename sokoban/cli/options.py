"""How a command lists its options, and those that several commands share."""

import re
from argparse import ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from sokoban._limits import Limits
from sokoban.cli.selection import Selection
from sokoban.errors import InputError
from sokoban.formats import reader
from sokoban.formats.boards import legends
from sokoban.formats.source import DEFAULT_ENCODING, STDIN, is_encoding
from sokoban.moves import NOTATIONS

Option = Callable[[_ActionsContainer], object]
"""Adds an option, or a group of them, to a parser."""

DEFAULT_TIME_LIMIT = 60
MAX_JOBS = 4096

_SIZE = re.compile(r"(\d{1,18}(?:\.\d*)?) ?(?:([KMGT])(?:i?B)?|B)?", re.IGNORECASE)


def option(usage: str, help: str, type: object = None, **settings: Any) -> Option:
    """`usage` is its names and its value's, as in `-o --output FILE`. A name alone is a switch."""
    names = usage.split()
    if not names[-1].startswith("-"):
        settings["metavar"] = names.pop()
    if "default" in settings and "default" not in help:
        help += f" (default: {settings['default']})"
    settings |= {"type": type} if type else {}
    return lambda parser: parser.add_argument(
        *names, help=help, **settings or {"action": "store_true"}
    )


def group(title: str, *options: Option) -> Option:
    return lambda parser: add_all(parser.add_argument_group(title), options)


def one_of(*options: Option) -> Option:
    return lambda parser: add_all(parser.add_mutually_exclusive_group(), options)


def add_all(parser: _ActionsContainer, options: Sequence[Option]) -> None:
    for add in options:
        add(parser)


def size(text: str) -> int:
    """Read a number of bytes, such as `50M` or `1.5G`. The units are powers of 1,024."""
    match = _SIZE.fullmatch(text.strip())
    if match is None or not (number := float(match[1])):
        raise ArgumentTypeError(f"expected a size such as 50M or 2G, found {text!r}")
    power = " KMGT".index((match[2] or " ").upper())
    if not power and number < 2**20:
        meant = match[1] + ("G" if number <= 16 else "M" if number < 2**15 else "K")
        raise ArgumentTypeError(f"{match[1]} bytes is too small a limit: did you mean {meant}?")
    return max(1, int(number * 2 ** (10 * power)))


def seconds(text: str) -> float:
    """Read a time of more than 0 seconds. `inf` is no limit."""
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise ArgumentTypeError(f"expected seconds, such as 10 or 0.5, found {text!r}")


def positive(text: str) -> int:
    with suppress(ValueError):
        if int(text) > 0:
            return int(text)
    raise ArgumentTypeError(f"expected a whole number from 1, found {text!r}")


def _jobs(text: str) -> int:
    if positive(text) > MAX_JOBS:
        raise ArgumentTypeError(f"the limit is {MAX_JOBS}, found {text!r}")
    return int(text)


def _encoding(name: str) -> str:
    if not is_encoding(name):
        raise ArgumentTypeError(f"unknown text encoding {name!r}")
    return name


def checked(read: Callable[[str], object]) -> Callable[[str], object]:
    """Make an option's type of a function whose `ValueError` says what is wrong."""

    def read_option(text: str) -> object:
        try:
            return read(text)
        except ValueError as error:
            raise ArgumentTypeError(str(error)) from None

    return read_option


def _one_level(text: str) -> Selection:
    if not text.strip().isdecimal():
        raise ArgumentTypeError(f"expected one number, from 1, found {text!r}")
    return Selection(text)


EVERY_LEVEL = Selection()

FILE = option("file FILE", "a file or folder (default: -, stdin)", nargs="?", default=STDIN)
FILES = option("files FILE", "files or folders (default: -, stdin)", nargs="*", default=[STDIN])
LEVEL = option("--level --levels N", "its number in the file", checked(_one_level), default="1")
LEVELS = option(
    "--levels --level LIST",
    "such as 1-10,15,20- (default: all)",
    checked(Selection),
    default=EVERY_LEVEL,
)
LEGEND = option(
    "--legend TILES",
    f"the input's {legends.ORDER}; or one of {', '.join(legends.TOOLS)}",
    checked(legends.tiles_of),
)
ENCODING = option("--encoding NAME", "of the input's text", _encoding, default=DEFAULT_ENCODING)
_FROM = option("--from", "its format (default: by content)", dest="format", choices=reader.FORMATS)
READING = group("reading levels", _FROM, LEGEND, ENCODING)
NOTATION = option(
    "--notation", "of moves (default: wasd in a judge file, or lurd)", str.lower, choices=NOTATIONS
)
MOVES = option("--moves --after MOVES", "the moves made so far")
SEED = option("--seed N", "each gives its own levels", int, default=0)
JOBS = option("--jobs N", "levels at a time (default: usable cores)", _jobs)
MEMORY_LIMIT = option("--memory-limit SIZE", "for all searches (default: 2G, if it fits)", size)
JSON = option("--json", "write one JSON object a level")
FORCE = option("--force", "replace an existing --output")


def time_limit(default: float | None = DEFAULT_TIME_LIMIT) -> Option:
    help = f"for each level (default: {default or 'none'})"
    return option("--time-limit SECONDS", help, seconds, default=default)


def output(what: str) -> Option:
    return option("-o --output FILE", f"the {what} to write (default: standard output)")


def to_format(formats: Sequence[str], default: str = "by --output's suffix") -> Option:
    """Return `--to`, with `--json` as `solve` has it."""
    as_json = option("--json", "--to json", dest="to", action="store_const", const="json")
    return one_of(option("--to", f"the format (default: {default})", choices=formats), as_json)


def method_and_optimal() -> tuple[Option, Option]:
    """`check_method` must follow."""
    from sokoban.solver import METHODS, OBJECTIVES  # `check` does without the compiled core.

    bfs = "bfs is plain breadth-first search: the fewest pushes, slowly"
    proof = f"prove solutions best in {', '.join(OBJECTIVES)} (a second word breaks ties)"
    method = option("--method", bfs, choices=METHODS, default="auto")
    return method, option("--optimal OBJECTIVE", proof, choices=OBJECTIVES)


def check_method(arguments: Namespace) -> None:
    if arguments.optimal and arguments.method != "auto":
        raise InputError(f"--optimal cannot be combined with --method {arguments.method}")


def check_one_stdin(files: Sequence[str | None]) -> None:
    if files.count(STDIN) > 1:
        raise InputError("only one file can be standard input")


def limits_of(arguments: Namespace, progress: Callable[[int], object] | None = None) -> Limits:
    return Limits(arguments.time_limit, arguments.memory_limit, progress)


def open_levels(file: str, arguments: Namespace) -> reader.LevelFile:
    """Open a file as the `READING` options say."""
    return reader.LevelFile(
        file, format=arguments.format, encoding=arguments.encoding, legend=arguments.legend
    )
