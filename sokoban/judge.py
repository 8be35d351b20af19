"""The main job: read a judge's batch, and print one line of WASD a case."""

from __future__ import annotations

import sys

from sokoban._limits import Limits
from sokoban.cli import exit_status
from sokoban.cli.messages import complain
from sokoban.errors import InputError
from sokoban.formats import source
from sokoban.formats.judge import NO_ANSWER, Case, read_cases
from sokoban.result import Objective
from sokoban.solver import solve_within

_CAUSES = {
    "unsolvable": "the level has no solution",
    "time-limit": "the search ran out of time (see --time-limit)",
    "memory-limit": "the search ran out of memory (see --memory-limit)",
}


def run(
    file: str = source.STDIN,
    *,
    encoding: str = source.DEFAULT_ENCODING,
    legend: str | None = None,
    method: str = "auto",
    optimal: Objective | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> int:
    """Answer every case in `file`, and return the exit status."""
    # All is read first, so that a malformed file gets no answers that look right.
    cases = _cases(file, encoding, legend)
    failures = set()
    # Quick answers share a write, whatever PYTHONUNBUFFERED says, but none waits for a slow one.
    with open(sys.stdout.fileno(), "w", newline="\n", closefd=False) as answers:
        limits = Limits(time_limit, memory_limit, lambda _: answers.flush())
        for number, (line, level) in enumerate(cases, 1):
            if isinstance(level, InputError):
                status, cause, line = "invalid", level.cause, level.line or line
            else:
                result = solve_within(level, limits, method, optimal)
                if result.status == "solved":
                    answers.write(f"{result.wasd}\n")
                    continue
                status, cause = result.status, _CAUSES[result.status]
            failures.add(status)
            print(NO_ANSWER, file=answers, flush=True)
            name = source.display_name(file)
            complain(InputError(f"case {number}: {cause}", file=name, line=line))
    return exit_status.of_run(failures)


def _cases(file: str, encoding: str, legend: str | None) -> list[Case]:
    if legend is None:
        return source.read_lines(file, lambda lines: list(read_cases(lines)), encoding)
    from sokoban.formats import reader

    entries = reader.LevelFile(file, encoding=encoding, legend=legend)
    return [(entry.line, entry.error or entry.valid_level()) for entry in entries]
