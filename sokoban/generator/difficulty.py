"""How hard a level is, by its board and its optimum alone, so that no choice of solution counts."""

from __future__ import annotations

from functools import lru_cache
from math import prod

from sokoban import _bits
from sokoban.generator.reverse_play.levels import manhattan_matching
from sokoban.level import Level, find_boxes, find_player, find_room

_SCALE, _POWERS = 9.4, (1, -1.01, -0.35)  # As benchmarks/difficulty.py fits them.


@lru_cache(maxsize=1)  # Several measures ask in turn, and thousands of boxes take a second.
def direct_pushes(level: Level) -> int:
    return manhattan_matching(level.tiles.encode(), level.width)


def count_detours(level: Level, pushes: int) -> int:
    """Each push away from a box's target takes another to undo, so the excess is even."""
    return (pushes - direct_pushes(level)) // 2


def difficulty_of(level: Level, moves: int) -> int:
    """Rate a level whose fewest moves are these. More moves never give less."""
    return round(_SCALE * prod(map(pow, factors(level, moves), _POWERS)))


def factors(level: Level, moves: int) -> tuple[float, float, float]:
    """Return 1 more than each of the extra moves, the space for a box and the player's reach."""
    tiles, width = level.tiles, level.width
    room, boxes = find_room(level), find_boxes(level)
    extra_moves = moves - direct_pushes(level)
    pairs, free = room & room >> 1, room & ~boxes
    space = (pairs & pairs >> width).bit_count() / max(1, (room & boxes).bit_count())
    reach = _bits.flood(1 << find_player(tiles), free, width).bit_count() / free.bit_count()
    return 1 + extra_moves, 1 + space, 1 + reach
