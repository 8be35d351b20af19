"""The bound on moves from cost partitioning is never too high, and it sees the walking."""

import pytest

from sokoban._core import PushSearch
from tests import reference
from tests.random_levels import random_levels
from tests.searching import (
    EAGER,
    PLENTY,
    check,
    open_room,
    search,
    solvable_positions,
)

# Each box needs two pushes. The rest of the 50 moves is walking from corner to corner.
FOUR_CORNERS = open_room(14, 14, "", " $ .    . $", *[""] * 4, "     @", "", "", "", " $ .    . $")


def bounds(level, objective="moves"):
    """Yield the lower bound after each step of a search that partitions the costs at once."""
    core = PushSearch(level, EAGER, objective)
    while core.run(1, PLENTY) is None:
        yield core.lower_bound
    yield core.lower_bound


@pytest.mark.parametrize(("count", "size", "boxes"), [(2, 7, 1), (3, 6, 2), (2, 6, 3)])
def test_the_bound_is_below_the_distance_of_every_position(count, size, boxes):
    for level in random_levels(count, size, size, boxes, walls=0.1, solvable=True):
        for position, distance in solvable_positions(level, "moves"):
            assert max(bounds(position)) == distance, repr(position)


def test_so_is_the_matching_alone_for_pushes():
    for level in random_levels(2, 6, 6, 3, walls=0.1, solvable=True):
        for position, distance in solvable_positions(level, "pushes"):
            assert max(bounds(position, "pushes")) == distance, repr(position)


@pytest.mark.parametrize("strategy", ["moves", "moves-pushes", "pushes-moves"])
def test_against_the_reference(strategy):
    for level in random_levels(40, 7, 7, 2) + random_levels(20, 6, 6, 4):
        check(level, strategy, search(level, strategy, EAGER), reference.best(level, strategy))


@pytest.mark.parametrize("strategy", ["moves", "moves-pushes", "pushes-moves"])
def test_against_the_search_without_it(strategy):
    for level in random_levels(12, 9, 9, 4, walls=0.15) + random_levels(6, 7, 8, 8):
        plain = search(level, strategy)
        best = plain.solution is not None and reference.replay(level, plain.solution)
        check(level, strategy, search(level, strategy, EAGER), best)


def test_it_sees_the_walks_between_boxes():
    core = PushSearch(FOUR_CORNERS, EAGER, "moves")
    while core.run(1, PLENTY) is None and core.nodes < 5:
        pass
    assert core.lower_bound > 35
