"""Two ways to divide a level into parts that can be solved one at a time."""

from __future__ import annotations

from sokoban.level import BOXES, GROUNDS, PLAYERS, TARGETS, Level, trusted_level

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Iterator

TILE_WORK = 1_000  # What Python takes to go over one.

Part = frozenset[int]  # Tiles, with the boxes and targets on them.


class Floor:
    """A level as sets of tiles. A step is the difference between two neighbours."""

    def __init__(self, level: Level) -> None:
        self._level, self._width = level, level.width
        self.tiles, self.boxes, self.targets, self.strays = (
            {index for index, tile in enumerate(level.tiles) if tile in kinds}
            for kinds in (GROUNDS + BOXES + PLAYERS, BOXES, TARGETS, "$")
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

    def is_door(self, tile: int) -> bool:
        return not all(self.has(tile, step) or self.has(tile, -step) for step in (1, self._width))

    def surplus(self, part: Part) -> int:
        return len(part & self.boxes) - len(part & self.targets)

    def breadth_first(
        self, sources: Iterable[int], may_step: Callable[[int, int], bool]
    ) -> Iterator[tuple[int, int]]:
        """Yield each tile that is reached from the sources, with the one before it."""
        found = [*sources]
        seen = set(found)
        for tile in found:
            for step in (-self._width, -1, self._width, 1):
                if tile + step not in seen and self.has(tile, step) and may_step(tile, step):
                    seen.add(tile + step)
                    found.append(tile + step)
                    yield tile + step, tile

    def spread(self, sources: set[int], may_step: Callable[[int, int], bool]) -> set[int]:
        return sources | {tile for tile, _ in self.breadth_first(sources, may_step)}

    def components(self, tiles: set[int], joins: Callable[[int, int], bool]) -> list[Part]:
        parts: list[Part] = []
        seen: set[int] = set()
        for tile in sorted(tiles):
            if tile not in seen:
                parts.append(frozenset(self.spread({tile}, joins)))
                seen |= parts[-1]
        return parts


def independent_parts(floor: Floor) -> list[Part]:
    """Group the tiles on the routes of a lone box from a start to a target."""

    def may_push(tile: int, step: int) -> bool:
        return floor.has(tile, -step)

    def may_pull(tile: int, step: int) -> bool:
        return floor.has(tile + step, step)

    def joins(tile: int, step: int) -> bool:
        return tile + step in live and (may_push(tile, step) or may_pull(tile, step))

    live = floor.spread(floor.boxes, may_push) & floor.spread(floor.targets, may_pull)
    return floor.components(live, joins)


def balanced_rooms(floor: Floor) -> list[Part]:
    """Cut the floor at its doors, and join rooms until each has as many boxes as targets.

    Boxes could go from one to another, but on many levels none has to.
    """
    doors = set(filter(floor.is_door, floor.tiles))
    rooms = floor.components(floor.tiles, lambda tile, step: doors.isdisjoint((tile, tile + step)))
    room_of = {tile: room for room in rooms for tile in room}
    surplus = {room: floor.surplus(room) for room in rooms}

    def way_to_spare_target(room: Part) -> set[Part]:
        before = {}
        for tile, before[tile] in floor.breadth_first(sorted(room), lambda tile, step: True):
            if surplus[room_of[tile]] < 0:
                way = {room}
                while tile in before:
                    way.add(room_of[tile])
                    tile = before[tile]
                return way
        return set()

    for box in sorted(floor.strays):
        while surplus[room_of[box]] > 0:
            way = way_to_spare_target(room_of[box])
            if not way:
                return []
            joined = Part().union(*way)
            surplus[joined] = sum(map(surplus.pop, way))
            room_of |= dict.fromkeys(joined, joined)
    return [*surplus]
