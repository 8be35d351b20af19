"""A search of one part of a level at a time.

One mistake anywhere spoils a search of the whole. So each part is solved alone, with the boxes of
the others as walls, and must leave the player a way to those that are left. Some levels need a
part to be visited twice, so a failure here proves nothing.
"""

from __future__ import annotations

from sokoban._search.fess.search import FeatureSearch
from sokoban._search.portfolio.division import Floor, Part, balanced_rooms, independent_parts
from sokoban._search.portfolio.scheduler import Scheduler
from sokoban.level import BOXES, GROUNDS, PLAYERS, Level, find_player

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.portfolio.members import AnySearch, Outcome

_MAX_BOXES_IN_A_ROOM = 0.75  # Of all. With more, a room is hardly easier than the level.


class PartsSearch(Scheduler):
    """The parts that could be next take turns, and the first to be solved is played.

    Args:
        by_rooms: The parts are rooms, and not those between which no box can go.
    """

    def __init__(self, level: Level, by_rooms: bool = False) -> None:
        super().__init__(1)
        self._level = level
        self._floor = Floor(level)
        self._player = find_player(level.tiles)
        self._pushes: list[tuple[int, int]] = []
        self._part_of: dict[AnySearch, Part] = {}
        self._solved: set[int] = set()  # The tiles of the parts that have been played.
        self._left = _rooms_to_solve(self._floor) if by_rooms else _parts_to_solve(self._floor)
        self._untried = [*self._left]

    def run(self, work: int, memory_limit: int) -> Outcome | None:
        if self._untried:  # One a turn, since there may be hundreds.
            self._try(self._untried.pop(0))
        if not self.searches:
            return None if self._untried else "gave-up"
        search, outcome = self.take(work, memory_limit)
        if not outcome:
            return None
        part = self._part_of.pop(search)
        if outcome == "solved":
            self._play(part, search.pushes())
        return None if self._left else "solved"

    def _play(self, part: Part, pushes: list[tuple[int, int]]) -> None:
        self._pushes += pushes
        self._player = pushes[-1][0]
        self._solved |= part
        self._left = [other for other in self._left if not other <= part]
        for search in self.searches:
            self.remove(search)
        self._part_of, self._untried = {}, [*self._left]
        if len(self._left) > 1:  # Those that are left may depend on one another.
            self._untried.append(Part().union(*self._left))

    def _try(self, part: Part) -> None:
        waiting = (self._floor.boxes & set().union(*self._left)) - part
        endings = self._endings(part, waiting)
        if endings is None or endings:
            search = FeatureSearch(self._tiles(part), self._level.width, endings=endings)
            self._part_of[search] = part
            self.add(search, 1)

    def _endings(self, part: Part, waiting: set[int]) -> set[int] | None:
        """Return the tiles from which every waiting box might be reached once a part is solved."""
        if not waiting:
            return None
        free = self._floor.tiles - (self._floor.targets & (self._solved | part))
        reached = self._floor.spread({min(waiting)}, lambda tile, step: tile + step in free)
        return reached if waiting <= reached else set()

    def _tiles(self, part: Part) -> bytes:
        """Boxes that start on targets and belong to no part that needs work are left as boxes."""
        tiles = [*self._level.tiles]
        others = self._solved.union(*self._left) - part
        for tile in self._floor.tiles:
            boxes = self._floor.targets if tile in self._solved else self._floor.boxes
            kind = PLAYERS if tile == self._player else BOXES if tile in boxes else GROUNDS
            if tile in others:
                tiles[tile] = "#" if kind == BOXES else kind[False]
            else:
                tiles[tile] = kind[tile in self._floor.targets]
        return "".join(tiles).encode()

    def pushes(self) -> list[tuple[int, int]]:
        return [] if self._left else self._pushes


def _needing_work(floor: Floor, parts: list[Part]) -> list[Part]:
    """Return none unless they truly divide the work."""
    parts = [part for part in parts if part & floor.strays]
    return parts if len(parts) > 1 and floor.strays <= set().union(*parts) else []


def _parts_to_solve(floor: Floor) -> list[Part]:
    return _needing_work(floor, independent_parts(floor))


def _rooms_to_solve(floor: Floor) -> list[Part]:
    rooms = _needing_work(floor, balanced_rooms(floor))
    most = _MAX_BOXES_IN_A_ROOM * len(floor.boxes)
    return [] if any(len(room & floor.boxes) > most for room in rooms) else rooms
