"""From the command line's words to a running command."""

from __future__ import annotations

import argparse
import gc
import os
import warnings
from functools import partial
from importlib import import_module

from sokoban import __version__
from sokoban.cli import COMMANDS, options, signals
from sokoban.cli.messages import complain
from sokoban.errors import SokobanWarning

_parser = partial(
    argparse.ArgumentParser,
    formatter_class=argparse.RawDescriptionHelpFormatter,
    allow_abbrev=False,
)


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
    command.add_arguments(parser)
    gc.freeze()  # What is imported stays, so no collection need visit it.
    # The options that follow a program's name are its own.
    parse = parser.parse_args if name == "test" else parser.parse_intermixed_args
    return int(command.run(parse(words)))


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
    options.add_file(parser, what="cases")
    options.add_search_options(parser, time_limit=None)
    options.add_tile_options(parser)
    arguments = parser.parse_args(words)
    options.check_search_options(arguments)
    return judge.run(**vars(arguments))
