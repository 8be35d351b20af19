"""The sets that the solver is measured on: 256 cells and 5 boxes a level, the judge's limits."""

from functools import cache
from pathlib import Path

import sokoban

NAMES = ("open", "rubble", "narrow", "hard", "bred", "slow")
LEVELS = Path(__file__).parent / "levels"
NARROW_SHAPES = [(4, 64), (5, 51), (6, 42), (8, 32), (12, 21)]


@cache
def level_set(name):
    if name in ("bred", "slow", "unsolvable"):
        return list(sokoban.load(LEVELS / f"{name}.txt"))
    if name == "hard":  # Bred against today's solver, so a change to the search changes them.
        return generated(16, 16, 5, style="rubble", hard=100, against="auto")
    if name == "narrow":
        shapes = NARROW_SHAPES + [shape[::-1] for shape in NARROW_SHAPES]
        return [level for shape in shapes for level in generated(*shape, 10, style="rubble")]
    return generated(16, 16, 100, style=name)


def generated(rows, cols, count, *, boxes=5, **options):
    return list(sokoban.generate(rows=rows, cols=cols, boxes=boxes, count=count, **options))
