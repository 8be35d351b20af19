"""Small random changes to a level, by which it can be made longer or harder."""

from __future__ import annotations

from sokoban.generator.rng import RandomGenerator
from sokoban.level import (
    BOXES,
    GROUNDS,
    OFF_TARGET,
    PLAYERS,
    TARGETS,
    Level,
    find_room,
    trusted_level,
)

_MOST_CHANGES = 5

# For a box, a target and the player: the tiles that hold one, and the same tiles without it.
PIECES = ((BOXES, GROUNDS), (TARGETS, OFF_TARGET), (PLAYERS, GROUNDS))


class Mutator:
    def __init__(self, seed: int, number: int) -> None:
        rng = RandomGenerator(seed, number)
        self._below, self._choice = rng.below, rng.choice

    def mutant(self, level: Level) -> Level | None:
        """Return a level a few changes away, which may have no solution, or None if it is unfit."""
        tiles = level.tiles
        for _ in range(1 + self._below(_MOST_CHANGES)):
            if self._below(2):
                tiles = swapped(tiles, self._inner_tile(tiles, level.width), "# ", " #")
            else:
                tiles = self._move_piece(tiles, level.width, *self._choice(PIECES))
        if tiles == level.tiles or "$" not in tiles:
            return None
        return without_pockets(trusted_level(tiles, level.width))

    def restart(self, level: Level) -> Level | None:
        """Move only the player, which changes the fewest moves by a few and mostly nothing else."""
        tiles = self._move_piece(level.tiles, level.width, PLAYERS, GROUNDS)
        return None if tiles == level.tiles else trusted_level(tiles, level.width)

    def _move_piece(self, tiles: str, width: int, holding: str, bare: str) -> str:
        start = self._choice([index for index, tile in enumerate(tiles) if tile in holding])
        if self._below(2):
            end = self._inner_tile(tiles, width)
        else:
            end = start + self._choice((-width, -1, width, 1))
        return moved(tiles, start, end, holding, bare)

    def _inner_tile(self, tiles: str, width: int) -> int:
        return (1 + self._below(len(tiles) // width - 2)) * width + 1 + self._below(width - 2)


def moved(tiles: str, start: int, end: int, holding: str, bare: str) -> str:
    """Move one of the `PIECES`, if there is room for it at the `end`."""
    if tiles[end] not in bare:
        return tiles
    return swapped(swapped(tiles, start, holding, bare), end, bare, holding)


def with_tile(level: Level, index: int, tile: str) -> Level:
    return trusted_level(level.tiles[:index] + tile + level.tiles[index + 1 :], level.width)


def swapped(tiles: str, index: int, old: str, new: str) -> str:
    return tiles[:index] + tiles[index].translate(str.maketrans(old, new)) + tiles[index + 1 :]


def without_pockets(level: Level) -> Level | None:
    """Wall up the floor that is cut off from the player. Return None if a piece is there."""
    tiles, room = level.tiles, find_room(level)
    if room.bit_count() + tiles.count("#") == len(tiles):
        return level
    kept = "".join([tile if room >> index & 1 else "#" for index, tile in enumerate(tiles)])
    has_all = kept.replace(" ", "#") == tiles.replace(" ", "#")
    return trusted_level(kept, level.width) if has_all else None
