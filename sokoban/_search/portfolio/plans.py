"""Several solutions of one level, each with another plan, improved side by side.

Local search seldom leaves the plan that it is given. So the feature search finds others, each
has a short trial, and the better that a plan has done, the more turns it gets.
"""

from __future__ import annotations

from random import Random

from sokoban._path import full_walk, list_pushes
from sokoban._search.portfolio.plan import Plan
from sokoban.moves import cost, is_shorter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.portfolio.members import Outcome
    from sokoban._search.portfolio.plan_finder import PlanFinder
    from sokoban.level import Level
    from sokoban.moves import Measure

_KEPT_PLANS = 3
_PATIENCE = 20_000_000_000  # The finder's work since the last better solution.


class PlanPool:
    """It gives up when every plan has, and new ones have long been of no use.

    Attributes:
        best: The best solution at the end of any pass, in LURD.
    """

    def __init__(self, level: Level, measure: Measure, finder: PlanFinder | None) -> None:
        self.best = ""
        self._level = level
        self._measure = measure
        self._offered: list[str] = []
        self._on_trial: list[Plan] = []
        self._kept: list[Plan] = []  # The best first.
        self._finder = finder
        self._finder_ends = _PATIENCE
        self._luck = Random(0) if finder else None  # With few boxes, rerouting adds little.
        self._turn = 0
        self._nodes_of_dropped = 0

    def offer(self, solution: str) -> None:
        """Add a plan. Another thread may be running the pool."""
        self._offered.append(solution)

    def run(self, work: int, memory_limit: int) -> Outcome | None:
        while self._offered:
            self._admit(self._offered.pop())
        self._turn += 1
        spare = max(0, memory_limit - self.memory_used)
        finder = self._finder if self._finder and self._finder.work < self._finder_ends else None
        if self._kept and (self._turn % 2 == 0 or not (self._on_trial or finder)):
            # Of these turns, each plan has twice as many as the next.
            number = self._turn // 2 + 1
            rank = (number & -number).bit_length() - 1
            self._improve(self._kept[rank if rank < len(self._kept) else 0], work, spare)
        elif self._on_trial:
            self._improve(self._on_trial[-1], work, spare)
        elif finder:
            if solution := finder.run(work, finder.memory_used + spare, self.best):
                self._admit(solution)
        else:
            return "gave-up"
        return None

    def _admit(self, solution: str) -> None:
        self._note(solution)
        self._on_trial.append(Plan(self._level, solution, self._measure, self._luck))

    def _improve(self, plan: Plan, work: int, spare: int) -> None:
        outcome = plan.run(work, plan.memory_used + spare)
        if not plan.is_between_passes:
            return
        self._take_from(plan)
        if outcome:
            self._drop(plan)
        elif plan in self._on_trial and not plan.is_on_trial:
            self._on_trial.remove(plan)
            self._kept.append(plan)
        self._kept.sort(key=lambda kept: kept.cost)
        if len(self._kept) > _KEPT_PLANS:
            self._drop(self._kept[-1])

    def _drop(self, plan: Plan) -> None:
        (self._kept if plan in self._kept else self._on_trial).remove(plan)
        self._nodes_of_dropped += plan.nodes

    def _take_from(self, plan: Plan) -> None:
        """Note a plan's solution. This cuts its pass short."""
        pushes = plan.pushes()
        if pushes and plan.cost < cost(self.best, self._measure):
            self._note(full_walk(self._level, pushes))

    def _note(self, solution: str) -> None:
        if is_shorter(solution, self.best, self._measure):
            self.best = solution
            self._finder_ends = _PATIENCE + (self._finder.work if self._finder else 0)

    def end_passes(self) -> None:
        """Bring `best` up to date with the passes that are under way."""
        for plan in self._on_trial + self._kept:
            self._take_from(plan)

    @property
    def _searches(self) -> list[Plan | PlanFinder]:
        return [*self._on_trial, *self._kept, *filter(None, [self._finder])]

    @property
    def nodes(self) -> int:
        return self._nodes_of_dropped + sum(search.nodes for search in self._searches)

    @property
    def memory_used(self) -> int:
        return sum(search.memory_used for search in self._searches)

    def pushes(self) -> list[tuple[int, int]]:
        return list_pushes(self._level, self.best)
