"""The exact distance of each game, from a bounded cache of tables."""

from __future__ import annotations

import sys
from collections import OrderedDict
from threading import Lock
from typing import TYPE_CHECKING

from sokoban._limits import Limits
from sokoban._search.retrograde.search import RetrogradeTable
from sokoban.analysis.positions import DEAD
from sokoban.analysis.table import build_room, solved_tiles
from sokoban.env.stepper import STARTED
from sokoban.level import trusted_level

if TYPE_CHECKING:
    from sokoban.env.games import Games

UNKNOWN = -2
TABLE_LIMIT = 64 << 20

_USUAL_BYTES = 128 << 20
_OVERHEAD = 2048  # The bytes that a cached table takes besides those that it counts.


class TableCache:
    """The tables of the rooms that were last asked about, by their solved tiles.

    With no `cache_limit`, it passes its usual size only to hold two tables for each game.
    """

    def __init__(self, games: int, width: int, table_limit: int, cache_limit: int | None) -> None:
        self._arguments = games, width, table_limit, cache_limit
        self._width, self._wanted_count = width, 2 * games
        self._table_limit = Limits(memory_limit=table_limit).memory
        self._most_bytes = Limits(memory_limit=cache_limit).memory
        self._usual_bytes = _USUAL_BYTES if cache_limit is None else cache_limit
        self._tables: OrderedDict[bytes, RetrogradeTable] = OrderedDict()
        self._lock = Lock()
        self.nbytes = 0

    def __len__(self) -> int:
        return len(self._tables)

    def __getitem__(self, room: bytes) -> RetrogradeTable:
        with self._lock:
            if table := self._tables.get(room):
                self._tables.move_to_end(room)
                return table
            table = self._tables[room] = self._build(room)
            self.nbytes += table.memory_used + _OVERHEAD
            while len(self) > 1 and self._is_too_full():
                self.nbytes -= self._tables.popitem(last=False)[1].memory_used + _OVERHEAD
            return table

    def _is_too_full(self) -> bool:
        has_spares = len(self) > self._wanted_count
        return self.nbytes > self._most_bytes or (has_spares and self.nbytes > self._usual_bytes)

    def _build(self, room: bytes) -> RetrogradeTable:
        """A table that is too large stays unbuilt, and then knows only the simple deadlocks."""
        try:
            return build_room(room, self._width, "moves", self._table_limit)
        except MemoryError:
            return RetrogradeTable(room, self._width, True, sys.maxsize)

    def __deepcopy__(self, memo: object) -> TableCache:
        """A tree search copies its environment at every node."""
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return TableCache, self._arguments


def consult(games: Games, least_event: int) -> None:
    """Label the games whose last event was this one or a greater. A dead game stays dead."""
    due = (games.event >= least_event).nonzero()[0]
    rows = zip(due.tolist(), games.event[due].tolist(), games.distance[due].tolist(), strict=True)
    try:
        for game, event, distance in rows:
            if event == STARTED or distance != DEAD:
                tiles = games.boards[game].tobytes()
                if event == STARTED or not games.rooms[game]:
                    position = trusted_level(tiles.decode(), games.boards.shape[2])
                    games.rooms[game] = solved_tiles(position)
                table = games.tables[games.rooms[game]]
                games.distance[game], games.best_moves[game] = table.label(tiles)
    except BaseException:  # Ctrl-C during a build must leave no stale answer.
        games.distance[due], games.best_moves[due] = UNKNOWN, 0
        games.rooms = [b""] * len(games.rooms)
        raise
