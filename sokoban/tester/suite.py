"""The batches that a program is tested on.

The first ones are within the reach of any breadth-first search, even one over moves in Python, and
between them they have every kind of level. So a slow program's wrong answers are found as well.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from sokoban.formats.judge.rules import MAX_BOXES, MAX_CELLS
from sokoban.generator import STYLES, generate
from sokoban.generator.rng import RandomGenerator
from sokoban.level import Level
from sokoban.tester import known_levels as known

Request = dict[str, Any]
"""Arguments for `generate`."""


class Batch(NamedTuple):
    """The input of one run: some given levels, and some to be generated."""

    name: str
    given: Sequence[Level] = ()
    requests: Sequence[Request] = ()

    @property
    def size(self) -> int:
        return len(self.given) + sum(int(request["count"]) for request in self.requests)

    def levels(self, seed: int) -> list[Level]:
        """The generated ones are shuffled, so that every kind and size follows every other."""
        rng = RandomGenerator(seed % 2**64, int.from_bytes(os.fsencode(self.name), "big"))
        made = [
            level
            for request in self.requests
            for level in generate(**request, seed=rng.below(1 << 53))
        ]
        return [*self.given, *rng.shuffled(made)]


def _each(count: int, styles: Sequence[str] = STYLES, **request: object) -> list[Request]:
    return [{"count": count, "style": style, **request} for style in styles]


def _within(cells: int, least_side: int = 3) -> Request:
    sides = least_side, cells // least_side
    return {"rows": sides, "cols": sides, "max_cells": cells}


def _full_size(count: int, styles: Sequence[str], **request: object) -> list[Request]:
    """Return requests for a square, for wide boards and for tall ones."""
    shapes = [(16, 16), (12, 21), (21, 12), (6, 42), (42, 6)]
    return [
        each
        for rows, cols in shapes
        for each in _each(count, styles, rows=rows, cols=cols, **request)
    ]


_ANY = _within(MAX_CELLS)
_TIGHT = "narrow", "rubble"

BATCHES = (
    Batch("the sample", [known.SAMPLE]),
    Batch("one box", known.ONE_PUSH * 2, _each(10, **_within(36), boxes=1)),
    Batch("small edge cases", known.NO_PUSH, _each(24, **_within(40), boxes=(1, 2), edge=True)),
    Batch("small levels", (), _each(25, **_within(40, 4), boxes=2)),
    Batch("small puzzles", (), _each(25, **_within(40, 5), boxes=(1, 2), min_pushes=6)),
    Batch("near deadlocks, 2 boxes", known.TWO_BOX_TRAPS),
    Batch("near deadlocks, 3 boxes", known.THREE_BOX_TRAPS),
    Batch("near deadlocks, 4 and 5 boxes", known.CROWDED_TRAPS),
    Batch("crowded edge cases", (), _each(24, _TIGHT, **_within(36, 4), boxes=(3, 5), edge=True)),
    Batch("extreme shapes", known.EXTREME_SHAPES),
    Batch("one box, any size", (), _each(12, _TIGHT, **_ANY, boxes=1, edge=True)),
    Batch("short answers at full size", (), _full_size(5, STYLES, boxes=(2, 5), max_moves=12)),
    Batch("puzzles", (), _each(25, _TIGHT, **_within(64, 6), boxes=2, min_pushes=8)),
    Batch("long answers", known.LONG_ANSWERS, _full_size(1, ["narrow"], boxes=2, max_pushes=16)),
    Batch("long searches", known.BOTTLENECKS[::2]),
    Batch("more long searches", known.BOTTLENECKS[1::2]),
    # A search that is too slow meets the limit on any one of these, which is then all its input.
    Batch("open rooms", (), _each(3, ["open"], rows=16, cols=16, boxes=MAX_BOXES)),
    Batch("medium levels", (), _each(25, **_within(100, 6), boxes=(3, 5))),
    Batch("edge cases of any size", (), _each(24, **_ANY, boxes=(1, 5), edge=True)),
    Batch("full size", (), _full_size(5, STYLES, boxes=MAX_BOXES)),
    Batch(
        "hard levels",
        [known.LONGEST_ANSWER],
        [
            *_each(3, _TIGHT, **_within(81, 7), boxes=MAX_BOXES, hard=50),
            *_full_size(1, ["narrow"], boxes=MAX_BOXES, hard=20),
        ],
    ),
    Batch("100 open rooms", (), _each(100, ["open"], rows=16, cols=16, boxes=MAX_BOXES)),
)
