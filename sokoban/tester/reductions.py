"""The simpler levels that are one cut away from a level."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, product
from typing import TypeVar

from sokoban._limits import Limits
from sokoban.canonical import transposed
from sokoban.generator.mutation import PIECES, moved, swapped, without_pockets
from sokoban.level import BOXES, GROUNDS, OFF_TARGET, TARGETS, Level, find_player, trusted_level
from sokoban.moves import steps
from sokoban.solver import solve_within

_Item = TypeVar("_Item")

_LIMITS = Limits(node_limit=20_000)
_STOPS_ON_THE_WAY = 8


def complexity(level: Level) -> tuple[int, int, int, int]:
    """Return its boxes, its cells, its floor and the length of an answer."""
    tiles = level.tiles
    return len(level.boxes), len(tiles), len(tiles) - tiles.count("#"), len(_solution(level) or "")


def reductions(level: Level) -> Iterator[Level]:
    """Yield levels of less `complexity` that keep the judge's guarantees, deepest cuts first."""
    seen, bound = {level}, complexity(level)
    cuts = _fewer_boxes, _fewer_lines, _less_floor, _shorter_game
    for draft in chain.from_iterable(cut(level) for cut in cuts):
        simpler = without_pockets(draft)
        if simpler and simpler not in seen:
            seen.add(simpler)
            if simpler.boxes and _solution(simpler) is not None and complexity(simpler) < bound:
                yield simpler


def chunks(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    """Yield the whole, then its halves, its quarters and so on, down to single items."""
    size = len(items)
    while size:
        yield from (items[start : start + size] for start in range(0, len(items), size))
        size = (size + 1) // 2 if size > 1 else 0


@lru_cache(maxsize=4096)
def _solution(level: Level) -> str | None:
    return solve_within(level, _LIMITS).solution


def _cells(tiles: str, wanted: str) -> list[int]:
    return [cell for cell, tile in enumerate(tiles) if tile in wanted]


def _fewer_boxes(level: Level) -> Iterator[Level]:
    """Take away a box and a target. A wall in the place of either may keep the puzzle."""
    tiles = level.tiles
    for box, target in product(_cells(tiles, BOXES), _cells(tiles, TARGETS)):
        bare = swapped(swapped(tiles, box, BOXES, GROUNDS), target, TARGETS, OFF_TARGET)
        for variant in bare, swapped(bare, target, " ", "#"), swapped(bare, box, " ", "#"):
            yield trusted_level(variant, level.width)


def _fewer_lines(level: Level) -> Iterator[Level]:
    rows = (_without_rows(level, cut) for cut in chunks(range(1, level.height - 1)))
    columns = (_without_rows(turned(level), cut) for cut in chunks(range(1, level.width - 1)))
    yield from filter(None, rows)
    yield from map(turned, filter(None, columns))


def _without_rows(level: Level, cut: Sequence[int]) -> Level | None:
    """Pieces in those rows go to the nearest cells that have room for them."""
    tiles, width = level.tiles, level.width
    gone = range(cut[0] * width, (cut[-1] + 1) * width)
    for holding, bare in PIECES:
        for cell in filter(gone.__contains__, _cells(tiles, holding)):
            places = [place for place in _cells(tiles, bare) if place not in gone]
            if not places:
                return None
            _, nearest = min((_distance(cell, place, width), place) for place in places)
            tiles = moved(tiles, cell, nearest, holding, bare)
    return trusted_level(tiles[: gone.start] + tiles[gone.stop :], width)


def _distance(first: int, second: int, width: int) -> int:
    return abs(first // width - second // width) + abs(first % width - second % width)


def turned(level: Level) -> Level:
    return trusted_level(transposed(level.tiles, level.width), level.height)


def _less_floor(level: Level) -> Iterator[Level]:
    """Wall up floor: first what an answer never steps on, and then any."""
    walk = map(steps(level.width).__getitem__, _solution(level) or "")
    trodden = set(accumulate(walk, initial=find_player(level.tiles)))
    floor = _cells(level.tiles, " ")
    for cut in chain(chunks([cell for cell in floor if cell not in trodden]), chunks(floor)):
        tiles = list(level.tiles)
        for cell in cut:
            tiles[cell] = "#"
        yield trusted_level("".join(tiles), level.width)


def _shorter_game(level: Level) -> Iterator[Level]:
    """Start later in a solution, or put the targets where the boxes are earlier in it."""
    solution = _solution(level) or ""
    for stop in range(0, len(solution), len(solution) // _STOPS_ON_THE_WAY + 1):
        yield level.apply(solution[: len(solution) - stop])
        tiles = level.tiles.translate(str.maketrans(TARGETS, OFF_TARGET))
        for cell in _cells(level.apply(solution[:stop]).tiles, BOXES):
            tiles = swapped(tiles, cell, OFF_TARGET, TARGETS)
        yield trusted_level(tiles, level.width)
