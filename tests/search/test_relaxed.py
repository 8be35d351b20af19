"""The relaxed search's bound is never too high, and the proofs that rest on it are right."""

import pytest

from sokoban import Level
from sokoban._path import full_walk
from sokoban._search.relaxed.search import RelaxedSearch
from tests import reference
from tests.random_levels import random_levels
from tests.searching import PLENTY, orientations, run_to_end, search

# Two boxes stand in line with a door, and one must step aside.
CROWDED_DOOR = Level("#####|#   #|#   #####|# $$  ..#|#@  #####|#   #|#####")


def relax(level, memory_limit=PLENTY):
    outcome, relaxed = run_to_end(RelaxedSearch, level, 1000, memory_limit)
    assert bool(relaxed.pushes()) <= (outcome == "solved")
    if outcome == "solved":
        reference.replay(level, full_walk(level, relaxed.pushes()))
    return relaxed


def test_the_bound_against_the_reference():
    for level in random_levels(150, 6, 7, 3):
        best, relaxed = reference.best(level, "pushes"), relax(level)
        assert relaxed.lower_bound <= best.pushes if best else not relaxed.pushes(), repr(level)


@pytest.mark.parametrize(("height", "width", "boxes"), [(8, 8, 5), (9, 10, 6), (7, 60, 4)])
def test_the_bound_against_the_optimal_search(height, width, boxes):
    met = 0
    for level in random_levels(100, height, width, boxes, walls=0.25, solvable=True):
        fewest = reference.replay(level, search(level, "pushes").solution).pushes
        relaxed = relax(level)
        assert relaxed.lower_bound <= fewest, repr(level)
        met += len(relaxed.pushes()) == fewest
    assert met > 50


def test_it_counts_the_pushes_that_boxes_cost_one_another():
    for level in orientations(CROWDED_DOOR):
        relaxed = relax(level)
        assert relaxed.lower_bound == len(relaxed.pushes()) == 10


def test_any_memory_limit_keeps_the_bound_true():
    for limit in range(0, 60_000, 200):
        assert relax(CROWDED_DOOR, limit).lower_bound <= 10
