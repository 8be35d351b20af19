"""Fresh solutions of a level, from feature searches with one seed after another."""

from __future__ import annotations

from math import inf
from random import Random

from sokoban._core import shortened
from sokoban._path import full_walk, list_pushes
from sokoban._search.fess.search import FeatureSearch
from sokoban.moves import cost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban.level import Level
    from sokoban.moves import Measure

_BATCH = 60_000_000  # In work. Most searches end much sooner, and the best one is kept.
_FIRST_LIMIT = 20_000_000  # For one search, whose restriction may leave no way.
_RESTRICTIONS = [
    (False, 0, 0),
    (False, 0.9, 0),
    (True, 0, 0),
    (True, 1, 3),
    (False, 0.1, 0),
    (True, 0.15, 1),
    (True, 0.05, 0),
    (True, 0.6, 2),
]
_POOR_EXCESS = 0.03  # A restriction sits out a turn for each such share that its plan is too long.
_LONGEST_WAIT = 6


class _Restriction:
    """Which pushes the searches of a batch may make, besides the promising ones.

    Args:
        follows_best: Those of the best solution.
        share_of_others: This share of all pushes, drawn at random.
        avoided: But not this many of the best solution's, which forces another plan.
    """

    def __init__(self, follows_best: bool, share_of_others: float, avoided: int) -> None:
        self.follows_best = follows_best
        self.share_of_others = share_of_others
        self.avoided = avoided
        self.search_limit = _FIRST_LIMIT
        self.due = 0.0  # In batches.


class PlanFinder:
    """The fewer pushes a search may make, the fewer it can waste, but there may be no way left.

    So several restrictions take turns, and one that fails gets longer and rarer turns.

    Args:
        promising: By tile, a mask of directions. It may gain more as time goes on.
    """

    def __init__(self, level: Level, measure: Measure, promising: bytearray) -> None:
        self.work = 0
        self._level = level
        self._measure = measure
        self._promising = promising
        self._promising_before = b""
        self._restrictions: list[_Restriction] = []
        self._least_cost = inf  # Of any plan as it was found.
        self._random = Random(0)
        self._batch: _Restriction | None = None
        self._search: FeatureSearch | None = None
        self._found: list[str] = []
        self._batch_start = self._search_start = 0
        self._nodes_of_ended = 0

    def run(self, work: int, memory_limit: int, best: str) -> str:
        """Return the best solution of a batch when that ends, or else nothing."""
        tiles, width = self._level.tiles.encode(), self._level.width
        restriction = self._batch = self._batch or self._next_restriction(best)
        if self._search is None:
            seed, allowed = self._random.getrandbits(32), self._allowed(restriction, best)
            self._search = FeatureSearch(tiles, width, seed, allowed=allowed)
            self._search_start = self.work
        outcome = self._search.run(work, memory_limit)
        self.work += work
        if outcome == "solved":
            pushes = shortened(tiles, width, self._search.pushes(), work)
            self._found.append(full_walk(self._level, pushes))
        if not outcome and self.work - self._search_start < restriction.search_limit:
            return ""
        self._nodes_of_ended, self._search = self.nodes, None
        return self._end_batch(restriction) if self.work - self._batch_start >= _BATCH else ""

    def _next_restriction(self, best: str) -> _Restriction:
        if self._promising != self._promising_before:  # What failed may now succeed.
            self._promising_before = bytes(self._promising)
            self._restrictions = [_Restriction(*kind) for kind in _RESTRICTIONS]
        usable = [kind for kind in self._restrictions if best or not kind.follows_best]
        return min(usable, key=lambda kind: kind.due)

    def _end_batch(self, restriction: _Restriction) -> str:
        found, self._found = self._found, []
        self._batch, self._batch_start = None, self.work
        if not found:
            restriction.search_limit *= 3
            restriction.due += restriction.search_limit / _BATCH
            return ""
        plan = min(found, key=lambda solution: cost(solution, self._measure))
        length = cost(plan, self._measure)[0]
        self._least_cost = min(self._least_cost, length)
        restriction.due += min(1 + (length / self._least_cost - 1) / _POOR_EXCESS, _LONGEST_WAIT)
        return plan

    def _allowed(self, restriction: _Restriction, best: str) -> bytes:
        allowed = self._promising.copy()
        count = 4 * len(allowed)
        others = self._random.sample(range(count), round(restriction.share_of_others * count))
        pushes = [divmod(push, 4) for push in others]
        of_best = list_pushes(self._level, best) if restriction.follows_best else []
        for tile, direction in pushes + of_best:
            allowed[tile] |= 1 << direction
        # The more often the best solution makes a costly push, the likelier it is to be avoided.
        costly = [push for push in of_best if not self._promising[push[0]] >> push[1] & 1]
        for tile, direction in self._random.sample(costly, min(restriction.avoided, len(costly))):
            allowed[tile] &= ~(1 << direction)
        return bytes(allowed)

    @property
    def nodes(self) -> int:
        return self._nodes_of_ended + (self._search.nodes if self._search else 0)

    @property
    def memory_used(self) -> int:
        return self._search.memory_used if self._search else 0
