"""An optimal search, with helpers that close in on the optimum from both sides."""

from __future__ import annotations

from sokoban._core import Search
from sokoban._path import full_walk, list_pushes
from sokoban._search.portfolio.plan_finder import PlanFinder
from sokoban._search.portfolio.plans import PlanPool
from sokoban._search.portfolio.satisficing import SatisficingPortfolio
from sokoban._search.portfolio.scheduler import Scheduler
from sokoban._search.relaxed.bound import RelaxedBound
from sokoban.moves import cost, count_pushes, is_shorter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.portfolio.members import AnySearch
    from sokoban.level import Level
    from sokoban.moves import Measure
    from sokoban.result import Objective, Status

# Shares of the turns, where the optimal search has 1. With more than a few boxes it is a long shot.
_FEW_BOXES = 6
_RELAXED_SHARE = {"few": 1, "many": 4}
_FINDER_SHARE = {"few": 0.5, "many": 2}
_POOL_SHARE = {"few": 0.1, "many": 4}
_IMPROVING_POOL_SHARE = {"few": 1, "many": 16}
# No other search can prove the fewest moves, so it gets more turns for as long as it has a chance.
_MOVES_PROVER_SHARE = {"few": 1, "many": 16}
_MOST_BOXES_FOR_MOVES = 20


class OptimalPortfolio(Scheduler):
    """Other searches find solutions, a pool improves them, and relaxed games bound the pushes.

    Args:
        is_timed: A clock will end it, so a proof that fills its memory goes on by deepening.
        given: A solution to improve. With one, or a clock, it goes on while any search can, even
            when none that is left can raise the bound.

    Attributes:
        lower_bound: No solution costs less, in the objective's first measure.
    """

    def __init__(
        self,
        level: Level,
        prover: Search,
        objective: Objective,
        threads: int,
        is_timed: bool = False,
        given: str = "",
    ) -> None:
        super().__init__(threads)
        boxes = "few" if len(level.boxes) <= _FEW_BOXES else "many"
        self.lower_bound = prover.lower_bound
        self._level = level
        self._objective = objective
        self._measure: Measure = "moves" if objective.startswith("moves") else "pushes"
        self._best = ""
        self._last_noted: list[tuple[int, int]] = []
        self._prover: Search | None = prover  # Until it drops out, which frees its memory.
        bound = RelaxedBound(level)
        plan_finder = PlanFinder(level, self._measure, bound.promising) if boxes == "many" else None
        self._plans = PlanPool(level, self._measure, plan_finder)
        self._pool_share = (_IMPROVING_POOL_SHARE if given else _POOL_SHARE)[boxes]
        has_a_chance = len(level.boxes) <= _MOST_BOXES_FOR_MOVES
        proves_moves = self._measure == "moves" and has_a_chance and not given
        self._prover_share = _MOVES_PROVER_SHARE[boxes] if proves_moves else 1
        self._is_long_shot = boxes == "many" and not proves_moves
        self._is_timed = is_timed
        self._is_deepening = False
        self._persists = is_timed or bool(given)
        self._turns_left = 0
        if self._measure == "pushes" or boxes == "many":
            self.add(bound, _RELAXED_SHARE[boxes])
        self.add(prover, self._prover_share)
        if given:
            self._keep(given)
        self._note(prover)
        if not self._best:
            guided = Search(level.tiles.encode(), level.width, "guided")
            finder = SatisficingPortfolio(level, guided, prover.live_cells, 1)
            self.add(finder, _FINDER_SHARE[boxes])
            if plan_finder:
                self.add(self._plans, self._pool_share)

    def run(self, work: int, memory_limit: int) -> Status | None:
        search, outcome = self.take(work, memory_limit)
        if outcome == "unsolvable":
            return outcome
        if self._prover is search:
            self._hear_from(self._prover)
            if outcome == "solved":
                return outcome
            if outcome and self._prover is search:
                self._follow_full_prover(memory_limit - self.memory_used)
        elif isinstance(search, RelaxedBound):
            self.lower_bound = max(self.lower_bound, search.lower_bound)
        if outcome == "solved":
            self._note(search)
        is_over = self._count_turn()
        self._hear_from_pool(is_over)
        if self._meets_the_bound():
            self.lower_bound = count_pushes(self._best)
            return "solved"
        return "memory-limit" if is_over else None

    def _follow_full_prover(self, spare: int) -> None:
        self._prover = None
        if self._is_timed and not self._is_deepening and spare > 0:
            self._start_prover(bound=spare - spare // 4)  # The rest is for the other searches.

    def _start_prover(self, bound: int = 0) -> None:
        if self._prover:
            self.remove(self._prover)
        tiles, width = self._level.tiles.encode(), self._level.width
        self._prover = Search(tiles, width, self._objective, bound=bound)
        self._is_deepening = bound > 0
        self._hear_from(self._prover)
        self.add(self._prover, self._prover_share)

    @property
    def lacks_memory(self) -> bool:
        """Whether only deepening is left, which is far slower than a proof that has room."""
        return self._is_deepening and self.searches == [self._prover]

    def _hear_from(self, prover: Search) -> None:
        """Take the prover's solution and bound, and give it the best solution to beat."""
        self._note(prover)
        self.lower_bound = max(self.lower_bound, prover.lower_bound)
        if self._best:
            prover.must_beat(count_pushes(self._best), len(self._best))

    def _hear_from_pool(self, is_last_time: bool) -> None:
        if is_last_time and not self.is_running(self._plans):
            self._plans.end_passes()
        best, before = self._plans.best, self._best
        if not is_shorter(best, before, self._measure):
            return
        self._take_best(best)
        # A long shot has little to lose, and the nodes that it has queued may now all be too dear.
        if self._is_long_shot and cost(best, self._measure)[0] < cost(before, self._measure)[0]:
            self._start_prover()

    def _raises_the_bound(self, search: AnySearch) -> bool:
        return search is self._prover or isinstance(search, RelaxedBound)

    def _count_turn(self) -> bool:
        """Return whether it was the last. Once the bound is stuck, as many again are left."""
        searches = self.searches
        goes_on = self._persists or any(map(self._raises_the_bound, searches))
        self._turns_left += 1 if goes_on else -1
        return not searches or self._turns_left <= 0

    def _meets_the_bound(self) -> bool:
        """All counts of pushes have one parity, so a solution within 1 of the bound is the best."""
        return self._objective == "pushes" and 0 < count_pushes(self._best) <= self.lower_bound + 1

    def _note(self, source: AnySearch) -> None:
        """Take the solution of a search that is not running, if it has a new one."""
        pushes = source.pushes()
        if pushes and pushes != self._last_noted:
            self._last_noted = pushes
            self._keep(full_walk(self._level, pushes))

    def _take_best(self, solution: str) -> None:
        self._best = solution
        for search in self.searches:
            if isinstance(search, SatisficingPortfolio):  # It looks only for a first one.
                self.remove(search)
        if self._prover is None or self._is_deepening:
            self._start_prover()  # With less to beat it keeps fewer nodes, which may now fit.

    def _keep(self, solution: str) -> None:
        """Keep a better solution, and give it to the pool."""
        if not is_shorter(solution, self._best, self._measure):
            return
        self._take_best(solution)
        self._plans.offer(solution)
        if self._plans not in self.searches:
            self.add(self._plans, self._pool_share)

    def pushes(self) -> list[tuple[int, int]]:
        """Return the best solution so far, or nothing."""
        self._hear_from_pool(is_last_time=True)
        return list_pushes(self._level, self._best)
