"""Which searches suit a level, when each joins, and with what share of the time and memory."""

from __future__ import annotations

import sys

from sokoban._core import Search
from sokoban._limits import JUDGE_CELLS
from sokoban.level import BOXES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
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

# With many boxes, the guided search seldom wins, but it alone can prove that there is no solution.
_SHARE_BY_BOXES_SQUARED = 1 / 32
_MAX_SHARE = 8
_LARGE = 20_000  # Boxes times floor cells, which is the cost of one node of the feature search.
_WORK_BEFORE_MIRRORS = 180_000_000
_MIRROR_SHARE = 1 / 8  # Of the feature search's, unless there is a spare thread.
_FLIPS = [(True, True), (True, False), (False, True)]


class Member:
    """A search that joins once the others have done some work. The guided one has a share of 1."""

    def __init__(
        self, make: Callable[[], AnySearch], share: float, after: int = 0, memory: int = sys.maxsize
    ) -> None:
        self.make = make
        self.share = share
        self.after = after
        self.memory = memory


def portfolio(level: Level, guided: Search, live_cells: int, threads: int) -> list[Member]:
    """Return the searches for any solution, in the order in which they join."""
    tiles, width = level.tiles.encode(), level.width
    boxes = sum(map(level.tiles.count, BOXES))
    members = []
    if boxes * (len(tiles) - tiles.count(b"#")) > _LARGE:
        members.append(Member(lambda: _greedy_search(tiles, width), _MAX_SHARE))
    if boxes > _FEW_BOXES:
        return members + _for_many_boxes(level, guided, boxes, threads)
    return members + _for_few_boxes(level, guided, live_cells)


def _for_few_boxes(level: Level, guided: Search, live_cells: int) -> list[Member]:
    tiles, width = level.tiles.encode(), level.width
    first = Member(lambda: guided, 1)
    abstraction = Member(lambda: Search(tiles, width, "abstraction"), 1, _WORK_BEFORE_HELP)
    features = Member(lambda: _feature_search(tiles, width), _FEATURE_SHARE, _WORK_BEFORE_HELP)
    subproblems = Member(lambda: _subproblem_search(level), 1, _WORK_BEFORE_SUBPROBLEMS)
    members = [first, abstraction, features, subproblems]
    if live_cells > _ROOMY:
        members[:2] = abstraction, first
        abstraction.after, abstraction.share = 0, _ROOMY_ABSTRACTION_SHARE
    if len(tiles) <= JUDGE_CELLS:
        first.memory = _GUIDED_MEMORY
        features.memory = subproblems.memory = _HELPER_MEMORY
        members.append(
            Member(lambda: Search(tiles, width, "guided"), abstraction.share, _WORK_BEFORE_RETURN)
        )
    return members


def _for_many_boxes(level: Level, guided: Search, boxes: int, threads: int) -> list[Member]:
    from functools import partial

    share = min(boxes**2 * _SHARE_BY_BOXES_SQUARED, _MAX_SHARE)
    features = Member(lambda: _feature_search(level.tiles.encode(), level.width), share)
    mirrors = [
        Member(
            partial(_MirroredSearch, level, *flips),
            share if number < threads else share * _MIRROR_SHARE,
            _WORK_BEFORE_MIRRORS,
        )
        for number, flips in enumerate(_FLIPS, 1)
    ]
    return [features, Member(lambda: guided, 1), *mirrors]


def _feature_search(tiles: bytes, width: int) -> AnySearch:
    from sokoban._search.fess.search import FeatureSearch  # Most levels are spared these imports.

    return FeatureSearch(tiles, width)


def _greedy_search(tiles: bytes, width: int) -> AnySearch:
    from sokoban._search.greedy.search import GreedySearch

    return GreedySearch(tiles, width)


def _subproblem_search(level: Level) -> AnySearch:
    from sokoban._search.portfolio.subproblems import SubproblemSearch

    return SubproblemSearch(level)


class _MirroredSearch:
    """A feature search of a mirror image. It breaks ties another way, so it has other luck."""

    def __init__(self, level: Level, flips_rows: bool, flips_columns: bool) -> None:
        rows = range(level.height)[:: -1 if flips_rows else 1]
        columns = range(level.width)[:: -1 if flips_columns else 1]
        self._tile_of = [row * level.width + column for row in rows for column in columns]
        self._reverses = flips_rows, flips_columns  # Up and down are the even directions.
        tiles = "".join([level.tiles[tile] for tile in self._tile_of])
        self._search = _feature_search(tiles.encode(), level.width)

    def run(self, work: int, memory_limit: int) -> Outcome | None:
        return self._search.run(work, memory_limit)

    @property
    def nodes(self) -> int:
        return self._search.nodes

    @property
    def memory_used(self) -> int:
        return self._search.memory_used

    def pushes(self) -> list[tuple[int, int]]:
        return [
            (self._tile_of[tile], direction ^ 2 * self._reverses[direction % 2])
            for tile, direction in self._search.pushes()
        ]
