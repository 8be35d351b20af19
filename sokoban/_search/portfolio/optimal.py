"""An optimal search, with helpers that close in on the optimum from both sides."""

from __future__ import annotations

from sokoban._core import Search
from sokoban._path import full_walk, list_pushes
from sokoban._search.portfolio.satisficing import SatisficingPortfolio
from sokoban._search.portfolio.scheduler import Scheduler
from sokoban._search.relaxed.search import RelaxedSearch
from sokoban._search.vicinity.optimizer import VicinityOptimizer
from sokoban.moves import cost, count_pushes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.portfolio.members import AnySearch
    from sokoban.level import Level
    from sokoban.moves import Measure
    from sokoban.result import Objective, Status

# Shares of the turns, where the optimal search has 1.
_RELAXED_SHARE = 1
_FINDER_SHARE = 0.5
_OPTIMIZER_SHARE = 0.5


class OptimalPortfolio(Scheduler):
    """Other searches find a solution, an optimizer improves it, and a relaxed search bounds it.

    Attributes:
        lower_bound: No solution costs less, in the objective's first measure.
    """

    def __init__(
        self,
        level: Level,
        prover: Search,
        objective: Objective,
        threads: int,
        *,
        given: str = "",
        optimizer_share: float = _OPTIMIZER_SHARE,
    ) -> None:
        self.lower_bound = prover.lower_bound
        self._level = level
        self._objective = objective
        self._measure: Measure = "moves" if objective.startswith("moves") else "pushes"
        self._best = ""
        self._last_noted: list[tuple[int, int]] = []
        self._prover: Search | None = prover  # Until it drops out, which frees its memory.
        self._optimizer_share = optimizer_share
        self._is_improving = bool(given)
        self._turns_left = 0
        super().__init__(threads)
        self.add(RelaxedSearch(level.tiles.encode(), level.width), _RELAXED_SHARE)
        self.add(prover, 1)
        if given:
            self._keep(given, prover)
        self._note(prover)
        if not self._best:
            guided = Search(level.tiles.encode(), level.width, "guided")
            self.add(SatisficingPortfolio(level, guided, prover.live_cells, 1), _FINDER_SHARE)

    def run(self, work: int, memory_limit: int) -> Status | None:
        search, outcome = self.take(work, memory_limit)
        if outcome == "unsolvable":
            return outcome
        if self._prover is search:
            self._hear_from(self._prover)
            if outcome == "solved":
                return outcome
            if outcome:
                self._prover = None
        elif isinstance(search, RelaxedSearch):
            self.lower_bound = max(self.lower_bound, search.lower_bound)
        has_ended_a_pass = isinstance(search, VicinityOptimizer) and search.is_between_passes
        if outcome == "solved" or has_ended_a_pass:
            self._note(search)
        is_over = self._count_turn()
        if is_over:
            self._end_pass()
        if self._meets_the_bound():
            self.lower_bound = count_pushes(self._best)
            return "solved"
        return "memory-limit" if is_over else None

    def _hear_from(self, prover: Search) -> None:
        """Take the prover's solution and bound, and give it the best solution to beat."""
        self._note(prover)
        self.lower_bound = max(self.lower_bound, prover.lower_bound)
        if self._best:
            prover.must_beat(count_pushes(self._best), len(self._best))

    def _raises_the_bound(self, search: AnySearch) -> bool:
        return search is self._prover or isinstance(search, RelaxedSearch)

    def _count_turn(self) -> bool:
        """Return whether it was the last. Once the bound is stuck, as many again are left."""
        searches = self.searches
        goes_on = self._is_improving or any(map(self._raises_the_bound, searches))
        self._turns_left += 1 if goes_on else -1
        return not searches or self._turns_left <= 0

    def _end_pass(self) -> None:
        """Take the gains of the optimizer's unfinished pass."""
        for search in self.searches:
            if isinstance(search, VicinityOptimizer) and not self.is_running(search):
                self._note(search)

    def _meets_the_bound(self) -> bool:
        """All counts of pushes have one parity, so a solution within 1 of the bound is the best."""
        return self._objective == "pushes" and 0 < count_pushes(self._best) <= self.lower_bound + 1

    def _note(self, source: AnySearch) -> None:
        """Take the solution of a search that is not running, if it has a new one."""
        pushes = source.pushes()
        if pushes and pushes != self._last_noted:
            self._last_noted = pushes
            self._keep(full_walk(self._level, pushes), source)

    def _keep(self, solution: str, source: AnySearch) -> None:
        """Keep a better solution. Unless the optimizer found it, a new optimizer takes over."""
        if self._best and cost(solution, self._measure) >= cost(self._best, self._measure):
            return
        self._best = solution
        if not isinstance(source, VicinityOptimizer):
            for search in self.searches:
                if not self._raises_the_bound(search):
                    self.remove(search)
            optimizer = VicinityOptimizer(self._level, solution, self._measure == "moves")
            self.add(optimizer, self._optimizer_share)

    def pushes(self) -> list[tuple[int, int]]:
        """Return the best solution so far, or nothing."""
        self._end_pass()
        return list_pushes(self._level, self._best)
