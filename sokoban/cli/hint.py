"""`sokoban hint`: the next push from a position, or that it is dead."""

from __future__ import annotations

import argparse

from sokoban._path import numbered_pushes
from sokoban.cli import exit_status, options
from sokoban.cli.wording import OUTCOMES, spelt
from sokoban.errors import counted
from sokoban.hints import Hint, hint
from sokoban.level import Level
from sokoban.moves import DIRECTIONS, count_pushes
from sokoban.replay import replay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_one_level(parser)
    parser.add_argument(
        "--after", default="", metavar="MOVES", help="the moves made so far (default: none)"
    )
    options.add_notation(parser, "--after and the hint")
    options.add_limits(parser, time_limit=10)
    options.add_input_options(parser)


def run(arguments: argparse.Namespace) -> int:
    levels = options.open_levels(arguments.file, arguments)
    (entry,) = arguments.level.pick(levels)
    level = entry.valid_level()
    notation = options.notation_of(arguments, levels)
    position, game = replay(level, arguments.after, notation=notation)
    found = hint(level, game, options.limits_of(arguments))
    print(_advice(position, found, notation) if found.solution else _verdict(found.status))
    return exit_status.of_run([found.status])


def _verdict(status: str) -> str:
    if status == "solved":
        return "solved: every box is on a target"
    if status == "unsolvable":
        return "dead: no solution is left from this position"
    return f"no hint: {OUTCOMES[status]}"


def _advice(position: Level, found: Hint, notation: str) -> str:
    length, (tile, _) = next(numbered_pushes(position, found.solution))
    moves = found.solution[:length]
    row, column = divmod(tile, position.width)
    push = f"push the box at row {row + 1}, column {column + 1} {DIRECTIONS[moves[-1].lower()]}"
    left = counted(count_pushes(found.solution), "push")
    bound = "" if found.has_fewest_pushes else "at most "
    return f"{push} ({bound}{left} to go): {spelt(moves, notation)}"
