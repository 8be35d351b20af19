"""`sokoban check --judge-limits`: does a setter's input keep the judge's guarantees?"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator

from sokoban.cli import exit_status
from sokoban.cli.checking import checkers
from sokoban.cli.messages import complain
from sokoban.cli.options import limits_of
from sokoban.cli.writing.wording import fault_of, say
from sokoban.errors import FormatError
from sokoban.formats.folder import level_files
from sokoban.formats.judge.rules import Case, validate
from sokoban.formats.source import STDIN, display_name
from sokoban.solver import solve_within


def run(arguments: Namespace) -> int:
    statuses: set[str] = set()
    paths = arguments.files
    if arguments.kattis and paths != [STDIN]:
        complain(f"reading standard input: {' '.join(paths)} is taken for a test group's argument")
        paths = [STDIN]
    files = [file for path in paths for file in level_files(path) or [path]]
    for file in files:
        try:
            breaches, cases = validate(file)
        except (FormatError, OSError) as error:
            complain(fault_of(file, error))
            is_rejected = arguments.kattis and isinstance(error, FormatError)
            statuses.add("breach" if is_rejected else "invalid")
            continue
        place = f"{display_name(file)}: " if len(files) > 1 else ""
        for breach in breaches:
            say(f"{place}{breach}")
            statuses.add("breach")
        kept = 0
        for number, case in enumerate(cases, 1):
            faults = list(_faults(case, arguments))
            kept += not faults
            for kind, fault in faults:
                say(f"{place}level {number}, {fault}")
                statuses.add(kind)
        but = ", but not the file as a whole" if breaches and kept else ""
        say(f"{place}{kept} of {len(cases)} within the judge's limits{but}")
    status = exit_status.of_run(statuses)
    if arguments.kattis and status in (exit_status.SUCCESS, exit_status.FAILURE):
        return checkers.KATTIS_REJECTS if status else checkers.KATTIS_ACCEPTS
    return status


def _faults(case: Case, arguments: Namespace) -> Iterator[tuple[str, str]]:
    """Yield the status and the message of each guarantee that is broken, or not proved."""
    yield from (("breach", str(breach)) for breach in case.breaches)
    if case.level:
        status = solve_within(case.level, limits_of(arguments)).status
        if status == "unsolvable":
            yield status, f"line {case.line}: has no solution"
        elif status != "solved":
            limit = status.replace("-", " ")
            yield status, f"line {case.line}: not proved solvable within the {limit}"
