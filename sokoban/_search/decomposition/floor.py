"""A level as sets of tiles, from which smaller levels are made."""

from __future__ import annotations

from sokoban.level import BOXES, GROUNDS, PLAYERS, TARGETS, Level, trusted_level

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container

TILE_WORK = 1_000  # What Python takes to go over one.


class Floor:
    """A step is the difference between two neighbours."""

    def __init__(self, level: Level) -> None:
        self._level, self._width = level, level.width
        self.steps = -level.width, -1, level.width, 1  # By the direction of a push.
        self.tiles, self.boxes, self.targets = (
            {index for index, tile in enumerate(level.tiles) if tile in kinds}
            for kinds in (GROUNDS + BOXES + PLAYERS, BOXES, TARGETS)
        )

    def level_with(
        self,
        player: int,
        boxes: Container[int],
        targets: Container[int],
        walls: Container[int] = (),
    ) -> Level:
        """Return the same board with other pieces, and with more `walls`."""
        tiles = [*self._level.tiles]
        for tile in self.tiles:
            kind = PLAYERS if tile == player else BOXES if tile in boxes else GROUNDS
            tiles[tile] = "#" if tile in walls else kind[tile in targets]
        return trusted_level("".join(tiles), self._width)

    def has(self, tile: int, step: int) -> bool:
        """Return whether a step leads to floor, which outside the walls may end at the edge."""
        stays_in_row = 0 <= tile % self._width + step < self._width
        return tile + step in self.tiles and (abs(step) == self._width or stays_in_row)

    def spread(self, sources: set[int], may_step: Callable[[int, int], bool]) -> set[int]:
        """Return the tiles that are reached from the sources, and those."""
        found, seen = [*sources], {*sources}
        for tile in found:
            for step in self.steps:
                if tile + step not in seen and self.has(tile, step) and may_step(tile, step):
                    seen.add(tile + step)
                    found.append(tile + step)
        return seen
