"""The searches for any solution of a level that the first slice of work did not settle."""

from __future__ import annotations

from sokoban._search.portfolio.members import portfolio
from sokoban._search.portfolio.scheduler import Scheduler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._core import Search
    from sokoban._search.portfolio.members import Verdict
    from sokoban.level import Level

_FIRST_TURN = 400_000  # Turns start short, and grow with the work done.
_GROWTH = 8


class SatisficingPortfolio(Scheduler):
    """The guided search and the others that suit the level. The first verdict ends it."""

    lower_bound = 0  # It proves no more.

    def __init__(self, level: Level, guided: Search, live_cells: int, threads: int) -> None:
        super().__init__(threads)
        self._waiting = portfolio(level, guided, live_cells, threads)
        self._pushes: list[tuple[int, int]] = []

    def run(self, work: int, memory_limit: int) -> Verdict | None:
        while self._waiting and (self._waiting[0].after <= self.work or not self.searches):
            member = self._waiting.pop(0)
            self.add(member.make(), member.share, member.memory)
        turn = min(work, _FIRST_TURN + self.work // _GROWTH)
        search, outcome = self.take(turn, memory_limit)
        if outcome == "solved":
            self._pushes = search.pushes()
            return outcome
        if outcome == "unsolvable":
            return outcome
        # A complete search never gives up, so with nobody left it ran out of memory.
        return None if self.searches or self._waiting else "memory-limit"

    def pushes(self) -> list[tuple[int, int]]:
        return self._pushes
