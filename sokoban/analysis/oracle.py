"""What can be proved about a position: it is looked up in a table, or else searched for.

Tables and the results of searches share one cache, by room, so a position on a known solution
needs no search of its own.
"""

from __future__ import annotations

import warnings
import weakref
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from math import comb, inf
from time import perf_counter
from typing import Literal, NamedTuple

from sokoban._limits import Limits
from sokoban._system import usable_cores
from sokoban.analysis.cache import Cache
from sokoban.analysis.deadlocks import RelaxedGame
from sokoban.analysis.table import DEAD, MOVE_BITS, Table, TableTooLargeError, solved_tiles
from sokoban.errors import FormatError, IllegalMoveError, SokobanWarning
from sokoban.level import Level, find_boxes, find_player, trusted_level
from sokoban.moves import Measure, cost, steps
from sokoban.replay import replay
from sokoban.result import Result
from sokoban.solver import solve_within

Solvability = Literal["solvable", "dead", "unknown"]

UNKNOWN = -2
TIME_LIMIT = 3  # For each proof of a distance, in seconds of counted work.
TABLE_LIMIT = 2 << 20  # Up to here, a table costs about as much as a few searches.

_MOST_BOXES = 12  # Off target, for a long proof to have a chance.
_THREAD_PLACEMENTS = 20_000  # A table of fewer takes less time than handing it to a thread.
_ENTRY_BYTES = 400  # What an entry of the cache takes, besides its table or its set of boxes.


@lru_cache
def counted_limits(time_limit: float | None) -> Limits:
    """Return limits of about this many seconds, which every machine meets at the same point."""
    return Limits(work_limit=Limits(time_limit).time_limit * 1e9)


USUAL_LIMITS = counted_limits(TIME_LIMIT / 10)  # For a search that is no such proof.
CACHE = Cache(128 << 20)


class Oracle:
    """Answers about the positions that play can reach from a level, in moves or in pushes.

    A time limit is for all its searches together, and any other limit is for each.
    """

    _has_warned = False
    _table_bytes = 0  # Of all the tables that a cache or an oracle still holds.

    def __init__(
        self,
        level: Level,
        limits: Limits = USUAL_LIMITS,
        table_limit: int = TABLE_LIMIT,
        cache: Cache | None = None,
        measure: Measure = "moves",
    ) -> None:
        self._limits, self._deadline = limits, perf_counter() + limits.time_limit
        self._level, self._measure, self._cache = level, measure, cache or CACHE
        self._room = solved_tiles(level), level.width, measure
        self._is_hard = False  # Whether the distance of the level itself was beyond proof.
        self._entry_bytes = _ENTRY_BYTES + len(level.tiles) // 7
        self.table = self._table(table_limit) if table_limit else None

    @staticmethod
    def for_each(
        levels: list[Level], limits: Limits, table_limit: int, cache: Cache | None
    ) -> list[Oracle]:
        """Return an oracle for each level. Large new tables are built on several cores."""
        oracles = [Oracle(level, limits, 0, cache) for level in levels]
        if not table_limit:
            return oracles
        new = {each._room: each for each in oracles if each._is_worth_a_thread()}
        tables = {}
        if len(new) > 1:
            from concurrent.futures import ThreadPoolExecutor

            # Tables in the making are not yet counted, so they get a part of the memory.
            threads = min(usable_cores(), 1 + limits.memory // 4 // table_limit)
            with ThreadPoolExecutor(threads) as pool:
                built = pool.map(lambda each: each._table(table_limit), new.values())
                tables = dict(zip(new, built, strict=True))
        for each in oracles:
            each.table = tables.get(each._room) or each._table(table_limit)
        return oracles

    def _is_worth_a_thread(self) -> bool:
        if self._cache.get(self._room):
            return False
        floor = len(self._level.tiles) - self._level.tiles.count("#")
        return comb(floor, self._room[0].count(b"*")) >= _THREAD_PLACEMENTS

    @property
    def limits(self) -> Limits:
        """The limits, with the time that is left."""
        return self._limits.until(self._deadline)

    def learn(self, solutions: Iterable[str]) -> None:
        """Take note of those of these games, in LURD, that solve the level."""
        for game in winning_games(self._level, solutions):
            self._keep(self._level, game, is_best=False)

    def solvability(self, position: Level) -> Solvability:
        if self.table:
            return "dead" if self.label(position.tiles.encode())[0] == DEAD else "solvable"
        result = self.search(position)
        return "solvable" if result else "dead" if result.status == "unsolvable" else "unknown"

    def label(self, tiles: bytes, is_exact: bool = True) -> tuple[int, int]:
        """Return the distance in moves, `DEAD` or `UNKNOWN`, and the best moves as `MOVE_BITS`.

        A search proves only one of the best moves. Unless `is_exact`, any solution will do.
        """
        if self.table:
            return self.table.room.label(tiles)
        position = trusted_level(tiles.decode(), self._level.width)
        result = self.best(position) if is_exact else self.search(position)
        if result.solution is not None:
            return len(result.solution), sum(1 << MOVE_BITS.index(m) for m in result.solution[:1])
        return DEAD if result.status == "unsolvable" else self._unknown(), 0

    def best(self, position: Level) -> Result:
        """Search for a best solution. If not even any is found, settle for a first lower bound."""
        found = self.search(position)
        if found.status == "unsolvable":
            return found
        limits = self.limits
        if not found or self._is_hard or position.tiles.count("$") > _MOST_BOXES:
            limits.work_limit = _brief(limits).work_limit if found else 0
        result = self.search(position, True, limits)
        self._is_hard |= not result and position == self._level
        return result

    def search(
        self, position: Level, optimal: bool = False, limits: Limits | None = None
    ) -> Result:
        """Return a solution, a proof that there is none, or the limit that was met."""
        if position.is_solved():
            return Result("solved", "", 0, 0, self._measure)
        key = self._key(position)
        path: _Path | None = self._cache.get(key)
        if path and not (optimal and path.is_unproved):
            proof = None if path.is_unproved else self._measure
            return Result("solved", path.solution[path.start :], 0, 0, proof)
        limits = limits or _brief(self.limits)
        attempt = key, optimal, limits.work_limit, limits.memory_limit
        result: Result | None = self._cache.get(attempt)
        if result is None:
            result = solve_within(position, limits, optimal=self._measure if optimal else None)
            is_open = result.status in ("time-limit", "memory-limit")
            if is_open and not optimal and RelaxedGame(position, self.limits).dead_group():
                result.status, is_open = "unsolvable", False
            moves = result.best_solution or result.solution or ""
            self._keep(position, moves, bool(result.optimal))
            if not result and not (is_open and limits.time_limit < inf):
                self._cache.put(attempt, result, self._entry_bytes + len(moves))
        return result

    @staticmethod
    def _unknown() -> int:
        """Return `UNKNOWN`, with a warning the first time."""
        if not Oracle._has_warned:
            Oracle._has_warned = True
            cause = "a position is too hard for the searches' time_limit, and counts as unknown"
            warnings.warn(cause, SokobanWarning, stacklevel=2)
        return UNKNOWN

    def _table(self, limit: int) -> Table | None:
        """In place of a table that is too large, the cache has the limit that it passed."""
        found = self._cache.get(self._room) or 0
        if isinstance(found, Table):
            return found
        limit = min(limit, self._limits.memory + self._cache.limit - Oracle._table_bytes)
        if limit <= found:
            return None
        try:
            table = Table(self._level, self._measure, memory_limit=limit)
        except TableTooLargeError:
            self._cache.put(self._room, limit, _ENTRY_BYTES + len(self._level.tiles))
            return None
        self._cache.put(self._room, table, size := table.nbytes + 8 * _ENTRY_BYTES)
        Oracle._count_table(size)
        weakref.finalize(table, Oracle._count_table, -size)
        return table

    @staticmethod
    def _count_table(size: int) -> None:
        Oracle._table_bytes += size

    def _key(self, position: Level) -> tuple[Hashable, int, int]:
        return self._room, find_boxes(position), find_player(position.tiles)

    def _keep(self, position: Level, solution: str, is_best: bool) -> None:
        """Keep the rest of a solution for each position along it, unless a better one is known."""
        room, boxes, player = self._key(position)
        step_of, left = steps(position.width), cost(solution, self._measure)[0]
        for start, move in enumerate(solution[: self._cache.limit // 8 // self._entry_bytes]):
            path, key = _Path(not is_best, left, solution, start), (room, boxes, player)
            self._cache.put(key, min(path, self._cache.get(key) or path), self._entry_bytes)
            player += step_of[move]
            left -= move.isupper() or self._measure == "moves"
            if move.isupper():
                boxes ^= 1 << player | 1 << player + step_of[move]


def winning_games(level: Level, games: Iterable[str]) -> Iterator[str]:
    """Yield those that solve the level, with capitals for pushes, up to their last push."""
    for moves in [games] if isinstance(games, str) else games:
        with suppress(FormatError, IllegalMoveError):
            end, game = replay(level, moves)
            if end.is_solved():
                yield "" if level.is_solved() else game.rstrip("lurd")


def _brief(limits: Limits) -> Limits:
    """Return a tenth of the work, but no less than is usual."""
    work = limits.work_limit
    return limits.replace(work_limit=max(work / 10, min(work, USUAL_LIMITS.work_limit)))


class _Path(NamedTuple):
    """The rest of a `solution` from the move at `start`. The better of two is the lesser."""

    is_unproved: bool
    cost: int
    solution: str
    start: int
