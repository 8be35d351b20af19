"""`sokoban check --judge-limits`: does a setter's input keep the judge's guarantees?"""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from sokoban._limits import JUDGE_CELLS
from sokoban.cli import exit_status
from sokoban.cli.options import limits_of
from sokoban.cli.wording import say
from sokoban.errors import InvalidLevelError
from sokoban.formats.judge import level_of, read_boards
from sokoban.formats.source import display_name, read_lines
from sokoban.level import Level

MAX_CASES = 100
MAX_BOXES = 5


def run(arguments: argparse.Namespace) -> int:
    statuses: set[int] = set()
    for file in arguments.files:
        cases = read_lines(file, lambda lines: [*read_boards(lines)], arguments.encoding)
        for status, message in _findings(cases, arguments):
            say(f"{display_name(file)}: {message}" if len(arguments.files) > 1 else message)
            statuses.add(status)
    return min(statuses - {exit_status.SUCCESS}, default=exit_status.SUCCESS)


def _findings(
    cases: list[tuple[int, int, list[str]]], arguments: argparse.Namespace
) -> Iterator[tuple[int, str]]:
    """Yield an exit status and a message for each fault of a file, and then for its summary."""
    if not 1 <= len(cases) <= MAX_CASES:
        yield exit_status.FAILURE, f"{len(cases)} cases, where the judge has 1 to {MAX_CASES}"
    kept = 0
    for number, (line, width, rows) in enumerate(cases, 1):
        faults = list(_faults(level_of(rows, line), width, rows, arguments))
        for status, fault in faults:
            yield status, f"level {number}, line {line}: {fault}"
        kept += not faults
    yield exit_status.SUCCESS, f"{kept} of {len(cases)} within the judge's limits"


def _faults(
    level: Level | InvalidLevelError, width: int, rows: list[str], arguments: argparse.Namespace
) -> Iterator[tuple[int, str]]:
    """Yield an exit status and a message for each guarantee that is broken, or not proved."""
    from sokoban.solver import solve_within  # The other ways to check never load the core.

    if breaches := list(_breaches(level, width, rows)):
        yield from ((exit_status.FAILURE, breach) for breach in breaches)
    elif isinstance(level, Level):
        status = solve_within(level, limits_of(arguments)).status
        if status == "unsolvable":
            yield exit_status.FAILURE, "has no solution"
        elif status != "solved":
            yield exit_status.LIMIT, f"not proved solvable within the {status.replace('-', ' ')}"


def _breaches(level: Level | InvalidLevelError, width: int, rows: list[str]) -> Iterator[str]:
    if (cells := len(rows) * width) > JUDGE_CELLS:
        yield f"{len(rows)} by {width} is {cells} cells, over the limit of {JUDGE_CELLS}"
    if (shortest := min(map(len, rows))) < width:
        yield f"a row has {shortest} tiles, where contestants are promised {width}"
    if isinstance(level, InvalidLevelError):
        yield level.cause
    elif len(level.boxes) > MAX_BOXES:
        yield f"{len(level.boxes)} boxes, over the limit of {MAX_BOXES}"
