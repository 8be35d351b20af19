"""Options that several commands share."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from sokoban._limits import Limits
from sokoban.errors import InputError
from sokoban.formats import reader, writer
from sokoban.formats.boards import legends
from sokoban.formats.entry import Entry
from sokoban.formats.source import DEFAULT_ENCODING, STDIN, is_encoding
from sokoban.moves import NOTATIONS

DEFAULT_TIME_LIMIT = 60
MAX_JOBS = 4096

_SIZE = re.compile(r"(\d{1,18}(?:\.\d*)?) ?(?:([KMGT])(?:i?B)?|B)?", re.IGNORECASE)
_RANGE = re.compile(r"\s*(\d{1,18})\s*(?:(-)\s*(\d{1,18})?\s*)?")
_NO_END = sys.maxsize
_FILES_HELP = "files or folders of levels (default: -, standard input)"


def size(text: str) -> int:
    """Read a number of bytes, such as `50M` or `1.5G`. The units are powers of 1,024."""
    match = _SIZE.fullmatch(text.strip())
    if match is None or not float(match[1]):
        raise argparse.ArgumentTypeError(f"expected a size such as 50M or 2G, found {text!r}")
    power = " KMGT".index((match[2] or " ").upper())
    number = float(match[1])
    if not power and number < 2**20:
        unit = "G" if number <= 16 else "M" if number < 2**15 else "K"
        cause = f"{match[1]} bytes is too small a limit: did you mean {match[1]}{unit}?"
        raise argparse.ArgumentTypeError(cause)
    return max(1, int(number * 2 ** (10 * power)))


def seconds(text: str) -> float:
    """Read a time of more than 0 seconds. `inf` is no limit."""
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected seconds, such as 10 or 0.5, found {text!r}")


def positive(text: str) -> int:
    with suppress(ValueError):
        if int(text) > 0:
            return int(text)
    raise argparse.ArgumentTypeError(f"expected a whole number from 1, found {text!r}")


def _jobs(text: str) -> int:
    if positive(text) > MAX_JOBS:
        raise argparse.ArgumentTypeError(f"the limit is {MAX_JOBS}, found {text!r}")
    return int(text)


def add_jobs(parser: argparse._ActionsContainer, what: str = "levels") -> None:
    parser.add_argument(
        "--jobs", type=_jobs, metavar="N", help=f"{what} at a time (default: usable cores)"
    )


def add_limits(
    parser: argparse._ActionsContainer, time_limit: float | None = DEFAULT_TIME_LIMIT
) -> None:
    """Add `--time-limit`, with this default, and `--memory-limit`."""
    parser.add_argument(
        "--time-limit",
        type=seconds,
        default=time_limit,
        metavar="SECONDS",
        help=f"for each level (default: {time_limit or 'none'})",
    )
    parser.add_argument(
        "--memory-limit",
        type=size,
        metavar="SIZE",
        help="for all searching, such as 50M (default: 2G, or less on a small machine)",
    )


def add_search_options(parser: argparse._ActionsContainer, time_limit: float | None) -> None:
    """Add `--method`, `--optimal`, and the limits. `check_search_options` must follow."""
    from sokoban.solver import METHODS  # `check` does without the compiled core.

    help = "bfs is plain breadth-first search: the fewest pushes, slowly (default: auto)"
    parser.add_argument("--method", choices=METHODS, default="auto", help=help)
    add_optimal(parser)
    add_limits(parser, time_limit)


def check_search_options(arguments: argparse.Namespace) -> None:
    if arguments.optimal and arguments.method != "auto":
        raise InputError(f"--optimal cannot be combined with --method {arguments.method}")


def add_optimal(parser: argparse._ActionsContainer) -> None:
    from sokoban.solver import OBJECTIVES

    help = f"prove solutions best in {', '.join(OBJECTIVES)} (a second word breaks ties)"
    parser.add_argument("--optimal", choices=OBJECTIVES, metavar="OBJECTIVE", help=help)


def limits_of(arguments: argparse.Namespace) -> Limits:
    return Limits(arguments.time_limit, arguments.memory_limit)


def encoding(name: str) -> str:
    if not is_encoding(name):
        raise argparse.ArgumentTypeError(f"unknown text encoding {name!r}")
    return name


def checked(read: Callable[[str], object]) -> Callable[[str], object]:
    """Make an option's type of a function whose `ValueError` says what is wrong."""

    def read_option(text: str) -> object:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read_option


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """Add `--from`, `--legend` and `--encoding`, which `open_levels` obeys."""
    group = parser.add_argument_group("reading levels")
    group.add_argument(
        "--from",
        dest="format",
        choices=reader.FORMATS,
        metavar="FORMAT",
        help=f"the input's format: {', '.join(reader.FORMATS)} (default: by its content)",
    )
    add_tile_options(group)


def add_tile_options(parser: argparse._ActionsContainer) -> None:
    """Add `--legend` and `--encoding`."""
    parser.add_argument(
        "--legend",
        type=checked(legends.tiles_of),
        metavar="TILES",
        help=f"the input's {legends.ORDER}; or one of {', '.join(legends.TOOLS)}",
    )
    parser.add_argument(
        "--encoding",
        type=encoding,
        default=DEFAULT_ENCODING,
        metavar="NAME",
        help="of input with no byte order mark (default: UTF-8)",
    )


def open_levels(file: str, arguments: argparse.Namespace) -> reader.LevelFile:
    return reader.LevelFile(
        file, format=arguments.format, encoding=arguments.encoding, legend=arguments.legend
    )


def add_output_options(parser: argparse._ActionsContainer, what: str = "the file to write") -> None:
    """Add `--output` and `--force`."""
    parser.add_argument("-o", "--output", metavar="FILE", help=f"{what} (default: standard output)")
    parser.add_argument("--force", action="store_true", help="replace an existing --output")


def add_format(parser: argparse._ActionsContainer, default: str = "by --output's suffix") -> None:
    """Add `--to`, and `--json` as `solve` has it."""
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--to", choices=writer.FORMATS, help=f"the format (default: {default})")
    choice.add_argument("--json", dest="to", action="store_const", const="json", help="--to json")


class Selection:
    """The numbers of levels in a file, from 1, such as `1-10,15,20-`."""

    def __init__(self, text: str = "1-") -> None:
        self._ranges = [_range(part) for part in text.split(",")]
        self._takes_all = self._ranges == [range(1, _NO_END)]
        self._last = max(span[-1] for span in self._ranges)

    def pick(self, levels: reader.LevelFile) -> Iterator[Entry]:
        """Yield the selected entries in the file's order. One past its end is an error."""
        count = 0
        with levels:
            for count, entry in enumerate(levels, 1):
                if self._takes_all or any(count in span for span in self._ranges):
                    yield entry
                if count == self._last:
                    return
        needed = max(span[0] if span.stop == _NO_END else span[-1] for span in self._ranges)
        if needed > count:
            raise InputError(f"no level {needed}: the last is {count}", file=levels.name)


def _range(text: str) -> range:
    if match := _RANGE.fullmatch(text):
        first, dash, last = match.groups()
        span = range(int(first), _NO_END if dash and not last else int(last or first) + 1)
        if span and span.start:
            return span
    raise argparse.ArgumentTypeError(f"expected numbers from 1, such as 1-10,15, found {text!r}")


EVERY_LEVEL = Selection()


def add_levels(parser: argparse.ArgumentParser) -> None:
    """Add `--levels`, a `Selection`."""
    parser.add_argument(
        "--levels",
        "--level",
        type=Selection,
        default=EVERY_LEVEL,
        metavar="LIST",
        help="numbers in the file, from 1, such as 1-10,15,20- (default: all)",
    )


def add_file(parser: argparse.ArgumentParser, name: str = "FILE", what: str = "levels") -> None:
    help = f"a file or folder of {what} (default: -, standard input)"
    parser.add_argument("file", nargs="?", default=STDIN, metavar=name, help=help)


def add_files(parser: argparse.ArgumentParser, help: str = _FILES_HELP) -> None:
    parser.add_argument("files", nargs="*", default=[STDIN], metavar="FILE", help=help)


def check_one_stdin(files: Sequence[str | None]) -> None:
    if files.count(STDIN) > 1:
        raise InputError("only one file can be standard input")


def add_one_level(parser: argparse.ArgumentParser) -> None:
    """Add `FILE` and `--level`, a `Selection` of one."""
    add_file(parser)
    parser.add_argument(
        "--level",
        "--levels",
        type=_one_level,
        default="1",
        metavar="N",
        help="its number in the file (default: 1)",
    )


def _one_level(text: str) -> Selection:
    if not text.strip().isdecimal():
        raise argparse.ArgumentTypeError(f"expected one number, from 1, found {text!r}")
    return Selection(text)


def add_notation(parser: argparse._ActionsContainer, what: str) -> None:
    parser.add_argument(
        "--notation",
        type=str.lower,
        choices=NOTATIONS,
        help=f"the letters of {what} (default: wasd for a judge file, else lurd)",
    )


def add_moves(parser: argparse._ActionsContainer, help: str) -> None:
    """Add `--moves`, which is None if it is not given."""
    parser.add_argument("--moves", "--after", metavar="MOVES", help=help)
