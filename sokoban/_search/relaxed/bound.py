"""The relaxed games of a level, as one search for a lower bound on its pushes."""

from collections.abc import Generator
from typing import cast

from sokoban import _bits
from sokoban._search.protocol import Config, Ending, Steps
from sokoban._search.relaxed.search import RelaxedSearch
from sokoban._search.scheduler import Scheduler
from sokoban.level import FLOOR, Level

Cut = int  # The tiles whose reduced costs the backward game charges, as in `_bits`.
Game = tuple[bool, Cut]  # Whether it is played backward, and its cut.


class RelaxedGames:
    """Each game gives a bound, and the forward and backward games of one cut add up.

    Attributes:
        promising: By tile, a mask of the directions of the pushes that a best solution is likely
            to make: those of no reduced cost, and those that a game has paid for.
    """

    def __init__(self, level: Level, config: Config) -> None:
        self.promising = bytearray(len(level.tiles))
        self._level, self._config = level, config
        self._floor = _bits.cells(level.tiles, FLOOR)
        self._excess: dict[Game, int] = {}
        self._best_excess = 0
        self._cuts: list[Cut] = []

    def raise_bound(self, scheduler: Scheduler) -> Steps:
        # 1. Each direction charges everything.
        forward, backward = (False, 0), (True, self._floor)
        verdict = yield from self._play(scheduler, forward, backward)

        # 2. One game gets the tiles round the pushes that it paid for, and the other the rest.
        for cut in [cut for cut in dict.fromkeys(self._cuts) if 0 < cut < self._floor]:
            for game, rival in ((True, cut), backward), ((False, cut), (True, cut)):
                # No cut lets a game prove more than it does where it charges everything.
                most = self._excess.get(forward, 0) + self._excess.get(rival, 0)
                if not verdict and rival in self._excess and most > self._best_excess:
                    verdict = yield from self._play(scheduler, game)
        return verdict or "gave-up"

    def _play(self, scheduler: Scheduler, *games: Game) -> Generator[None, None, Ending | None]:
        """Play games side by side, and return any verdict."""
        playing = {RelaxedSearch(self._level, self._config, *game): game for game in games}
        for played in playing:
            scheduler.add(played)
        while playing:
            played, ending = cast("tuple[RelaxedSearch, Ending | None]", scheduler.take_turn())
            backward, cut = playing.pop(played) if ending else playing[played]
            self._excess[backward, cut] = played.excess
            other = self._excess.get((not backward, cut), 0)
            self._best_excess = max(self._best_excess, played.excess + other)
            scheduler.lower_bound = max(scheduler.lower_bound, played.lower_bound + other)
            if ending:
                self._note_pushes(played, backward)
            if ending in ("solved", "unsolvable"):
                scheduler.solution = played.pushes()
                return ending
            yield
        return None

    def _note_pushes(self, ended: RelaxedSearch, backward: bool) -> None:
        paid = ended.paid_pushes()
        for push in ended.free_pushes() + paid:
            self.promising[push // 4] |= 1 << push % 4
        near, radii = sum({1 << push // 4 for push in paid}), self._config["relaxed"]["cut_radii"]
        for radius in range(max(radii, default=0) + 1):
            if radius in radii:
                self._cuts.append(near if backward else self._floor ^ near)
            near |= self._floor & _bits.beside(near, self._level.width)
