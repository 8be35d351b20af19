"""The options of a search, which judge mode and `solve` share."""

from __future__ import annotations

import argparse

from sokoban.cli import options
from sokoban.errors import InputError
from sokoban.solver import METHODS, OBJECTIVES


def add_search_options(
    parser: argparse._ActionsContainer, *, time_limit: float | None = options.DEFAULT_TIME_LIMIT
) -> None:
    """Add `--method`, `--optimal`, and the limits. `check_search_options` must follow."""
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="auto",
        help="bfs is plain breadth-first search: the fewest pushes, slowly (default: auto)",
    )
    add_optimal(parser)
    options.add_limits(parser, time_limit=time_limit)


def check_search_options(arguments: argparse.Namespace) -> None:
    if arguments.optimal and arguments.method != "auto":
        raise InputError(f"--optimal cannot be combined with --method {arguments.method}")


def add_optimal(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--optimal",
        choices=OBJECTIVES,
        metavar="OBJECTIVE",
        help=f"prove solutions best in {', '.join(OBJECTIVES)} (a second word breaks ties)",
    )
