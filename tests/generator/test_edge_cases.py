"""`generate` with ranges of sizes, and its edge cases, each checked to be what its title says."""

from itertools import product

import pytest

from sokoban import InputError, Level, generate
from sokoban.generator import STYLES, split_of
from sokoban.generator.edge_cases import KINDS
from tests import reference

SUBTASK = {"rows": (3, 12), "cols": (3, 11), "max_cells": 42, "boxes": (1, 3)}


def size(level):
    return level.height, level.width, len(level.boxes)


def must_leave_a_target(level):
    cells = [cell for cell, tile in enumerate(level.tiles) if tile == "*"]
    text = "|".join(level.rows)
    places = [cell + cell // level.width for cell in cells]
    return any(not reference.is_solvable(f"{text[:at]}#{text[at + 1 :]}") for at in places)


def has_a_box_in_a_corner(level):
    return any(
        {(r - 1, c), (r + 1, c)} & level.walls and {(r, c - 1), (r, c + 1)} & level.walls
        for r, c in level.boxes
    )


def has_a_block(level):
    squares = (
        set(product((r, r + 1), (c, c + 1))) - level.walls
        for r, c in product(range(level.height - 1), range(level.width - 1))
    )
    return any(len(square) > 1 and square <= level.targets for square in squares)


IS_OF_KIND = {
    "already solved": Level.is_solved,
    "player on a target": lambda level: level.player in level.targets and not level.is_solved(),
    "a box must leave its target": must_leave_a_target,
    "smallest": lambda level: len(level.tiles) == 15,
    "largest": lambda level: len(level.tiles) == 42,
    "widest": lambda level: level.width == 11,
    "tallest": lambda level: level.height == 12,
    "one move": lambda level: reference.optimum(level, "moves") == (1,),
    "a box starts in a corner": has_a_box_in_a_corner,
    "boxes end in a block": has_a_block,
    "most boxes": lambda level: len(level.boxes) == 3,
    "long answer": lambda level: reference.optimum(level, "moves") >= (15,),
}


@pytest.mark.parametrize("style", STYLES)
def test_each_kind_is_what_it_says(style):
    levels = list(generate(**SUBTASK, edge=True, style=style, count=36))
    kinds = [level.title.partition(": ")[2] for level in levels]
    assert set(kinds) == set(KINDS)
    for level, kind in zip(levels, kinds, strict=True):
        reference.replay(level, level.solution)
        assert IS_OF_KIND[kind](level), f"{kind}\n{level}"
        assert Level(str(level)) == level
        assert len(level.tiles) <= 42
        assert 1 <= len(level.boxes) <= 3
    assert list(generate(**SUBTASK, edge=True, style=style, count=36, jobs=2)) == levels


@pytest.mark.parametrize("fixed", [(3, 9, 1), (7, 7, 1), (5, 5, 4), (16, 16, 5), (20, 20, 8)])
def test_edge_cases_keep_to_one_size(fixed):
    request = dict(zip(("rows", "cols", "boxes"), fixed, strict=True))
    assert set(map(size, generate(**request, edge=True, count=12))) == {fixed}


def test_edge_cases_take_a_split_and_an_objective():
    for level in generate(**SUBTASK, edge=True, split="train", optimal="moves", count=12):
        assert split_of(level) == "train"
        assert (level.fewest_moves,) == reference.optimum(level, "moves")


def test_ranges_give_every_size_that_fits_and_no_other():
    levels = generate(rows=(1, 7), cols=(5, 10**30), max_cells=30, boxes=(2, 3), count=300)
    shapes = [(3, 7), (3, 8), (3, 9), (3, 10), (4, 5), (4, 6), (4, 7), (5, 5), (5, 6), (6, 5)]
    sizes = set(map(size, levels))
    assert sizes - {(3, 6, 2)} == {(*shape, boxes) for shape in shapes for boxes in (2, 3)}


def test_a_range_of_one_number_is_that_number():
    ranges = generate(rows=(7, 7), cols=(8, 8), boxes=(2, 2), max_cells=56, count=5)
    assert list(ranges) == list(generate(rows=7, cols=8, boxes=2, count=5))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rows": (9, 8)}, "rows cannot be at least 9 and at most 8"),
        ({"boxes": (0, 2)}, "boxes must be at least 1"),
        ({"max_cells": 14}, "no such board of at most 14 cells"),
        ({"rows": 9, "cols": 9}, "9 by 9 has over 42 cells"),
        ({"edge": True, "hard": 1}, "edge cases cannot"),
        ({"edge": True, "max_moves": 9}, "edge cases cannot"),
        ({"against": "auto"}, "give an effort too"),
        ({"against": "dfs", "hard": 1}, "opponent must be one of"),
    ],
    ids=str,
)
def test_an_impossible_request_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        generate(**SUBTASK | change)
