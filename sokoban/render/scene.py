"""What there is to draw, whatever it is drawn on."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from sokoban import _bits
from sokoban.level import (
    TO_GROUND,
    WITH_BOX,
    WITH_PLAYER,
    Level,
    check_level,
    find_outside,
    find_player,
)
from sokoban.moves import steps
from sokoban.replay import replay

DEFAULT_SPEED = 6.0
MIN_SPEED, MAX_SPEED = 0.1, 50.0  # Browsers slow down a GIF of more than 50 frames a second.
SECONDS_AT_START, SECONDS_AT_END = 1, 2

OUTSIDE = "~"
UNIT = 40  # The side of a sprite.

_PICTURE_PIXELS = 1280
_MIN_TILE_PIXELS = 3  # The longest board, 21,845 cells, then just fits a GIF.


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def tile_pixels(level: Level) -> int:
    """Return the side of a cell in a picture. Large boards get smaller cells."""
    return max(_MIN_TILE_PIXELS, min(UNIT, _PICTURE_PIXELS // max(level.height, level.width)))


def checked_speed(speed: float) -> float:
    if not MIN_SPEED <= speed <= MAX_SPEED:
        raise ValueError(f"speed must be from {MIN_SPEED} to {MAX_SPEED:g}, not {speed:g}")
    return speed


def checked_moves(level: Level, moves: str, speed: float) -> str:
    """Return `moves` with capitals for pushes, once they and the speed prove fit to play."""
    check_level(level)
    checked_speed(speed)
    return replay(level, moves)[1]


def visible_tiles(level: Level) -> str:
    """Return the level's tiles, with `OUTSIDE` for the floor that the player can never reach."""
    outside = find_outside(level.tiles, level.width)
    return _bits.replaced(level.tiles, outside, b" ", OUTSIDE.encode())


def changes(level: Level, moves: str) -> Iterator[dict[int, str]]:
    """Yield for each of some checked moves the new tile of each cell that it changes, in order."""
    ground = level.tiles.translate(TO_GROUND)
    step_of = steps(level.width)
    player = find_player(level.tiles)
    for move in moves:
        ahead = player + step_of[move]
        change = {player: ground[player], ahead: WITH_PLAYER[ground[ahead]]}
        if move.isupper():
            beyond = ahead + step_of[move]
            change[beyond] = WITH_BOX[ground[beyond]]
        yield change
        player = ahead
