"""A test's result, for a person or as JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sokoban.analysis.diagnosis import Diagnosis, diagnose
from sokoban.errors import counted
from sokoban.level import Level
from sokoban.moves import DIRECTIONS, parse
from sokoban.solver import solve
from sokoban.tester.languages import CompileError
from sokoban.tester.program import Run
from sokoban.tester.verdicts import Failure, input_of, megabytes

_LINES_SHOWN, _LETTERS_SHOWN = 12, 200
_ROWS_SHOWN = 32
_BYTES_READ = 1 << 16
_MEMORY_FAULT = re.compile("SIGSEGV|SIGBUS|SIGABRT|access violation|heap|overrun")


@dataclass
class Marks:
    """A program's name, and its run on each batch that it was given.

    Attributes:
        batches: Each one's name, its verdict and its run.
        passed: How many cases there were in the accepted batches.
        failure: The first, and the `file` in which its input is saved.
        error: Why the program could not be built or started.
    """

    program: str
    batches: list[tuple[str, str, Run]] = field(default_factory=list)
    passed: int = 0
    failure: Failure | None = None
    file: str | None = None
    error: Exception | None = None

    @property
    def verdict(self) -> str:
        if self.error:
            return "compile-error" if isinstance(self.error, CompileError) else "not-run"
        return self.failure.verdict if self.failure else "accepted"

    def add(self, batch: str, cases: int, outcome: Run | Failure) -> str:
        """Keep the outcome, and return it in words."""
        if isinstance(outcome, Failure):
            self.batches.append((batch, outcome.verdict, outcome.run._replace(output=b"")))
            self.failure = self.failure or outcome
            return f"{batch}: {outcome.verdict.replace('-', ' ')}"
        self.batches.append((batch, "accepted", outcome._replace(output=b"")))
        self.passed += cases
        return f"{batch}: {cases} right in {outcome.seconds:.2f} s"


def first_fault(marks: Marks) -> str:
    """Return one line on the first batch that failed, or nothing for an accepted program."""
    verdict = marks.verdict.replace("-", " ")
    if marks.error or not marks.failure:
        return f"{verdict}: {marks.error}" if marks.error else ""
    batch = next(name for name, word, _ in marks.batches if word != "accepted")
    return f"{verdict} on {batch}: {_reason(marks.failure, _diagnosis(marks.failure))}"


def acceptance(marks: Marks) -> str:
    seconds, memory = _peaks(marks)
    most = f"{seconds:.2f} s of CPU time and {megabytes(memory)}"
    return f"accepted: {counted(marks.passed, 'case')}, in at most {most} a run"


def lines(failure: Failure, file: str | None) -> Iterator[str]:
    """The input is not indented, so that it can be copied. The verdict comes last."""
    diagnosis, saved = _diagnosis(failure), f", saved in {file}" if file else ""
    shown, output = failure.levels, _text(failure.run.output).splitlines()
    if len(shown) == 1 or sum(level.height for level in shown) <= _ROWS_SHOWN:
        yield from ["", f"Input{saved}:", *failure.run.input.splitlines()]
    else:
        yield from ["", f"Input{saved}: {counted(len(shown), 'case')}"]
        shown = []
        if failure.case is not None:
            shown, output = [failure.levels[failure.case]], [failure.answer]
            yield from ["", f"Case {failure.case + 1}, which is at fault:"]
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


def fields(marks: Marks) -> dict[str, object]:
    """Return the members of the JSON object."""
    failure, (seconds, memory) = marks.failure, _peaks(marks)
    reason = marks.error or (failure and _reason(failure, _diagnosis(failure)))
    return {
        "program": marks.program,
        "verdict": marks.verdict,
        "reason": reason and str(reason),
        "input": failure and failure.run.input,
        "input_file": marks.file,
        "case": failure and _number(failure.case),
        "slow_case": failure and _number(failure.slow_case),
        "output": failure and _text(failure.run.output),
        "stderr": failure and _text(failure.run.errors),
        "right_output": failure and "".join(f"{line}\n" for line in _right(failure.levels)),
        "passed": marks.passed,
        "seconds": round(seconds, 3),
        "memory": memory,
        "batches": [
            {"name": name, "verdict": word, "seconds": round(run.seconds, 3), "memory": run.memory}
            for name, word, run in marks.batches
        ],
    }


def _number(index: int | None) -> int | None:
    return None if index is None else index + 1


def _peaks(marks: Marks) -> tuple[float, int]:
    runs = [marks.failure.run] if marks.failure else [run for *_, run in marks.batches]
    return max([0, *(run.seconds for run in runs)]), max([0, *(run.memory for run in runs)])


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
    for row, tiles in enumerate(input_of([position], "board").splitlines()):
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
