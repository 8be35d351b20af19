"""What levels are asked for, and which requests are plainly impossible."""

from __future__ import annotations

from functools import lru_cache
from itertools import count
from math import gcd
from operator import index
from typing import Literal, NamedTuple

from sokoban.errors import InputError, check_choice, counted
from sokoban.generator.generated import SPLITS, Split
from sokoban.generator.hardness import OPPONENTS, Opponent
from sokoban.generator.reverse_play import levels
from sokoban.generator.sizes import Sizes
from sokoban.level import MAX_CELLS
from sokoban.moves import Measure
from sokoban.result import Objective
from sokoban.solver import OBJECTIVES

Style = Literal["open", "rubble", "rooms", "narrow"]
STYLES = tuple(levels.STYLES)

_ENDLESS = 1 << 30
_COMMON_DETOURS = 2  # Reverse play alone makes this many often enough.
_COMMON_DIFFICULTY = 60  # Likewise.


class Bounds(NamedTuple):
    least: int | None
    most: int | None

    def __bool__(self) -> bool:
        return self != (None, None)

    @property
    def is_closed(self) -> bool:
        return None not in self

    def narrowed(self, turn: int) -> Bounds:
        """Return the bounds of one length. Each has a turn before any has a second.

        The stride is near the golden section of the range, so that any few turns are far apart.
        """
        least = self.least or 1
        size = (self.most or least) - least + 1
        stride = next(step for step in count(size * 618 // 1000) if gcd(step, size) == 1)
        return Bounds(length := least + turn * stride % size, length)

    def shortfall(self, value: int) -> int:
        return max(0, (self.least or 0) - value)

    def miss(self, value: int | None) -> int:
        """Return how far a value lies outside. One that is not known yet does not."""
        return 0 if value is None else self.shortfall(value) + max(0, value - (self.most or value))


@lru_cache  # Every try of a run asks.
def aims(bounds: Bounds, excess: int, floor: int) -> tuple[int, int]:
    """Return how far to pull, from `floor` if the bounds allow.

    Long scrambles run about `excess` percent over the optimum.
    """
    if not bounds:
        return _ENDLESS, _ENDLESS
    least = min(max(bounds.least or 1, floor), bounds.most or _ENDLESS)
    ends = least, bounds.most or 2 * least + 30
    least, most = (min(end + end * min(end, 40) * excess // 4000, _ENDLESS) for end in ends)
    return least, most


class Request(NamedTuple):
    """The arguments of `generate` that decide the boards. `seed` has 64 bits."""

    sizes: Sizes
    style: str
    seed: int
    moves: Bounds
    pushes: Bounds
    difficulty: Bounds
    optimal: Objective | None
    split: Split | None
    hard: int | None
    against: Opponent
    edge: bool
    min_detours: int | None
    max_on_target: int | None
    spread: bool
    max_tries: int

    @property
    def is_bounded(self) -> bool:
        """Whether it takes a proof to tell if a level will do."""
        return bool(self.moves or self.pushes or self.difficulty) or self.min_detours is not None

    @property
    def least_pushes(self) -> int:
        """What the boxes that start off target, and the detours, take for certain."""
        boxes = self.sizes.boxes.start
        off_target = 1 if self.max_on_target is None else max(1, boxes - self.max_on_target)
        return off_target + 2 * (self.min_detours or 0)

    @property
    def aimed_detours(self) -> int:
        """What the scramble should make. Without them, a difficult level is mostly a long walk."""
        is_difficult = (self.difficulty.least or 0) > _COMMON_DIFFICULTY
        return min(self.min_detours or is_difficult * (_COMMON_DETOURS + 1), MAX_CELLS)

    @property
    def slack(self) -> int:
        """How far from the request a level may be, and still be worth changing until it fits."""
        lengths = (self.moves.least or 0) + (self.pushes.least or 0)
        detours = max(0, (self.min_detours or 0) - _COMMON_DETOURS)
        # Few scrambles take every box off its target within a bound on their length.
        on_target = self.max_on_target is not None and bool(self.moves.most or self.pushes.most)
        return lengths // 2 + detours + on_target + self.difficulty.shortfall(_COMMON_DIFFICULTY)

    @property
    def spread_measure(self) -> Measure:
        return "moves" if self.moves.is_closed else "pushes"

    def narrowed(self, turn: int) -> Request:
        """Return the request for one length of the spread."""
        bounds = getattr(self, self.spread_measure)
        return self._replace(**{self.spread_measure: bounds.narrowed(turn)})

    def check(self) -> None:
        _check_bounds(self.moves, self.pushes, self.difficulty)
        check_choice("style", self.style, STYLES)
        check_choice("optimal", self.optimal, (None, *OBJECTIVES))
        check_choice("split", self.split, (None, *SPLITS))
        check_least(
            0, hard=self.hard, min_detours=self.min_detours, max_on_target=self.max_on_target
        )
        check_least(1, max_tries=self.max_tries)
        check_choice("opponent", self.against, OPPONENTS)
        if self.against != "plain" and not self.hard:
            raise InputError("only hard levels are bred against a search: give an effort too")
        if self.edge and (self.hard or self.is_bounded or self.max_on_target is not None):
            raise InputError("edge cases cannot be made hard, or be held to bounds")
        if self.spread and not (self.moves.is_closed or self.pushes.is_closed):
            raise InputError("lengths can be spread only between a least and a most")
        self._check_length()

    def _check_length(self) -> None:
        shortest = self.narrowed(0) if self.spread else self
        for name, (_, most) in {"move": shortest.moves, "push": shortest.pushes}.items():
            if most and most < (least := self.least_pushes):
                raise InputError(f"no such level has {counted(most, name)}: the least is {least}")


def _check_bounds(moves: Bounds, pushes: Bounds, difficulty: Bounds) -> None:
    named = {"moves": moves, "pushes": pushes, "points of difficulty": difficulty}
    for name, (least, most) in named.items():
        check_least(0, **{f"the least {name}": least})
        check_least(1, **{f"the most {name}": most})
        if least and most and least > most:
            raise InputError(f"no level needs at least {least} {name} and at most {most}")
    if pushes.least and moves.most and pushes.least > moves.most:
        raise InputError(f"no level needs {pushes.least} pushes in at most {moves.most} moves")


def check_least(least: int, **values: int | None) -> None:
    for name, value in values.items():
        if value is not None and index(value) < least:
            raise InputError(f"{name} must be at least {least}, not {value}")
