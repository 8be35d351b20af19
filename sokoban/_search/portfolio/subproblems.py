"""A proof that a level with few boxes is unsolvable, from smaller levels made of its parts.

A solution gives each box a target. Taking boxes away never bars a move, so any few of the boxes
can then reach their own targets alone. If every assignment has a few that cannot, there is no
solution. A pattern database misses this, since it lets the few go to any targets.
"""

from __future__ import annotations

from itertools import combinations, permutations

from sokoban._core import Search
from sokoban.level import BOXES, GROUNDS, PLAYERS, Level, find_player

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from sokoban._search.portfolio.members import Outcome

    Subproblem = tuple[frozenset[int], frozenset[int]]  # Boxes and targets, as tile indices.

_SET_UP_WORK = 30_000


class SubproblemSearch:
    """It gives up at the first assignment that no subproblem refutes."""

    def __init__(self, level: Level) -> None:
        self.nodes = 0
        self._level = level
        self._outcomes: dict[Subproblem, Outcome] = {}
        self._outcome: Outcome = "unsolvable"
        self._subproblems = self._undecided()
        self._current: tuple[Subproblem, Search] | None = None

    def run(self, work: int, memory_limit: int) -> Outcome | None:
        while work > 0:
            if not self._current:
                if not (subproblem := next(self._subproblems, None)):
                    return self._outcome
                self._current, work = (subproblem, self._search(*subproblem)), work - _SET_UP_WORK
            subproblem, search = self._current
            nodes, spent = search.nodes, search.work
            if outcome := search.run(max(work, 1), memory_limit):
                self._outcomes[subproblem], self._current = outcome, None
            self.nodes += search.nodes - nodes
            work -= search.work - spent
        return None

    def _undecided(self) -> Iterator[Subproblem]:
        """Yield each subproblem whose outcome is needed next, smallest first."""
        width = self._level.width
        boxes, targets = (
            sorted(row * width + column for row, column in cells)
            for cells in (self._level.boxes, self._level.targets)
        )
        for assignment in permutations(targets):
            pairs = list(zip(boxes, assignment, strict=True))
            for few in (few for size in range(1, len(pairs)) for few in combinations(pairs, size)):
                subproblem = frozenset(box for box, _ in few), frozenset(end for _, end in few)
                if subproblem not in self._outcomes:
                    yield subproblem
                if self._outcomes[subproblem] == "unsolvable":
                    break
            else:
                self._outcome = "gave-up"
                return

    def _search(self, boxes: frozenset[int], targets: frozenset[int]) -> Search:
        player = find_player(self._level.tiles)
        tiles = [*self._level.tiles]
        for index in (index for index, tile in enumerate(tiles) if tile != "#"):
            kind = PLAYERS if index == player else BOXES if index in boxes else GROUNDS
            tiles[index] = kind[index in targets]
        return Search("".join(tiles).encode(), self._level.width, "abstraction")

    @property
    def memory_used(self) -> int:
        return self._current[1].memory_used if self._current else 0

    def pushes(self) -> list[tuple[int, int]]:
        return []
