"""The relaxed games of a level, as one search for a lower bound on its pushes."""

from __future__ import annotations

from sokoban import _bits
from sokoban._search.portfolio.scheduler import Scheduler
from sokoban._search.relaxed.search import RelaxedSearch
from sokoban.level import FLOOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from sokoban._search.portfolio.members import Outcome
    from sokoban.level import Level

    Zone = int  # The tiles whose reduced costs the backward game charges, as in `_bits`.

_NOWHERE: Zone = 0
_RADII = (0, 1, 2, 3, 5, 8)


class RelaxedBound(Scheduler):
    """Each game gives a bound, and the forward and backward games of one zone add up.

    First each direction charges everything. Then zones are tried that give one game the tiles
    round the pushes that it paid for, and the other game the rest.

    Attributes:
        lower_bound: No solution has fewer pushes.
        promising: By tile, a mask of the directions of the pushes that a best solution is likely
            to make: those of no reduced cost, and those that a game has paid for.
    """

    def __init__(self, level: Level) -> None:
        super().__init__(threads=1)
        self.lower_bound = 0
        self.promising = bytearray(len(level.tiles))
        self._level = level
        self._floor = _bits.cells(level.tiles, FLOOR)
        self._games: dict[object, tuple[bool, Zone]] = {}
        self._excess: dict[tuple[bool, Zone], int] = {}
        self._best_excess = 0
        self._zones: list[Zone] = []
        self._pushes: list[tuple[int, int]] = []
        self._play(False, _NOWHERE)
        self._play(True, self._floor)

    def _play(self, backward: bool, zone: Zone) -> None:
        game = RelaxedSearch(self._level.tiles.encode(), self._level.width, backward, zone)
        self._games[game] = backward, zone
        self.add(game, 1)

    def run(self, work: int, memory_limit: int) -> Outcome | None:
        game, outcome = self.take(work, memory_limit)
        assert isinstance(game, RelaxedSearch)
        backward, zone = self._games.pop(game) if outcome else self._games[game]
        self._excess[backward, zone] = game.excess
        other = self._excess.get((not backward, zone), 0)
        self._best_excess = max(self._best_excess, game.excess + other)
        self.lower_bound = max(self.lower_bound, game.lower_bound + other)
        if not outcome:
            return None
        for tile, direction in game.free_pushes() + game.paid_pushes():
            self.promising[tile] |= 1 << direction
        if outcome in ("solved", "unsolvable"):
            self._pushes = game.pushes()
            return outcome
        self._follow(game, backward, zone)
        return None if self.searches else "gave-up"

    def _follow(self, ended: RelaxedSearch, backward: bool, zone: Zone) -> None:
        """Start the game that is next, if any."""
        if zone in (_NOWHERE, self._floor):
            for near in self._widenings(sum({1 << tile for tile, _ in ended.paid_pushes()})):
                self._zones.append(near if backward else self._floor ^ near)
        elif backward and self._may_gain(ended.excess):
            self._play(False, zone)
        # The zones wait for the two full games, and then take their turns one by one.
        while not self._games and self._zones and self._may_gain(self._excess[True, self._floor]):
            if (True, zone := self._zones.pop(0)) not in self._excess and zone:
                self._play(True, zone)

    def _may_gain(self, backward_excess: int) -> bool:
        """No zone lets a game prove more than it does where it charges everything."""
        return self._excess[False, _NOWHERE] + backward_excess > self._best_excess

    def _widenings(self, tiles: Zone) -> Iterator[Zone]:
        for radius in range(_RADII[-1] + 1):
            if radius in _RADII:
                yield tiles
            tiles |= self._floor & _bits.beside(tiles, self._level.width)

    def pushes(self) -> list[tuple[int, int]]:
        return self._pushes
