"""Which searches suit a level, when each joins, and with what share of the time and memory."""

from __future__ import annotations

import sys

from sokoban._core import Search
from sokoban._limits import JUDGE_CELLS
from sokoban.level import BOXES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal, Protocol

    from sokoban.level import Level

    # Only a complete search may say "unsolvable"; another that has nothing left has given up.
    Verdict = Literal["solved", "unsolvable", "memory-limit"]
    Outcome = Verdict | Literal["gave-up"]

    class AnySearch(Protocol):
        def run(self, work: int, memory_limit: int, /) -> Outcome | None: ...
        @property
        def nodes(self) -> int: ...
        @property
        def memory_used(self) -> int: ...
        def pushes(self) -> list[tuple[int, int]]: ...


# With few boxes, each search has levels that defeat it, so none gets much less than the others.
_FEW_BOXES = 5
_WORK_BEFORE_HELP = 6_000_000
_WORK_BEFORE_SUBPROBLEMS = 30_000_000
_FEATURE_SHARE = 1 / 2
_ROOMY = 64  # Live cells. With more, a hard level suits the abstraction search.
_ROOMY_ABSTRACTION_SHARE = 4
# On a board of the judge's size, abstraction needs little memory, so the others leave early.
# The guided one comes back when the level is all but sure to be unsolvable, which it may prove.
_GUIDED_MEMORY, _HELPER_MEMORY = 22 << 20, 6 << 20
_WORK_BEFORE_RETURN = 500_000_000

# With many boxes the guided search wins only in tight rooms, but it alone can prove a level dead.
_SHARE_BY_BOXES_SQUARED = 1 / 24
_MAX_TIGHT_SHARE, _MAX_ROOMY_SHARE = 3, 24
_WORK_BEFORE_PARTS, _WORK_BEFORE_ROOMS = 20_000_000, 40_000_000
_ROOMS_SHARE = 1 / 3  # Of that of the feature search.
_MAX_PARTS_TILES = 4_096  # Python takes some milliseconds to divide so many.
_LARGE = 20_000  # Boxes times floor cells, which is about the cost of one node of the others.
_GREEDY_SHARE = 64  # It soon gives up if it is stuck.
_GREEDY_HEAD_START = 20_000_000


class Member:
    """Searches that join once the others have done some work. The guided one has a share of 1.

    Attributes:
        make: Returns one search, or several that need one another and so leave together.
        restarts: It has other luck each time, so it may be made again when it fills its memory.
    """

    def __init__(
        self,
        make: Callable[[], Sequence[AnySearch]],
        share: float,
        after: int = 0,
        memory: int = sys.maxsize,
        restarts: bool = False,
    ) -> None:
        self.make = make
        self.share = share
        self.after = after
        self.memory = memory
        self.restarts = restarts


def portfolio(level: Level, guided: Search, live_cells: int, threads: int) -> list[Member]:
    """Return the searches for any solution, in the order in which they join."""
    tiles, width = level.tiles.encode(), level.width
    boxes = sum(map(level.tiles.count, BOXES))
    members = []
    if boxes * (len(tiles) - tiles.count(b"#")) > _LARGE:
        members.append(Member(lambda: [_greedy_search(tiles, width)], _GREEDY_SHARE))
    if boxes <= _FEW_BOXES:
        return members + _for_few_boxes(level, guided, live_cells)
    features, *others = _for_many_boxes(level, guided, boxes, live_cells, threads)
    if members:  # Its first turns overrun on a large board, which greedy search may soon solve.
        features.after = _GREEDY_HEAD_START
    return sorted([*members, features, *others], key=lambda member: member.after)


def _for_few_boxes(level: Level, guided: Search, live_cells: int) -> list[Member]:
    tiles, width = level.tiles.encode(), level.width
    first = Member(lambda: [guided], 1)
    abstraction = Member(lambda: [Search(tiles, width, "abstraction")], 1, _WORK_BEFORE_HELP)
    features = Member(lambda: _feature_team(level, 1, 0), _FEATURE_SHARE, _WORK_BEFORE_HELP)
    subproblems = Member(lambda: [_subproblem_search(level)], 1, _WORK_BEFORE_SUBPROBLEMS)
    members = [first, abstraction, features, subproblems]
    if live_cells > _ROOMY:
        members[:2] = abstraction, first
        abstraction.after, abstraction.share = 0, _ROOMY_ABSTRACTION_SHARE
    if len(tiles) <= JUDGE_CELLS:
        first.memory = _GUIDED_MEMORY
        features.memory = subproblems.memory = _HELPER_MEMORY
        again = Member(lambda: [Search(tiles, width, "guided")], abstraction.share)
        again.after = _WORK_BEFORE_RETURN
        members.append(again)
    return members


def _for_many_boxes(
    level: Level, guided: Search, boxes: int, live_cells: int, threads: int
) -> list[Member]:
    from itertools import count

    most = _MAX_ROOMY_SHARE if live_cells > _ROOMY else _MAX_TIGHT_SHARE
    share, seeds = min(boxes**2 * _SHARE_BY_BOXES_SQUARED, most), count()
    members = [
        Member(lambda: _feature_team(level, threads, next(seeds)), share, restarts=True),
        Member(lambda: [guided], 1),
    ]
    if len(level.tiles) <= _MAX_PARTS_TILES:
        members += [
            Member(lambda: [_parts_search(level, False)], share, _WORK_BEFORE_PARTS),
            Member(lambda: [_parts_search(level, True)], share * _ROOMS_SHARE, _WORK_BEFORE_ROOMS),
        ]
    return members


def _feature_team(level: Level, size: int, seed: int) -> list[AnySearch]:
    # Most levels are spared these imports.
    from sokoban._search.fess.search import FeatureSearch, Team

    team = Team(size)
    return [FeatureSearch(level.tiles.encode(), level.width, seed, team) for _ in range(size)]


def _parts_search(level: Level, by_rooms: bool) -> AnySearch:
    from sokoban._search.portfolio.parts import PartsSearch

    return PartsSearch(level, by_rooms)


def _greedy_search(tiles: bytes, width: int) -> AnySearch:
    from sokoban._search.greedy.search import GreedySearch

    return GreedySearch(tiles, width)


def _subproblem_search(level: Level) -> AnySearch:
    from sokoban._search.portfolio.subproblems import SubproblemSearch

    return SubproblemSearch(level)
