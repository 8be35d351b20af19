"""The passes of the search near a solution, as one search that can take turns."""

from __future__ import annotations

from itertools import cycle

from sokoban._path import list_pushes, numbered_pushes
from sokoban._search.vicinity.search import VicinitySearch
from sokoban.moves import cost, count_pushes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.portfolio.members import Outcome
    from sokoban.level import Level
    from sokoban.moves import Measure

# Each pass in turn: how many boxes may stray from the solution, and whether it runs backward.
_PASSES = [(strays, backward) for strays in (2, 1, 2, 1, 3, 1, 2, 4) for backward in (False, True)]
_FIRST_PASS_NODES = 24_000  # A long solution starts narrow, so that a pass gets to its end.
_SPARE_LAYERS = 100  # Keeps a short solution from starting very wide.
_LEAST_FIRST_WIDTH = 4
_TRIAL_PASSES = 4  # These stay narrow, so that many solutions can be tried.
_WIDENING = 0.4
_GOOD_GAIN = 0.003  # A pass that saves less than this share was too narrow.


class VicinityOptimizer:
    """It gives up when a whole round of passes, as wide as they can be, has gained nothing.

    Attributes:
        cost: Of its solution when the last pass ended, the objective first.
    """

    def __init__(self, level: Level, solution: str, measure: Measure) -> None:
        self.cost = cost(solution, measure)
        self.is_on_trial = True
        self._passes = 0
        self._poor_passes = 0  # In a row.
        self._level = level
        self._given = solution
        self._measure = measure
        self._nodes_before = 0
        self._vicinity: VicinitySearch | None = None
        self._kinds_of_pass = cycle(_PASSES)
        layers = count_pushes(solution) + _SPARE_LAYERS
        self._width = _FIRST_PASS_NODES // layers + _LEAST_FIRST_WIDTH
        self._can_widen = True
        self._fruitless = 0
        self.is_between_passes = True

    def restart_from(self, solution: str) -> None:
        """Go on from another solution, with passes as wide as they have become."""
        self._nodes_before, self._vicinity = self.nodes, None
        self._given, self.cost = solution, cost(solution, self._measure)

    def run(self, work: int, memory_limit: int) -> Outcome | None:
        if self._vicinity is None:
            tiles, width = self._level.tiles.encode(), self._level.width
            pushes = [*numbered_pushes(self._level, self._given)]
            for_moves = self._measure == "moves"
            try:
                self._vicinity = VicinitySearch(tiles, width, pushes, for_moves, memory_limit)
            except MemoryError:
                return "memory-limit"
        vicinity = self._vicinity
        vicinity.limit_memory(memory_limit)
        if self.is_between_passes:
            vicinity.start_pass(self._width, *next(self._kinds_of_pass))
        ending = vicinity.run(work)
        self.is_between_passes = ending is not None
        if ending:
            self._adapt(ending, vicinity.end_pass())
        return None if self._width and self._fruitless < len(_PASSES) else "gave-up"

    def _adapt(self, ending: str, reached: tuple[int, int]) -> None:
        self._fruitless = self._fruitless + 1 if reached == self.cost else 0
        gained_little = reached[0] > self.cost[0] * (1 - _GOOD_GAIN)
        self._passes += 1
        self._poor_passes = self._poor_passes + 1 if gained_little else 0
        if ending == "memory-limit":
            self._width, self._fruitless, self._can_widen = self._width // 2, 0, False
        elif ending == "crowded" and self._can_widen and gained_little and not self.is_on_trial:
            self._width, self._fruitless = self._width + 1 + int(self._width * _WIDENING), 0
        self.cost = reached
        self.is_on_trial &= self._passes < _TRIAL_PASSES and self._poor_passes < 2

    @property
    def nodes(self) -> int:
        return self._nodes_before + (self._vicinity.nodes if self._vicinity else 0)

    @property
    def memory_used(self) -> int:
        return self._vicinity.memory_used if self._vicinity else 0

    def pushes(self) -> list[tuple[int, int]]:
        """Return the best solution so far. This cuts a pass short."""
        self.is_between_passes = True
        if self._vicinity is None:
            return list_pushes(self._level, self._given)
        self.cost = self._vicinity.end_pass()
        return self._vicinity.pushes()
