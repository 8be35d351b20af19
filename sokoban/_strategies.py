"""Which searches suit a level, besides the guided one."""

from __future__ import annotations

from sokoban._classic import FeatureSearch
from sokoban.level import BOXES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, Protocol

    from sokoban.level import Level

    # Only a complete search may say "unsolvable"; another that has nothing left has given up.
    Outcome = Literal["solved", "unsolvable", "memory-limit", "gave-up"]

    class AnySearch(Protocol):
        def run(self, work: int, memory_limit: int, /) -> Outcome | None: ...
        @property
        def nodes(self) -> int: ...
        @property
        def memory_used(self) -> int: ...
        def pushes(self) -> list[tuple[int, int]]: ...


# With few boxes, the feature search tends to win at once or else to lose by far. With many, the
# guided search seldom wins, but it alone can prove that there is no solution.
_FEW_BOXES = 5
_SHARE_WITH_FEW_BOXES = 1 / 8
_SHARE_BY_BOXES_SQUARED = 1 / 32
_MAX_SHARE = 8
_LARGE = 20_000  # Boxes times floor cells, which is the cost of one node of the feature search.
_MIRROR_SHARE = 1 / 8  # Of the feature search's.
_FLIPS = [(True, True), (True, False), (False, True)]


def other_searches(level: Level) -> list[tuple[AnySearch, float]]:
    """Return each search with its share of the turns, where the guided search's is 1."""
    tiles, boxes = level.tiles.encode(), _count_boxes(level)
    searches: list[tuple[AnySearch, float]] = []
    if boxes * (len(tiles) - tiles.count(b"#")) > _LARGE:
        from sokoban._delivery import DeliverySearch  # Small levels are spared the import.

        searches.append((DeliverySearch(tiles, level.width), _MAX_SHARE))
    return [*searches, (FeatureSearch(tiles, level.width), _feature_share(boxes))]


def mirrored_searches(level: Level, threads: int) -> list[tuple[AnySearch, float]]:
    """Return more tries for a hard level. Those that have no spare thread get few turns."""
    boxes = _count_boxes(level)
    share = _feature_share(boxes)
    return [
        (_MirroredSearch(level, *flips), share if number < threads else share * _MIRROR_SHARE)
        for number, flips in enumerate(_FLIPS if boxes > _FEW_BOXES else [], 1)
    ]


def _count_boxes(level: Level) -> int:
    return sum(map(level.tiles.count, BOXES))


def _feature_share(boxes: int) -> float:
    if boxes <= _FEW_BOXES:
        return _SHARE_WITH_FEW_BOXES
    return min(boxes**2 * _SHARE_BY_BOXES_SQUARED, _MAX_SHARE)


class _MirroredSearch:
    """A feature search of a mirror image. It breaks ties another way, so it has other luck."""

    def __init__(self, level: Level, flips_rows: bool, flips_columns: bool) -> None:
        rows = range(level.height)[:: -1 if flips_rows else 1]
        columns = range(level.width)[:: -1 if flips_columns else 1]
        self._tile_of = [row * level.width + column for row in rows for column in columns]
        self._reverses = flips_rows, flips_columns  # Up and down are the even directions.
        tiles = "".join([level.tiles[tile] for tile in self._tile_of])
        self._search = FeatureSearch(tiles.encode(), level.width)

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
