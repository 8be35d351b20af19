"""A test's result, for a person or as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sokoban.solver import solve
from sokoban.tester.program import Run
from sokoban.tester.verdicts import Failure, Verdict, input_of

NAMES: dict[Verdict, str] = {
    "wrong-answer": "wrong answer",
    "presentation": "presentation",
    "time-limit": "time limit",
    "memory-limit": "memory limit",
    "crash": "crash",
}

_LINES_SHOWN, _LETTERS_SHOWN = 12, 200
_BYTES_READ = 1 << 16


def lines(failure: Failure) -> Iterator[str]:
    """The input is not indented, so that it can be copied. The verdict comes last."""
    yield from ["", "Input:", *input_of(failure.levels).splitlines()]
    yield from ["", "Its output:" if failure.run.output else "It printed nothing."]
    yield from _excerpt(_text(failure.run.output).splitlines())
    if errors := _text(failure.run.errors).splitlines():
        yield from ["", "The end of its standard error:", *_excerpt(errors[-_LINES_SHOWN:])]
    yield from ["", "A right output:", *(line or "(an empty line)" for line in _right(failure))]
    yield from ["", f"{NAMES[failure.verdict]}: {_reason(failure)}"]


def fields(failure: Failure | None, runs: Sequence[Run], passed: int) -> dict[str, object]:
    """Return the members of the JSON object. `runs` were accepted, and had `passed` cases."""
    seconds, memory = peaks([failure.run] if failure else runs)
    return {
        "verdict": failure.verdict if failure else "accepted",
        "reason": failure and _reason(failure),
        "input": failure and input_of(failure.levels),
        "case": None if failure is None or failure.case is None else failure.case + 1,
        "output": failure and _text(failure.run.output),
        "stderr": failure and _text(failure.run.errors),
        "right_output": failure and "".join(f"{line}\n" for line in _right(failure)),
        "passed": passed,
        "seconds": round(seconds, 3),
        "memory": memory,
    }


def peaks(runs: Sequence[Run]) -> tuple[float, int]:
    return max(run.seconds for run in runs), max(run.memory for run in runs)


def _reason(failure: Failure) -> str:
    return failure.reason


def _right(failure: Failure) -> list[str]:
    return [solve(level).wasd or "" for level in failure.levels]


def _text(data: bytes) -> str:
    return data[:_BYTES_READ].decode(errors="replace")


def _excerpt(lines: list[str]) -> Iterator[str]:
    for line in lines[:_LINES_SHOWN]:
        yield (
            f"{line[:_LETTERS_SHOWN]}..."
            if len(line) > _LETTERS_SHOWN
            else line or "(an empty line)"
        )
    if len(lines) > _LINES_SHOWN:
        yield "..."
