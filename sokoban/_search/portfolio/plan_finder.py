"""Fresh solutions of a level, from feature searches with one seed after another."""

from __future__ import annotations

from random import Random

from sokoban._core import shortened
from sokoban._path import full_walk, list_pushes
from sokoban._search.fess.search import FeatureSearch
from sokoban.moves import cost, is_shorter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban.level import Level
    from sokoban.moves import Measure

_BATCH = 150_000_000  # In work. Most searches end much sooner, and the best one is kept.
_FIRST_LIMIT = 20_000_000  # For one search, whose restriction may leave no way.
_RESTRICTIONS = [
    (False, 0, 0),
    (False, 0.9, 0),
    (True, 0, 0),
    (True, 1, 3),
    (False, 0.1, 0),
    (True, 0.15, 1),
    (True, 0.7, 2),
]


class _Restriction:
    """Which pushes a search may make, besides the promising ones.

    Args:
        follows_best: Those of the best solution.
        share_of_others: This share of all pushes, drawn at random.
        avoided: But not this many of the best solution's, which forces another plan.
    """

    def __init__(self, follows_best: bool, share_of_others: float, avoided: int) -> None:
        self.follows_best = follows_best
        self.share_of_others = share_of_others
        self.avoided = avoided
        self.search_limit: float = _FIRST_LIMIT
        self.due = 0

    def charge(self, work: int, has_solved: bool) -> None:
        """The limit settles where about half of the searches succeed."""
        self.due += work if has_solved else 2 * work
        self.search_limit = max(_FIRST_LIMIT, self.search_limit * (0.7 if has_solved else 1.5))


class PlanFinder:
    """The fewer pushes a search may make, the fewer it can waste, but there may be no way left.

    So several restrictions share the work, and one that fails gets longer and rarer turns.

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
        self._random = Random(0)
        self._running: tuple[_Restriction, FeatureSearch] | None = None
        self._search_start = self._batch_start = 0
        self._best_of_batch = ""
        self._lengths_given: set[int] = set()  # Another plan as long is most likely the same one.
        self._nodes_of_ended = 0

    def run(self, work: int, memory_limit: int, best: str) -> str:
        """Return a plan that beats the `best` solution, or the best of a batch, or else nothing."""
        restriction, search = self._running = self._running or self._start_search(best)
        outcome = search.run(work, memory_limit)
        # A search that does not fit counts in full, so that the pool soon loses patience.
        self.work += int(restriction.search_limit) if outcome == "memory-limit" else work
        spent = self.work - self._search_start
        if not outcome and spent < restriction.search_limit:
            return ""
        self._nodes_of_ended, self._running = self.nodes, None
        restriction.charge(spent, outcome == "solved")
        if outcome == "solved":
            pushes = shortened(self._level.tiles.encode(), self._level.width, search.pushes(), work)
            self._add_to_batch(full_walk(self._level, pushes))
        is_over = self.work - self._batch_start >= _BATCH
        if is_over or is_shorter(self._best_of_batch, best, self._measure):
            return self._end_batch()
        return ""

    def _start_search(self, best: str) -> tuple[_Restriction, FeatureSearch]:
        if self._promising != self._promising_before:  # What failed may now succeed.
            self._promising_before = bytes(self._promising)
            self._restrictions = [_Restriction(*kind) for kind in _RESTRICTIONS]
        usable = [kind for kind in self._restrictions if best or not kind.follows_best]
        restriction = min(usable, key=lambda kind: kind.due)
        self._search_start = self.work
        seed, allowed = self._random.getrandbits(32), self._allowed(restriction, best)
        tiles, width = self._level.tiles.encode(), self._level.width
        return restriction, FeatureSearch(tiles, width, seed, allowed=allowed)

    def _add_to_batch(self, plan: str) -> None:
        is_new = cost(plan, self._measure)[0] not in self._lengths_given
        if is_new and is_shorter(plan, self._best_of_batch, self._measure):
            self._best_of_batch = plan

    def _end_batch(self) -> str:
        plan, self._best_of_batch, self._batch_start = self._best_of_batch, "", self.work
        if plan:
            self._lengths_given.add(cost(plan, self._measure)[0])
        else:
            self._lengths_given.clear()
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
        return self._nodes_of_ended + (self._running[1].nodes if self._running else 0)

    @property
    def memory_used(self) -> int:
        return self._running[1].memory_used if self._running else 0
