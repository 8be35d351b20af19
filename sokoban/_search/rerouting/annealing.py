"""Sweeps that reroute one box after another, under random tolls."""

from __future__ import annotations

from sokoban._search.rerouting.search import Rerouting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random

    from sokoban._search.portfolio.members import Outcome
    from sokoban.level import Level
    from sokoban.moves import Measure

_TOLLS = bytes(byte // 2 for byte in range(256))  # Up to twice the cost of a push.
_PATIENCE = 5  # Sweeps for each box, since the last that gained.
_MOST_WORK = 300_000_000  # On a large level, even one sweep for each box takes much more.


class Annealing:
    """The tolls make a box take other routes that are about as short, which may free another box.

    It gives up when the solution has stopped getting shorter.

    Attributes:
        nodes: The sweeps so far.
    """

    def __init__(
        self, level: Level, pushes: list[tuple[int, int]], measure: Measure, random: Random
    ) -> None:
        self.nodes = 0
        self._level = level
        self._best = pushes
        self._for_moves = measure == "moves"
        self._random = random
        self._rerouting: Rerouting | None = None
        self._box_count = len(level.boxes)
        self._first_box = random.randrange(self._box_count)
        self._last_gain = 0

    def run(self, work: int, memory_limit: int) -> Outcome | None:
        if self._rerouting is None:
            tiles, width = self._level.tiles.encode(), self._level.width
            try:
                self._rerouting = Rerouting(tiles, width, self._best, self._for_moves, memory_limit)
            except MemoryError:
                return "memory-limit"
        rerouting = self._rerouting
        end = rerouting.work + work
        while (ending := rerouting.run(end - rerouting.work, memory_limit)) == "complete":
            self._note(rerouting.pushes())
            if self.nodes - self._last_gain >= _PATIENCE * self._box_count:
                return "gave-up"
            tolls = self._random.randbytes(len(self._level.tiles)).translate(_TOLLS)
            rerouting.start_sweep(self._first_box + self.nodes, tolls)
            self.nodes += 1
        return "gave-up" if rerouting.work >= _MOST_WORK else ending

    def _note(self, pushes: list[tuple[int, int]]) -> None:
        if len(pushes) < len(self._best):
            self._last_gain = self.nodes
        if len(pushes) <= len(self._best):
            self._best = pushes

    @property
    def memory_used(self) -> int:
        return self._rerouting.memory_used if self._rerouting else 0

    def pushes(self) -> list[tuple[int, int]]:
        """Return the latest of the solutions with the fewest pushes."""
        return self._best
