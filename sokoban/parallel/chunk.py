"""The task that a worker runs."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter

from sokoban._limits import Limits
from sokoban.level import Level
from sokoban.result import Result

Search = Callable[[Level, Limits], Result]
Outcome = tuple[list[Result], float, bool]


class StopSignal:
    """Tells running tasks to give up. A copy in another process never does."""

    was_sent = False

    def is_set(self) -> bool:
        return self.was_sent


class _StoppedError(Exception):
    """Ends a search whose result nobody wants."""


class Chunk:
    """Levels to solve in turn.

    A single level gets its whole time limit. Several get only `budget` seconds, each and in
    all, so that none keeps the others waiting.
    """

    def __init__(
        self, levels: list[Level], search: Search, limits: Limits, budget: float, stop: StopSignal
    ) -> None:
        self.levels = levels
        self.nodes = 0
        self._is_capped = len(levels) > 1 and limits.time_limit > budget
        self._limits = limits.replace(time_limit=budget) if self._is_capped else limits
        self._search = search
        self._budget = budget
        self._stop = stop

    def __call__(self) -> Outcome:
        """Return the first levels' results, the time spent, and whether the next proved slow."""
        began, spent = perf_counter(), 0.0
        results: list[Result] = []
        limits = self._limits.replace(progress=self._progress)
        for level in self.levels:
            self._progress(0)
            result = self._search(level, limits)
            before, spent = spent, perf_counter() - began
            # A search that only improves a solution has a result even when its time is up.
            if self._is_capped and (result.status == "time-limit" or spent - before > self._budget):
                return results, spent, True
            results.append(result)
            if spent > self._budget:
                break
        return results, spent, False

    def _progress(self, nodes: int) -> None:
        self.nodes = nodes
        if self._stop.is_set():
            raise _StoppedError
