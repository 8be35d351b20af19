"""One solution, which rerouting and the vicinity search improve in turn."""

from __future__ import annotations

from sokoban._core import shortened
from sokoban._path import full_walk
from sokoban._search.rerouting.annealing import Annealing
from sokoban._search.vicinity.optimizer import VicinityOptimizer
from sokoban.moves import cost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random

    from sokoban._search.portfolio.members import Outcome
    from sokoban.level import Level
    from sokoban.moves import Measure

_MOST_FRUITLESS = 12  # Annealings in a row. After that the passes can settle the second measure.


class Plan:
    """Even an annealing that gains nothing gives the next pass another solution to set out from.

    Args:
        random: Without one, nothing is rerouted.
    """

    def __init__(
        self, level: Level, solution: str, measure: Measure, random: Random | None
    ) -> None:
        self.is_between_passes = True
        self._level = level
        self._measure = measure
        self._random = random
        self._passes = VicinityOptimizer(level, solution, measure)
        self._annealing: Annealing | None = None
        self._is_annealed = False
        self._sweeps_of_ended = 0
        self._least = self.cost[0]
        self._fruitless = 0
        self._start_annealing()

    def run(self, work: int, memory_limit: int) -> Outcome | None:
        if self._annealing:
            outcome = self._annealing.run(work, memory_limit - self._passes.memory_used)
            self.is_between_passes = outcome is not None
            if outcome:
                self._take_from(self._annealing, work)
                self._sweeps_of_ended += self._annealing.nodes
                self._annealing = None
                self._is_annealed = True
            return None
        outcome = self._passes.run(work, memory_limit)
        self.is_between_passes = self._passes.is_between_passes
        if self.is_between_passes and not outcome:
            self._start_annealing()
        return outcome

    def _start_annealing(self) -> None:
        self._fruitless = 0 if self.cost[0] < self._least else self._fruitless + 1
        self._least = self.cost[0]
        if self._random and self._fruitless <= _MOST_FRUITLESS:
            pushes = self._passes.pushes()
            self._annealing = Annealing(self._level, pushes, self._measure, self._random)

    def _take_from(self, annealing: Annealing, work: int) -> None:
        tiles, width = self._level.tiles.encode(), self._level.width
        solution = full_walk(self._level, shortened(tiles, width, annealing.pushes(), work))
        if cost(solution, self._measure)[0] <= self.cost[0]:
            self._passes.restart_from(solution)

    @property
    def cost(self) -> tuple[int, int]:
        return self._passes.cost

    @property
    def is_on_trial(self) -> bool:
        if self._random and self._measure == "pushes":
            return not self._is_annealed
        return self._passes.is_on_trial

    @property
    def nodes(self) -> int:
        sweeps = self._sweeps_of_ended + (self._annealing.nodes if self._annealing else 0)
        return self._passes.nodes + sweeps

    @property
    def memory_used(self) -> int:
        return self._passes.memory_used + (self._annealing.memory_used if self._annealing else 0)

    def pushes(self) -> list[tuple[int, int]]:
        """Return the best solution so far. This cuts a pass short."""
        if self._annealing and self._annealing.nodes:
            self._take_from(self._annealing, 0)
        return self._passes.pushes()
