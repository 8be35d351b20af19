"""Delta debugging: from a failing input to a small one that fails in the same way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import comb
from time import perf_counter

from sokoban.formats.judge.rules import MAX_CASES
from sokoban.level import Level
from sokoban.tester.known_levels import SIMPLEST
from sokoban.tester.program import Program
from sokoban.tester.reductions import chunks, complexity, reductions
from sokoban.tester.verdicts import Failure, first_fault, judge

_LEAST_SECONDS = 5  # For each stage of the shrinking, which gets the time limit if that is more.
_SHORT_TRIAL = 1 / 20  # Of the time limit, unless the program needs more.
_SLOWDOWN = 3  # How many times slower than before a program may be in a trial.


def shrink(failure: Failure, program: Program, start_up: float) -> Failure:
    """Return the simplest failure found, which is a real run. `start_up` is the least time seen."""
    failure = _earlier_fault(failure, program) or failure
    is_slow = failure.verdict == "time-limit"
    needed = _SLOWDOWN * (start_up if is_slow else failure.run.seconds)
    limit = min(program.time_limit, max(needed, program.time_limit * _SHORT_TRIAL))
    seconds = max(_LEAST_SECONDS, program.time_limit)
    hurried = program._replace(time_limit=limit)
    if not is_slow:
        return _Shrinker(failure, hurried, 2 * seconds).run()[-1]
    history = _Shrinker(failure, hurried, seconds).run()
    return _confirmed(history, program) or _slowest_case(failure, program, limit, 2 * seconds)


def _earlier_fault(failure: Failure, program: Program) -> Failure | None:
    """Prefer a wrong line that the program printed before it met a limit."""
    if failure.verdict not in ("time-limit", "memory-limit"):
        return None
    output = failure.run.output[: failure.run.output.rfind(b"\n") + 1]
    answered = failure.levels[: output.count(b"\n")]
    fault = first_fault(answered, failure.run._replace(output=output))
    if fault is None or fault.case is None:
        return None
    outcome = judge(program, answered[: fault.case + 1])
    return outcome if isinstance(outcome, Failure) else None


def _confirmed(history: list[Failure], program: Program) -> Failure | None:
    """A hang that outlasts a trial outlasts the limit too. A slow search needs its whole board."""
    uncut = min(history, key=lambda failure: len(failure.levels))
    for levels in dict.fromkeys(tuple(each.levels) for each in (history[-1], uncut)):
        if levels != tuple(history[0].levels):
            outcome = judge(program, levels)
            if isinstance(outcome, Failure) and outcome.run.limit_met:
                return outcome
    return None


def _slowest_case(failure: Failure, program: Program, slow: float, seconds: float) -> Failure:
    """Run each case alone for as long as `seconds` last, and find one that fails or is `slow`."""
    if len(failure.levels) == 1:
        return failure
    deadline, times = perf_counter() + seconds, {}
    for case, level in sorted(enumerate(failure.levels), key=lambda pair: -_placements(pair[1])):
        outcome = judge(program, [level])
        if isinstance(outcome, Failure):
            return outcome
        times[case] = outcome.seconds
        if perf_counter() > deadline:
            break
    slowest = max(times, key=times.__getitem__)
    if times[slowest] <= slow:
        return failure
    reason = f"{failure.reason}; case {slowest + 1} alone takes {times[slowest]:.2f} s"
    return failure._replace(reason=reason, slow_case=slowest)


def _placements(level: Level) -> int:
    """Return about how many positions a blind search may have to visit."""
    boxes, _, floor, _ = complexity(level)
    return floor * comb(floor, boxes)


class _OutOfTimeError(Exception):
    pass


class _Shrinker:
    def __init__(self, failure: Failure, program: Program, seconds: float) -> None:
        self._history = [failure]
        self._program = program
        self._deadline = perf_counter() + seconds
        self._passed: set[tuple[Level, ...]] = set()

    def run(self) -> list[Failure]:
        """Return each failure that was kept, the simplest last."""
        with suppress(_OutOfTimeError):
            self._drop_cases()
            while self._simplify_boards():
                self._drop_cases()
        return self._history

    @property
    def _levels(self) -> Sequence[Level]:
        return self._history[-1].levels

    def _trial(self, levels: Sequence[Level]) -> Failure | None:
        if tuple(levels) in self._passed:
            return None
        if perf_counter() >= self._deadline:
            raise _OutOfTimeError
        outcome = judge(self._program, levels)
        if isinstance(outcome, Failure) and outcome.is_like(self._history[0]):
            return outcome
        self._passed.add(tuple(levels))
        return None

    def _keep_first(self, inputs: Iterable[Sequence[Level]]) -> bool:
        failure = next(filter(None, map(self._trial, inputs)), None)
        self._history += [failure] if failure else []
        return failure is not None

    def _drop_cases(self) -> None:
        while self._keep_first(self._with_fewer_cases()):
            pass

    def _with_fewer_cases(self) -> Iterator[Sequence[Level]]:
        """Try the likeliest case alone and after its neighbour, and then leave out each chunk."""
        failure, levels = self._history[-1], self._levels
        if failure.run.limit_met and len(levels) > 1:
            yield [max(levels, key=_placements)]
        case = failure.run.output.count(b"\n") if failure.case is None else failure.case
        guesses = levels[case : case + 1], levels[max(0, case - 1) : case + 1], levels[: case + 1]
        yield from (guess for guess in guesses if 0 < len(guess) < len(levels))
        for cut in islice(chunks(range(len(levels))), 1, None):
            yield [*levels[: cut[0]], *levels[cut[-1] + 1 :]]

    def _simplify_boards(self) -> bool:
        """Cut each board for as long as the failure stays. Return whether any was cut."""
        before = len(self._history)
        if len(self._levels) == 1 and self._fails_among_others():
            while self._keep_one_of_many(reductions(self._levels[0])):
                pass
        else:
            for case in reversed(range(len(self._levels))):
                while self._keep_first(self._with_a_simpler(case)):
                    pass
        return len(self._history) > before

    def _with_a_simpler(self, case: int) -> Iterator[Sequence[Level]]:
        levels = self._levels
        if complexity(SIMPLEST) < complexity(levels[case]):
            yield [*levels[:case], SIMPLEST, *levels[case + 1 :]]
        for simpler in reductions(levels[case]):
            if levels.count(levels[case]) > 1:  # The failure may need a level to come twice.
                yield [simpler if level == levels[case] else level for level in levels]
            yield [*levels[:case], simpler, *levels[case + 1 :]]

    def _fails_among_others(self) -> bool:
        """Return whether many boards can be tried in one run, which spares the start-ups."""
        if self._history[0].run.limit_met or self._program.form != "batch":
            return False
        return self._trial([SIMPLEST, *self._levels, SIMPLEST]) is not None

    def _keep_one_of_many(self, levels: Iterator[Level]) -> bool:
        size = 1
        while group := list(islice(levels, size)):
            if self._keep_one_of(group):
                return True
            size = min(4 * size, MAX_CASES)
        return False

    def _keep_one_of(self, group: Sequence[Level]) -> bool:
        if len(group) == 1:
            return self._keep_first([group])
        failure = self._trial(group)
        if failure is None:
            return False
        if failure.case is not None and self._keep_first([[group[failure.case]]]):
            return True
        half = len(group) // 2
        return self._keep_one_of(group[:half]) or self._keep_one_of(group[half:])
