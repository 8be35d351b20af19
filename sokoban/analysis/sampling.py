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
from typing import TYPE_CHECKING

import numpy as np

from sokoban.analysis.positions import DEAD

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from sokoban._search.retrograde.search import RetrogradeTable
    from sokoban.level import Level

    Integers = NDArray[np.int64]
    Cells = NDArray[np.int16]

_SWEPT_AT_ONCE = 1 << 18  # Positions.
_KEPT = 1 << 22  # The most positions that are swept only once.
_MOST_NUMBERS = 1 << 62


class Sampler:
    """A position's number is its placement's, times the free cells, plus the player's place.

    Attributes:
        counts: How many positions there are at each distance. The last entry counts the dead.
    """

    def __init__(self, level: Level, room: RetrogradeTable) -> None:
        self._room, self._width = room, level.width
        live, dead = room.floor()
        targets = {row * level.width + column for row, column in level.targets}
        self._walled_off = np.array(sorted(targets.difference(live)), np.int64)
        self._tiles = np.array(live + dead, np.int64)
        self._box_count = boxes = room.box_count
        self._free = len(self._tiles) - boxes
        self._live_placements = comb(len(live), boxes)
        # By box: the binomials for each number of free cells before it.
        self._binomials = [
            np.array(
                [min(comb(box + gaps, box + 1), _MOST_NUMBERS) for gaps in range(self._free + 1)]
            )
            for box in range(boxes)
        ]
        is_small = self._live_placements * self._free <= _KEPT
        self._kept = list(self._sweep()) if is_small else []
        alive = np.zeros(0, np.int64)
        for _, distances in self._kept or self._sweep():
            found = np.bincount(distances - DEAD, minlength=len(alive) + 1)[1:]
            alive = found + np.pad(alive, (0, len(found) - len(alive)))
        total = min(comb(len(self._tiles), boxes) * self._free, _MOST_NUMBERS)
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
        boxes, player = self._position(self._numbers(places, firsts))  # Quicker while in order.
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
            distances = np.empty((len(boxes), self._free), np.int64)
            self._room.measure(boxes, self._tiles, distances)
            yield first * self._free, distances.ravel().astype(np.intp, copy=False)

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
