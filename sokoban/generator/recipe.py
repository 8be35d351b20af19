"""What levels are asked for, and which requests are plainly impossible."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING, Literal, NamedTuple

from sokoban.errors import InputError, check_choice
from sokoban.generator.product import SPLITS, Split
from sokoban.generator.reverse_play import levels
from sokoban.level import check_size
from sokoban.solver import OBJECTIVES

if TYPE_CHECKING:
    from sokoban.result import Objective

Style = Literal["open", "rubble", "rooms", "narrow"]
STYLES = tuple(levels.STYLES)

_ENDLESS = 1 << 30


class Bounds(NamedTuple):
    least: int | None
    most: int | None

    def __bool__(self) -> bool:
        return self != (None, None)

    def shortfall(self, value: int) -> int:
        return max(0, (self.least or 0) - value)

    def miss(self, value: int | None) -> int:
        """Return how far a value lies outside."""
        return self.shortfall(value) + max(0, value - (self.most or value)) if value else 0

    def aims(self, detour: int) -> tuple[int, int]:
        """Return how far to pull. Long scrambles run about `detour` percent over the optimum."""
        if not self:
            return _ENDLESS, _ENDLESS
        least = self.least or 1
        ends = least, self.most or 2 * least + 30
        least, most = (min(end + end * min(end, 40) * detour // 4000, _ENDLESS) for end in ends)
        return least, most


class Recipe(NamedTuple):
    """The arguments of `generate` that decide the boards. `seed` has 64 bits."""

    rows: int
    cols: int
    boxes: int
    style: str
    seed: int
    moves: Bounds
    pushes: Bounds
    optimal: Objective | None
    split: Split | None
    hard: int | None

    def check(self) -> None:
        _check_board(self.rows, self.cols, self.boxes)
        _check_bounds(self.moves, self.pushes)
        check_choice("style", self.style, STYLES)
        check_choice("optimal", self.optimal, (None, *OBJECTIVES))
        check_choice("split", self.split, (None, *SPLITS))
        check_least(0, hard=self.hard)


def _check_board(rows: int, cols: int, boxes: int) -> None:
    if min(rows, cols) < 3 or max(rows, cols) < 5:
        raise InputError(
            f"a board of {rows} by {cols} has no room for a push: "
            "the least is 3 by 5, with the outer wall"
        )
    check_size(rows, cols)
    check_least(1, boxes=boxes)
    # The player needs a cell, and a box that is off the targets leaves one of them empty.
    if boxes > (most := (rows - 2) * (cols - 2) - 2):
        raise InputError(
            f"{boxes} boxes do not fit: {rows} by {cols}, with the outer wall, holds {most} at most"
        )


def _check_bounds(moves: Bounds, pushes: Bounds) -> None:
    for name, (least, most) in {"moves": moves, "pushes": pushes}.items():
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
