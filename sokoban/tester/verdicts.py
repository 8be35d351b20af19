"""A judge's verdict on one run."""

from __future__ import annotations

import signal
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from sokoban.answers.pairing import pair_by_line
from sokoban.errors import FormatError, counted
from sokoban.formats import source
from sokoban.formats.entry import Entry, Header
from sokoban.formats.judge import entries as judge_file
from sokoban.level import Level
from sokoban.tester.program import OUTPUT_LIMIT, Program, Run

Verdict = Literal["wrong-answer", "presentation", "time-limit", "memory-limit", "crash"]

FORMS = {"batch": 0, "case": 1, "board": 2, "file": 2}
"""The forms of a program's input, and how many of the first lines of a batch each leaves out."""

# The exit statuses with which Windows ends a program.
_EXCEPTIONS = {
    0xC0000005: "an access violation",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
    0xC0000135: "a missing DLL",
    0xC0000374: "a corrupt heap",
    0xC0000409: "an abort or a buffer overrun",
}


class Failure(NamedTuple):
    """A run on `levels` that is not accepted.

    Attributes:
        case: The index of the level at fault, if one is.
        answer: The program's line for that level.
        slow_case: The index of a level that is slow, though in time when it is alone.
    """

    verdict: Verdict
    reason: str
    levels: Sequence[Level]
    run: Run
    case: int | None = None
    answer: str = ""
    slow_case: int | None = None

    def is_like(self, other: Failure) -> bool:
        is_other_crash = self.verdict == "crash" and self.run.status != other.run.status
        return self.verdict == other.verdict and not is_other_crash


def input_of(levels: Sequence[Level], form: str = "batch") -> str:
    return "".join(judge_file.write(map(Entry, levels), Header())).split("\n", FORMS[form])[-1]


def judge(program: Program, levels: Sequence[Level]) -> Run | Failure:
    """Run the program on the levels. If it is accepted, return its slowest run."""
    runs = []
    for part in [levels] if program.form == "batch" else ([level] for level in levels):
        if isinstance(outcome := _judge_run(program, part), Failure):
            return outcome
        runs.append(outcome)
    return max(runs, key=lambda run: run.seconds)._replace(memory=max(run.memory for run in runs))


def _judge_run(program: Program, levels: Sequence[Level]) -> Run | Failure:
    run = program.run(input_of(levels, program.form))
    if run.limit_met == "time":
        return Failure("time-limit", f"took over {program.time_limit:g} s of CPU time", levels, run)
    if run.limit_met == "wall":
        times = f"{run.wall_seconds:.1f} s by the wall clock, and {run.seconds:.2f} s of CPU time"
        return Failure("time-limit", f"still waiting or running after {times}", levels, run)
    if run.limit_met == "memory":
        return Failure("memory-limit", f"took over {megabytes(program.memory_limit)}", levels, run)
    if run.limit_met == "output":
        return Failure("presentation", f"printed over {megabytes(OUTPUT_LIMIT)}", levels, run)
    if run.status:
        return Failure("crash", _ending(run.status), levels, run)
    return first_fault(levels, run) or run


def first_fault(levels: Sequence[Level], run: Run) -> Failure | None:
    """Rule on the output alone, by the rules of a contest's checker."""
    try:
        lines = source.lines_of(source.decoded(iter([run.output]), source.DEFAULT_ENCODING))
        answers = list(pair_by_line(map(Entry, levels), lines, "wasd"))
    except FormatError as error:
        return Failure("presentation", str(error), levels, run)
    if (printed := sum(bool(answer.games) for answer in answers)) < len(levels):
        reason = f"printed {counted(printed, 'line')} for {counted(len(levels), 'case')}"
        return Failure("presentation", reason, levels, run)
    for case, answer in enumerate(answers):
        if not isinstance(fault := answer.outcome(), str):
            verdict: Verdict = "presentation" if isinstance(fault, FormatError) else "wrong-answer"
            return Failure(verdict, str(fault), levels, run, case, answer.games[0])
    return None


def megabytes(size: int) -> str:
    return f"{size / 2**20:,.0f} MB"


def _ending(status: int) -> str:
    if status in _EXCEPTIONS:
        return f"was ended by {_EXCEPTIONS[status]} (0x{status:X})"
    if status > 0:
        return f"exited with status {status}"
    with suppress(ValueError):
        return f"was ended by {signal.Signals(-status).name}"
    return f"was ended by signal {-status}"
