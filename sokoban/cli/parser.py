"""From the command line's words to a running command."""

from __future__ import annotations

import argparse
import gc
import os
import warnings
from functools import partial
from importlib import import_module

from sokoban import __version__
from sokoban.cli import COMMANDS, signals
from sokoban.cli.messages import complain
from sokoban.errors import SokobanWarning


def run(words: list[str]) -> int:
    """Run the command that the first word names, or else judge mode."""
    if words[0] in COMMANDS:
        name, *words = words
        if not words and os.isatty(0):  # Nobody who types only that means to type a level next.
            words = ["--help"]
        summary, example = COMMANDS[name]
        epilog = f"example:\n  sokoban {name} {example}"
        parser = _parser(prog=f"sokoban {name}", description=summary, epilog=epilog)
    else:
        name, parser = "judge", _main_parser()
    command = import_module(f"sokoban.cli.commands.{name}")
    command.add_arguments(parser)
    gc.freeze()  # What is imported stays, so no collection need visit it, not even at exit.
    with signals.exit_on_kill(), warnings.catch_warnings():
        warnings.simplefilter("always", SokobanWarning)
        warnings.simplefilter("default", UnicodeWarning)
        warnings.showwarning = lambda message, *_, **__: complain(message)
        # The options that follow a program's name are its own.
        parse = parser.parse_args if name == "test" else parser.parse_intermixed_args
        status: int = command.run(parse(words))
    return status


_parser = partial(
    argparse.ArgumentParser,
    formatter_class=argparse.RawDescriptionHelpFormatter,
    allow_abbrev=False,
)


def _main_parser() -> argparse.ArgumentParser:
    commands = "".join(f"  {name:<10}{summary}\n" for name, (summary, _) in COMMANDS.items())
    parser = _parser(
        prog="sokoban",
        usage="sokoban [options] [FILE]\n       sokoban COMMAND ...",
        description="Solve an online judge's batch, and print one line of WASD a case.",
        epilog=f"commands (each has its own --help):\n{commands}\nexample:\n  sokoban < tests.in",
    )
    parser.add_argument("--version", action="version", version=f"sokoban {__version__}")
    return parser
