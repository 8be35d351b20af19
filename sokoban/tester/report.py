"""A test's result, for a person or as JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from sokoban.analysis.diagnosis import Diagnosis, diagnose
from sokoban.errors import counted
from sokoban.level import Level
from sokoban.moves import DIRECTIONS, parse
from sokoban.solver import solve
from sokoban.tester.program import Run
from sokoban.tester.verdicts import Failure, input_of, megabytes

_LINES_SHOWN, _LETTERS_SHOWN = 12, 200
_ROWS_SHOWN = 32
_BYTES_READ = 1 << 16
_MEMORY_FAULT = re.compile("SIGSEGV|SIGBUS|SIGABRT|access violation|heap|overrun")


def ruling(outcome: Run | Failure, cases: int) -> str:
    if isinstance(outcome, Failure):
        return outcome.verdict.replace("-", " ")
    return f"{cases} right in {outcome.seconds:.2f} s"


def summary(runs: Sequence[Run], passed: int) -> str:
    seconds, memory = _peaks(runs)
    cases = counted(passed, "case")
    return (
        f"accepted: {cases}, in at most {seconds:.2f} s of CPU time and {megabytes(memory)} a run"
    )


def lines(failure: Failure, file: str | None) -> Iterator[str]:
    """The input is not indented, so that it can be copied. The verdict comes last."""
    diagnosis, saved = _diagnosis(failure), f", saved in {file}" if file else ""
    shown, output = failure.levels, _text(failure.run.output).splitlines()
    if len(shown) == 1 or sum(level.height for level in shown) <= _ROWS_SHOWN:
        yield from ["", f"Input{saved}:"]
    else:
        yield from ["", f"Input{saved}: {counted(len(shown), 'case')}"]
        shown = []
        if failure.case is not None:
            shown, output = [failure.levels[failure.case]], [failure.answer]
            yield from ["", f"Case {failure.case + 1}, which fails only among the others:"]
        elif failure.slow_case is not None:
            shown, output = [failure.levels[failure.slow_case]], []
            yield from ["", f"Case {failure.slow_case + 1}, which is slow:"]
    yield from input_of(shown).splitlines() if shown else ()
    if output or not failure.run.output:
        yield from ["", "Its output:" if output else "It printed nothing.", *_excerpt(output)]
    if errors := _text(failure.run.errors).splitlines():
        yield from ["", "The end of its standard error:", *_excerpt(errors[-_LINES_SHOWN:])]
    if diagnosis:
        yield from ["", *_wrong_move(failure.levels[failure.case or 0], diagnosis, failure.answer)]
    if shown:
        yield from ["", "A right output:", *(line or "(an empty line)" for line in _right(shown))]
    if failure.verdict == "crash" and _MEMORY_FAULT.search(failure.reason):
        yield from ["", "In C or C++, compile with -g -fsanitize=address to find the line."]
    yield from ["", f"{failure.verdict.replace('-', ' ')}: {_reason(failure, diagnosis)}"]


def fields(
    failure: Failure | None, file: str | None, runs: Sequence[Run], passed: int
) -> dict[str, object]:
    """Return the members of the JSON object. `runs` were accepted, and had `passed` cases."""
    seconds, memory = _peaks([failure.run] if failure else runs)
    return {
        "verdict": failure.verdict if failure else "accepted",
        "reason": failure and _reason(failure, _diagnosis(failure)),
        "input": failure and input_of(failure.levels),
        "input_file": file,
        "case": failure and _number(failure.case),
        "slow_case": failure and _number(failure.slow_case),
        "output": failure and _text(failure.run.output),
        "stderr": failure and _text(failure.run.errors),
        "right_output": failure and "".join(f"{line}\n" for line in _right(failure.levels)),
        "passed": passed,
        "seconds": round(seconds, 3),
        "memory": memory,
    }


def _number(index: int | None) -> int | None:
    return None if index is None else index + 1


def _peaks(runs: Sequence[Run]) -> tuple[float, int]:
    return max(run.seconds for run in runs), max(run.memory for run in runs)


def _diagnosis(failure: Failure) -> Diagnosis | None:
    if failure.verdict != "wrong-answer" or failure.case is None or not failure.answer.strip():
        return None
    return diagnose(failure.levels[failure.case], failure.answer, notation="wasd")


def _reason(failure: Failure, diagnosis: Diagnosis | None) -> str:
    is_one_of_many = failure.case is not None and len(failure.levels) > 1
    case = f"case {(failure.case or 0) + 1}: " if is_one_of_many else ""
    return f"{case}{diagnosis or failure.reason}"


def _wrong_move(level: Level, diagnosis: Diagnosis, answer: str) -> Iterator[str]:
    """Draw the board before the first move that loses or is illegal, or else at the end."""
    number = diagnosis.dead_after or (diagnosis.error and diagnosis.error.number)
    if number:
        letter = answer.strip()[number - 1]
        yield f"Before move {number}:"
        note = f"  <- {letter} goes {DIRECTIONS[parse(letter, 'wasd')]} from here"
        yield from _drawn(level.apply(diagnosis.moves[: number - 1]), note)
    if diagnosis.dead_after:
        yield from ["", "After it:", *_drawn(level.apply(diagnosis.moves[: diagnosis.dead_after]))]
    elif not number:
        yield "After the last move:"
        yield from _drawn(diagnosis.position)


def _drawn(position: Level, note: str = "") -> Iterator[str]:
    """Number the rows and columns as a diagnosis does, and put the note beside the player."""
    yield "   " + "".join(str(column % 10) for column in range(1, position.width + 1))
    for row, tiles in enumerate(input_of([position]).splitlines()[2:]):
        yield f"{row + 1:2} {tiles}{note if row == position.player[0] else ''}"


def _right(levels: Sequence[Level]) -> list[str]:
    return [solve(level).wasd or "" for level in levels]


def _text(data: bytes) -> str:
    return data[:_BYTES_READ].decode(errors="replace")


def _excerpt(lines: list[str]) -> Iterator[str]:
    for line in lines[:_LINES_SHOWN]:
        is_cut = len(line) > _LETTERS_SHOWN
        yield f"{line[:_LETTERS_SHOWN]}..." if is_cut else line or "(an empty line)"
    if len(lines) > _LINES_SHOWN:
        yield "..."
