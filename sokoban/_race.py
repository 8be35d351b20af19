"""The searches for any solution of a level that the first slice of work did not settle."""

from __future__ import annotations

from sokoban._strategies import mirrored_searches, other_searches
from sokoban._turns import Turns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._core import Search
    from sokoban.level import Level
    from sokoban.result import Status

_TURNS_BEFORE_MIRRORS = 60  # Most levels need fewer, and should not pay for more tries.


class Race:
    """The guided search and the others that suit the level. The first verdict ends it."""

    lower_bound = 0  # It proves no more.

    def __init__(self, level: Level, guided: Search, threads: int) -> None:
        self._level = level
        self._threads = threads
        self._turns = Turns(threads)
        self._turns_taken = 0
        self._pushes: list[tuple[int, int]] = []
        for search, share in [*other_searches(level), (guided, 1)]:
            self._turns.add(search, share)

    def run(self, work: int, memory_limit: int) -> Status | None:
        self._turns_taken += 1
        if self._turns_taken == _TURNS_BEFORE_MIRRORS:
            for mirrored, share in mirrored_searches(self._level, self._threads):
                self._turns.add(mirrored, share)
        search, outcome = self._turns.take(work, memory_limit)
        if outcome == "solved":
            self._pushes = search.pushes()
            return outcome
        if outcome == "unsolvable":
            return outcome
        # The guided search never gives up, so with nobody left it ran out of memory.
        return None if self._turns.searches else "memory-limit"

    @property
    def nodes(self) -> int:
        return self._turns.nodes

    def pushes(self) -> list[tuple[int, int]]:
        return self._pushes
