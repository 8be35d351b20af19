"""The relaxed search's bound is never too high, and the proofs that rest on it are right."""

import sys
from random import Random

import pytest

from sokoban import Level
from sokoban._path import full_walk
from sokoban._search.config import CONFIG
from sokoban._search.relaxed.bound import RelaxedGames
from sokoban._search.relaxed.search import RelaxedSearch
from sokoban._search.scheduler import Procedure
from tests import reference
from tests.random_levels import random_levels
from tests.searching import (
    PLENTY,
    orientations,
    run_to_end,
    search,
    solvable_positions,
)

# Two boxes stand in line with a door, and one must step aside.
CROWDED_DOOR = Level("#####|#   #|#   #####|# $$  ..#|#@  #####|#   #|#####")
# Filling the targets costs two pushes, which the forward game cannot see.
PACKED_ROOM = Level("########|###    #|##  $ ##|## # . #|# . . ##|##$$ $ #|# +#   #|########")


def relax(level, memory_limit=PLENTY):
    outcome, relaxed = run_to_end(RelaxedSearch(level, CONFIG), 1000, memory_limit)
    assert bool(relaxed.pushes()) <= (outcome == "solved")
    if outcome == "solved":
        reference.replay(level, full_walk(level, relaxed.pushes()))
    return relaxed


def all_games(level):
    return run_to_end(Procedure(RelaxedGames(level, CONFIG).raise_bound), 100_000)


def two_games(level, cut):
    """Return the bound from a forward and a backward game that share out the costs."""
    forward, backward = (
        run_to_end(RelaxedSearch(level, CONFIG, backward=backward, cut=cut), 10**6, PLENTY)[1]
        for backward in (False, True)
    )
    return forward.lower_bound + backward.excess


@pytest.mark.parametrize(("count", "size", "boxes"), [(4, 7, 2), (4, 6, 3), (3, 6, 4)])
def test_the_bound_is_below_the_distance_of_every_position(count, size, boxes):
    random = Random(0)
    for level in random_levels(count, size, size, boxes, walls=0.1, solvable=True):
        for position, distance in solvable_positions(level, "pushes"):
            share = random.choice([0, 0.3, 0.7, 1])
            cut = sum(1 << tile for tile in range(len(level.tiles)) if random.random() < share)
            assert two_games(position, cut) <= distance, (repr(position), cut)


@pytest.mark.parametrize(("height", "width", "boxes"), [(8, 8, 6), (9, 9, 8), (7, 60, 4)])
def test_all_games_against_the_optimal_search(height, width, boxes):
    for level in random_levels(100, height, width, boxes, walls=0.15):
        solution = search(level, "pushes").solution
        outcome, bound = all_games(level)
        if solution is not None:
            assert outcome != "unsolvable", repr(level)
            assert bound.lower_bound <= reference.replay(level, solution).pushes, repr(level)


def test_the_backward_game_sees_what_packing_costs():
    fewest = reference.best(PACKED_ROOM, "pushes").pushes
    for level in orientations(PACKED_ROOM):
        assert relax(level).lower_bound < all_games(level)[1].lower_bound == fewest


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


# Its boxes can move in circles, but never leave, so the bound rises as far as it may.
ENDLESS = Level(
    "###############|#     ##  #@  #|# #       # ..#|# $ $$      ..#|##$$$$ $    ..#|"
    "#  # $ $  # ..#|#   $$  $## ..#|# #   $   # ..#|# # #     # ..#|###############"
)


@pytest.mark.skipif(sys.maxsize < 1 << 32, reason="its limit is fitted to 64-bit structures")
def test_it_goes_on_when_its_patterns_fill_the_memory():
    roomy = relax(ENDLESS)
    cramped = relax(ENDLESS, roomy.memory_used * 13 // 10)
    assert cramped.nodes > roomy.nodes  # It has had to learn some of them again.
    assert min(roomy.excess, cramped.excess) >= 1000
