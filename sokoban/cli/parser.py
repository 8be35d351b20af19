"""From the command line's words to a running command."""

import gc
import os
import warnings
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from functools import partial
from importlib import import_module

from sokoban import __version__
from sokoban.cli import COMMANDS, options, signals
from sokoban.cli.messages import complain
from sokoban.errors import SokobanWarning

_parser = partial(ArgumentParser, formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False)


def run(words: list[str]) -> int:
    """Run the command that the first word names, or else judge mode."""
    with signals.exit_on_kill(), warnings.catch_warnings():
        warnings.simplefilter("always", SokobanWarning)
        warnings.simplefilter("default", UnicodeWarning)
        warnings.showwarning = lambda message, *_, **__: complain(message)
        return _run_command(words[0], words[1:]) if words[0] in COMMANDS else _run_judge(words)


def _run_command(name: str, words: list[str]) -> int:
    if not words and os.isatty(0):  # Nobody who types only that means to type a level next.
        words = ["--help"]
    summary, example = COMMANDS[name]
    epilog = f"example:\n  sokoban {name} {example}"
    parser = _parser(prog=f"sokoban {name}", description=summary, epilog=epilog)
    command = import_module(f"sokoban.cli.commands.{name}")
    options.add_all(parser, command.OPTIONS)
    gc.freeze()  # What is imported stays, so no collection need visit it.
    parse = getattr(command, "parse", ArgumentParser.parse_intermixed_args)
    return int(command.run(parse(parser, words)))


def _run_judge(words: list[str]) -> int:
    from sokoban import judge

    commands = "".join(f"  {name:<10}{summary}\n" for name, (summary, _) in COMMANDS.items())
    parser = _parser(
        prog="sokoban",
        usage="sokoban [options] [FILE]\n       sokoban COMMAND ...",
        description="Solve an online judge's batch, and print one line of WASD a case.",
        epilog=f"commands (each has its own --help):\n{commands}\nexample:\n  sokoban < tests.in",
    )
    parser.add_argument("--version", action="version", version=f"sokoban {__version__}")
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="(default: -, stdin)")
    searching = *options.method_and_optimal(), options.time_limit(None), options.MEMORY_LIMIT
    options.add_all(parser, [*searching, options.LEGEND, options.ENCODING])
    arguments = parser.parse_args(words)
    options.check_method(arguments)
    return judge.run(**vars(arguments))
