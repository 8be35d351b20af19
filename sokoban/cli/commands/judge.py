"""Judge mode's options."""

from __future__ import annotations

import argparse

from sokoban import judge
from sokoban.cli import options
from sokoban.cli.search_options import add_search_options, check_search_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser, what="cases")
    add_search_options(parser, time_limit=None)
    options.add_tile_options(parser)


def run(arguments: argparse.Namespace) -> int:
    check_search_options(arguments)
    return judge.run(**vars(arguments))
