"""Find the boxes to blame for a dead position: a minimal group that is dead by itself.

Take the other boxes off the board, and keep every target. Any solution of the position also
brings the group onto targets in this relaxed game, so a group that cannot get there is a proof.
The solver cannot play the relaxed game, which has more targets than boxes.

Sets of cells are integers, as in `_bits`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from heapq import heappop, heappush
from itertools import accumulate
from math import dist
from time import perf_counter

from sokoban import _bits
from sokoban._limits import Limits
from sokoban.level import TARGETS, Level, find_boxes, find_player, find_room

_WORK_A_GROUP = 20_000_000
_MOST_WORK = 120_000_000
_LEAST_WORK = 1_000_000  # Enough to name a box in a corner, whatever the limits.
_OPERATION = 300  # The work of one on sets, for each thousand cells of the board.


class _OutOfWorkError(Exception):
    pass


class RelaxedGame:
    """A position, to be played with only some of its boxes."""

    def __init__(self, position: Level, limits: Limits) -> None:
        self._width = position.width
        self._steps = -position.width, -1, position.width, 1
        self._floor = find_room(position)
        self._player = 1 << find_player(position.tiles)
        self._boxes = find_boxes(position)
        self._targets = _bits.cells(position.tiles, _bits.selector(TARGETS))
        self._work, self._work_limit = 0, min(limits.work_limit, _MOST_WORK)
        self._deadline = perf_counter() + limits.time_limit
        self._unit = _OPERATION * (1 + len(position.tiles) // 1000)

    def stuck_boxes(self, among: Iterable[int] = ()) -> list[int]:
        """Return the tiles of a group to blame for a position that is proved dead, if any is found.

        `among` may give a group that is proved dead already. A box stays in the group only if it
        is needed, or if the work ran out before that was known.
        """
        found = _set_of(among) or self.dead_group()
        group, is_minimal = self._minimized(found or self._boxes)
        return _bits.members(group) if found or is_minimal or group != self._boxes else []

    def dead_group(self) -> int:
        """Return some boxes that a short search proves dead, or 0. It leaves half of the work."""
        with suppress(_OutOfWorkError):
            for group in self._candidates():
                if self._is_dead(group):
                    return group
                if self._work > self._work_limit / 2:
                    break
        return 0

    def _spend(self, operations: int) -> None:
        self._work += operations * self._unit
        is_over = self._work > self._work_limit or perf_counter() > self._deadline
        if is_over and self._work > _LEAST_WORK:
            raise _OutOfWorkError

    @cached_property
    def _live(self) -> int:
        return self._closure(self._targets, self._floor, pulls=True)

    def _candidates(self) -> Iterator[int]:
        """Yield likely groups. A losing push leaves the player beside one of the stuck boxes."""
        if stuck := self._static_deadlock(self._boxes):
            yield stuck
        nearest = self._nearest_first(self._boxes)
        near = _bits.beside(self._player, self._width)
        yield from sorted(self._corral_barriers(), key=lambda barrier: not barrier & near)
        yield from (1 << cell for cell in nearest)
        yield from accumulate(1 << cell for cell in nearest)

    def _corral_barriers(self) -> Iterator[int]:
        """Yield the boxes around each area that the player cannot reach."""
        free = self._floor & ~self._boxes
        closed = free & ~self._region(self._player, self._boxes)
        while closed and self._work < self._work_limit / 4:
            corral = self._region(closed & -closed, self._boxes)
            closed &= ~corral
            barrier = _bits.beside(corral, self._width) & self._boxes
            yield barrier
            yield barrier | _bits.beside(barrier, self._width) & self._boxes

    def _minimized(self, group: int) -> tuple[int, bool]:
        """Drop each box that a dead group can do without. Also return whether the rest is minimal.

        Runs of boxes go first, and then shorter runs, so a large group shrinks in few steps.
        """
        with suppress(_OutOfWorkError):
            # A large group that is dead on sight mostly has a small part that is so too.
            nearest = self._nearest_first(group)
            parts = (_set_of(nearest[: 1 << power]) for power in range(len(nearest).bit_length()))
            group = next(filter(None, map(self._static_deadlock, parts)), group)
            length, is_minimal = group.bit_count(), True
            while length > 1:
                length, is_minimal = (length + 1) // 2, True
                farthest = self._nearest_first(group)[::-1]
                for start in range(0, len(farthest), length):
                    rest = group & ~_set_of(farthest[start : start + length])
                    verdict = self._is_dead(rest)
                    group = rest if verdict else group
                    is_minimal &= verdict is not None
            return group, is_minimal
        return group, False

    def _is_dead(self, group: int) -> bool | None:
        """Search the relaxed game, greedily. Return None if the work runs out."""
        if self._static_deadlock(group):
            return True
        end = self._work + _WORK_A_GROUP
        queue, seen = [(0, 0, group, self._player)], set()
        while queue:
            _, _, boxes, player = heappop(queue)
            if not boxes & ~self._targets:
                return False
            region = self._region(player, boxes)
            if (boxes, region) in seen:
                continue
            seen.add((boxes, region))
            for step in self._steps:
                ahead = _shifted(_shifted(region, step) & boxes, step) & self._live & ~boxes
                for cell in _bits.members(ahead):
                    if self._work > end:
                        return None
                    after = boxes ^ 1 << cell ^ 1 << cell - step
                    if not self._frozen(after) & ~self._targets:
                        off_target = (after & ~self._targets).bit_count()
                        heappush(queue, (off_target, -self._work, after, 1 << cell - step))
        return True

    def _static_deadlock(self, group: int) -> int:
        """Return some of the boxes, which are dead by themselves, or 0 if that takes a search."""
        if lost := group & ~self._live:
            return lost
        frozen = self._frozen(group)
        if frozen & ~self._targets:
            return frozen
        # Frozen boxes are walls. An area that no box can leave needs a target for each box in it.
        floor = self._region(self._player, frozen)
        boxes, targets = group & ~frozen, self._targets & ~frozen
        for cell in _bits.members(boxes ^ targets):
            is_target = bool(targets >> cell & 1)
            area = self._closure(1 << cell, floor, pulls=is_target)
            area = ~area if is_target else area
            if (boxes & area).bit_count() > (targets & area).bit_count():
                return boxes & area | frozen
        return 0

    def _frozen(self, boxes: int) -> int:
        """Return the boxes that walls, dead cells and each other hold in place for good."""
        while True:
            self._spend(2)
            free, movable = self._floor & ~boxes, 0
            for step in 1, self._width:
                movable |= free << step & free >> step & (self._live << step | self._live >> step)
            if not boxes & movable:
                return boxes
            boxes &= ~movable

    def _closure(self, cells: int, floor: int, *, pulls: bool) -> int:
        """Return where a lone box can be pushed, or pulled, from these cells."""
        known = 0
        while cells != known:
            known = cells
            self._spend(4)
            for step in self._steps:
                room_to_stand = _shifted(floor, -step if pulls else 2 * step)
                cells |= _shifted(known, step) & floor & room_to_stand
        return cells

    def _region(self, start: int, boxes: int) -> int:
        self._spend(10)
        return _bits.flood(start, self._floor & ~boxes, self._width)

    def _nearest_first(self, boxes: int) -> list[int]:
        player = divmod(self._player.bit_length() - 1, self._width)
        return sorted(
            _bits.members(boxes), key=lambda cell: dist(player, divmod(cell, self._width))
        )


def _shifted(cells: int, step: int) -> int:
    return cells << step if step > 0 else cells >> -step


def _set_of(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)
