"""How hard a level is for the searches that it is bred against."""

from __future__ import annotations

from math import lgamma, log
from time import perf_counter
from typing import Literal, NamedTuple

from sokoban._core import PushSearch
from sokoban._limits import SLICE, Limits
from sokoban._search.config import CONFIG
from sokoban.level import Level
from sokoban.result import Result

Opponent = Literal["plain", "auto"]
OPPONENTS: tuple[Opponent, ...] = ("plain", "auto")


class Hardness(NamedTuple):
    """For each search, the logarithm of its nodes, up to a constant, and the nodes `spent` here."""

    scores: tuple[float, ...]
    spent: int

    def is_as_hard(self, other: Hardness, start: Hardness) -> bool:
        """One search may lose what another gains, but none may fall below the `start`."""
        pairs = zip(self.scores, start.scores, strict=True)
        return all(now >= then for now, then in pairs) and sum(self.scores) >= sum(other.scores)


def hardness_of(level: Level, solved: Result, against: Opponent, limits: Limits) -> Hardness:
    """Measure a level that `solve` has `solved`. The plain searches are greedy and BFS.

    BFS is too slow to run on every mutant. Its nodes go with the geometric mean of two bounds: the
    placements of the boxes on live cells, and those within a solution's pushes of the start.
    """
    if against == "auto":
        return Hardness((log(1 + solved.nodes),), 0)
    greedy = PushSearch(level, CONFIG, "abstraction")  # Its first round is greedy.
    if not limits.start(greedy, len(level.tiles), SLICE):
        limits.finish(greedy, perf_counter())
    boxes = len(level.boxes)
    live = max(greedy.live_cells, boxes)
    placements = lgamma(live + 1) - lgamma(live - boxes + 1)
    within_reach = boxes * log(1 + (solved.pushes or 0))
    return Hardness((log(1 + greedy.nodes), (placements + within_reach) / 2), greedy.nodes)
