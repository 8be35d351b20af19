"""`sokoban check --judge-limits`: does a setter's input keep the judge's guarantees?"""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from sokoban.cli import checkers, exit_status
from sokoban.cli.messages import complain
from sokoban.cli.options import limits_of
from sokoban.cli.wording import say
from sokoban.errors import FormatError
from sokoban.formats.judge_rules import Case, validate
from sokoban.formats.source import display_name

_Finding = tuple[int, str]
"""An exit status and a message."""

_BY_PRECEDENCE = (exit_status.BAD_INPUT, exit_status.FAILURE, exit_status.LIMIT)


def run(arguments: argparse.Namespace) -> int:
    statuses: set[int] = set()
    for file in arguments.files:
        try:
            breaches, cases = validate(file)
        except OSError as error:
            complain(f"{display_name(file)}: {error.strerror}")
            statuses.add(exit_status.BAD_INPUT)
        except FormatError as error:
            complain(error)
            statuses.add(exit_status.FAILURE if arguments.kattis else exit_status.BAD_INPUT)
        else:
            for status, message in _findings([*map(str, breaches)], cases, arguments):
                say(f"{display_name(file)}: {message}" if len(arguments.files) > 1 else message)
                statuses.add(status)
    status = next(filter(statuses.__contains__, _BY_PRECEDENCE), exit_status.SUCCESS)
    if arguments.kattis and status in (exit_status.SUCCESS, exit_status.FAILURE):
        return checkers.KATTIS_REJECTS if status else checkers.KATTIS_ACCEPTS
    return status


def _findings(
    breaches: list[str], cases: list[Case], arguments: argparse.Namespace
) -> Iterator[_Finding]:
    """Yield each fault of a file, and then its summary."""
    yield from ((exit_status.FAILURE, breach) for breach in breaches)
    kept = 0
    for number, case in enumerate(cases, 1):
        faults = list(_faults(case, arguments))
        yield from ((status, f"level {number}, {fault}") for status, fault in faults)
        kept += not faults
    summary = f"{kept} of {len(cases)} within the judge's limits"
    yield (
        exit_status.SUCCESS,
        f"{summary}, but not the file as a whole" if breaches and kept else summary,
    )


def _faults(case: Case, arguments: argparse.Namespace) -> Iterator[_Finding]:
    """Yield each guarantee that is broken, or not proved."""
    from sokoban.solver import solve_within  # The other ways to check never load the core.

    yield from ((exit_status.FAILURE, str(breach)) for breach in case.breaches)
    if case.level:
        status = solve_within(case.level, limits_of(arguments)).status
        if status == "unsolvable":
            yield exit_status.FAILURE, f"line {case.line}: has no solution"
        elif status != "solved":
            limit = status.replace("-", " ")
            yield exit_status.LIMIT, f"line {case.line}: not proved solvable within the {limit}"
