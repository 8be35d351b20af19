"""Distinct random positions of a table's room, by their distance.

The room's cells are numbered with the live ones first, and a placement of the boxes by the
combinatorial number system. So the placements on live cells come first, and a sweep looks those
up. Every later placement is dead, and is drawn by its number alone.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from math import comb
from operator import index

import numpy as np
from numpy.typing import NDArray

from sokoban._limits import Limits
from sokoban._search.retrograde.search import RetrogradeTable
from sokoban.analysis.table import DEAD, TableTooLargeError
from sokoban.level import Level

Integers = NDArray[np.int64]
Cells = NDArray[np.int16]

_SWEPT_AT_ONCE = 1 << 18  # Positions.
_KEPT = 1 << 22  # The most positions that are swept only once.
_MOST_NUMBERS = 1 << 62
_BYTES_A_POSITION = 16  # To find the reachable ones, at worst.
_UNSEEN, _REACHED, _BOX, _WALL = range(4)  # What that search knows of a cell of a placement.


class Sampler:
    """A position's number is its placement's, times the free cells, plus the player's place.

    If only the `reachable` positions count, a sweep numbers those afresh, in the same order.

    Attributes:
        counts: How many positions there are at each distance. The last entry counts the dead.
    """

    def __init__(self, level: Level, room: RetrogradeTable, reachable: bool) -> None:
        self._room, self._width = room, level.width
        live, dead = room.floor()
        targets = {row * level.width + column for row, column in level.targets}
        self._walled_off = np.array(sorted(targets.difference(live)), np.int64)
        self._tiles = np.array(live + dead, np.int64)
        self._box_count = boxes = len(targets) - len(self._walled_off)
        self._free = len(self._tiles) - boxes
        self._live_placements = comb(len(live), boxes)
        # By box: the binomials for each number of free cells before it.
        self._binomials = [
            np.array(
                [min(comb(box + gaps, box + 1), _MOST_NUMBERS) for gaps in range(self._free + 1)]
            )
            for box in range(boxes)
        ]
        total = min(comb(len(self._tiles), boxes) * self._free, _MOST_NUMBERS)
        self._reached = self._reach(level) if reachable else None
        is_small = self._live_placements * self._free <= _KEPT
        self._kept = list(self._sweep()) if is_small else []
        alive = np.zeros(0, np.int64)
        for _, distances in self._kept or self._sweep():
            found = np.bincount(distances - DEAD, minlength=len(alive) + 1)[1:]
            alive = found + np.pad(alive, (0, len(found) - len(alive)))
        total = total if self._reached is None else len(self._reached)
        self.counts = np.append(alive, total - alive.sum())

    def sample(
        self, count: int, distances: int | Iterable[int] | None, dead: float, seed: int | None
    ) -> tuple[Cells, Cells]:
        """Return the cells of the boxes and of the player, as `Table.sample` describes."""
        random = np.random.default_rng(seed)
        quotas = self._quotas(count, distances, dead, random)
        # All positions in the order of their distance, the dead last, and then of their number.
        firsts = np.cumsum(self.counts) - self.counts
        draws = [  # A 32-bit NumPy never returns from a choice among more than a size holds.
            random.choice(min(available, sys.maxsize), quota, replace=False, shuffle=False)
            for available, quota in zip(self.counts.tolist(), quotas.tolist(), strict=True)
        ]
        places = np.sort(np.concatenate(draws) + firsts.repeat(quotas.tolist()))
        numbers = self._numbers(places, firsts)  # Quicker while in order.
        boxes, player = self._position(numbers if self._reached is None else self._reached[numbers])
        order = random.permutation(len(player))
        return boxes.take(order, axis=0), player.take(order, axis=0)

    def _quotas(
        self,
        count: int,
        distances: int | Iterable[int] | None,
        dead: float,
        random: np.random.Generator,
    ) -> Integers:
        if index(count) < 0 or not 0 <= dead <= 1:
            raise ValueError("count must be 0 or more, and dead a share from 0 to 1")
        available = self.counts[:-1]
        if distances is not None:
            wanted = distances if isinstance(distances, Iterable) else [index(distances)]
            wanted = wanted if isinstance(wanted, range) else set(map(index, wanted))
            if DEAD in wanted:
                raise ValueError("a distance is 0 or more: for dead positions, give dead=")
            is_wanted = [distance in wanted for distance in range(len(available))]
            available = available * np.array(is_wanted, bool)
        dead_count = round(count * dead)
        alive = _spread(min(count - dead_count, int(available.sum())), available, random)
        return np.append(alive, min(dead_count, self.counts[DEAD]))

    def _numbers(self, places: Integers, firsts: Integers) -> Integers:
        """Return the numbers of the positions at these sorted places."""
        numbers = places.copy()  # Beyond the sweep, a position's place is its number.
        reached = firsts.copy()
        narrow = np.min_scalar_type(len(self.counts))  # Unsigned, so the dead come last.
        for first_number, distances in self._kept or self._sweep():
            in_order = np.argsort(distances.astype(narrow), kind="stable")
            sizes = np.roll(np.bincount(distances - DEAD, minlength=len(self.counts)), -1)
            lows, highs = np.searchsorted(places, [reached, reached + sizes])
            shifts = np.cumsum(sizes) - sizes - reached
            found = np.concatenate([*map(np.arange, lows.tolist(), highs.tolist())])
            numbers[found] = first_number + in_order[places[found] + shifts.repeat(highs - lows)]
            reached += sizes
        return numbers

    def _sweep(self) -> Iterator[tuple[int, Integers]]:
        """Yield the distances of runs of positions, each with the number of its first."""
        placements, step = self._live_placements, _SWEPT_AT_ONCE // (self._free + 1)
        for first in range(0, placements, step):
            boxes = self._tiles[self._placement(np.arange(first, min(first + step, placements)))]
            distances = self._room.measure(boxes.tobytes(), len(boxes), self._tiles.tobytes())
            number = first * self._free
            found = np.frombuffer(distances, np.int64).astype(np.intp, copy=False)
            if self._reached is not None:
                low, high = np.searchsorted(self._reached, [number, number + len(found)])
                number, found = low, found[self._reached[low:high] - number]
            yield number, found

    def _reach(self, level: Level) -> Integers:
        """Return the numbers of the positions that a game meets until it is won."""
        cell_of = np.full(len(level.tiles), -1, np.int64)  # A wall, or walled off.
        cell_of[self._tiles] = range(len(self._tiles))
        targets, start, player = (
            np.array(sorted(row * self._width + column for row, column in cells), np.int64)
            for cells in (level.targets, level.boxes, [level.player])
        )
        if cell_of[player] < 0 or [*start[cell_of[start] < 0]] != [*self._walled_off]:
            return np.zeros(0, np.int64)  # A box or a target is walled off by itself.
        won, start = (np.sort(cell_of[each])[len(self._walled_off) :] for each in (targets, start))
        beside = cell_of[self._tiles[:, None] + np.array([-1, 1, -self._width, self._width])]
        states = self._search(start[None], cell_of[player], self._number(won[None]), beside)
        placements: Integers = (states == _REACHED).any(axis=1).nonzero()[0]
        states = states[placements]
        row, place = np.divmod(np.flatnonzero(states[states < _BOX]), self._free)
        return placements[row] * self._free + place

    def _search(
        self, boxes: Integers, player: Integers, won: Integers, beside: Integers
    ) -> NDArray[np.uint8]:
        """Return the state of each cell of each placement after a BFS. The last cell is a wall."""
        shape = comb(len(self._tiles), self._box_count), len(self._tiles) + 1
        if shape[0] * (shape[1] + self._free * _BYTES_A_POSITION) > Limits().memory:
            raise TableTooLargeError("the level has too many positions to find the reachable ones")
        states, placement = np.zeros(shape, np.uint8), self._number(boxes)
        states[:, -1], states[placement[:, None], boxes] = _WALL, _BOX
        while len(player):
            states[placement, player] = _REACHED
            ahead, placement = beside[player[placement != won]], placement[placement != won]
            after = np.repeat(placement[:, None], 4, axis=1)
            # A push changes the placement. After that, it is a step like any other.
            row, way = (states[after, ahead] == _BOX).nonzero()
            beyond = beside[ahead[row, way], way]
            is_free = states[placement[row], beyond] < _BOX
            row, way, beyond = row[is_free], way[is_free], beyond[is_free]
            boxes = self._placement(placement[row])
            boxes = np.sort(np.where(boxes == ahead[row, way, None], beyond[:, None], boxes))
            after[row, way] = self._number(boxes)
            states[after[row, way, None], boxes] = _BOX
            found = np.sort((after * shape[1] + ahead)[states[after, ahead] == _UNSEEN])
            placement, player = np.divmod(found[np.diff(found, prepend=-1) > 0], shape[1])
        return states

    def _number(self, boxes: Integers) -> Integers:
        """Return the number of each placement, given its cells in ascending order."""
        terms = (row[boxes[:, box] - box] for box, row in enumerate(self._binomials))
        return sum(terms, np.zeros(len(boxes), np.int64))

    def _placement(self, numbers: Integers) -> Integers:
        """Return each placement's cells, in ascending order."""
        cells = np.empty((len(numbers), self._box_count), np.int64)
        for box in reversed(range(self._box_count)):
            gaps = np.searchsorted(self._binomials[box], numbers, side="right") - 1
            cells[:, box] = box + gaps
            numbers = numbers - self._binomials[box][gaps]
        return cells

    def _position(self, numbers: Integers) -> tuple[Cells, Cells]:
        placements, player = np.divmod(numbers, self._free)
        boxes = self._placement(placements)
        for cells in boxes.T:
            player += cells <= player
        tiles = np.hstack([self._tiles[boxes], np.tile(self._walled_off, (len(numbers), 1))])
        return self._cells(np.sort(tiles)), self._cells(self._tiles[player])

    def _cells(self, tiles: Integers) -> Cells:
        return np.stack(np.divmod(tiles.astype(np.uint16), self._width), axis=-1).astype(np.int16)


def _spread(count: int, available: Integers, random: np.random.Generator) -> Integers:
    """Split a count into quotas that are as equal as what is available allows."""
    quotas = np.zeros_like(available)
    while rest := count - quotas.sum():
        unfilled = (quotas < available).nonzero()[0]
        if rest < len(unfilled):
            unfilled = random.choice(unfilled, rest, replace=False)
        quotas[unfilled] = np.minimum(quotas[unfilled] + rest // len(unfilled), available[unfilled])
    return quotas
