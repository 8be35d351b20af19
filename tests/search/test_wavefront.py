"""The wavefront search finds the fewest moves, and its bound is never too high."""

import pytest

from sokoban._path import full_walk
from sokoban._search.config import CONFIG
from sokoban._search.wavefront.search import WavefrontSearch
from tests import reference
from tests.random_levels import random_levels
from tests.searching import (
    EAGER,
    OPEN_ROOM,
    PLENTY,
    Outcome,
    check,
    open_room,
    run_to_end,
    search,
    solvable_positions,
)


def wavefront(level, eager=False, memory_limit=PLENTY):
    status, ended = run_to_end(
        WavefrontSearch(level, EAGER if eager else CONFIG), 10_000, memory_limit
    )
    solution = full_walk(level, ended.pushes()) if status == "solved" else None
    return Outcome(status, solution, ended.nodes)


def bounds(level):
    """Yield the lower bound after each layer of a search that has the axes at once."""
    waves = WavefrontSearch(level, EAGER)
    while waves.run(0, PLENTY) is None:
        yield waves.lower_bound
        waves.run(1, PLENTY)
    yield waves.lower_bound


@pytest.mark.parametrize(("count", "size", "boxes"), [(2, 7, 1), (3, 6, 2), (2, 6, 3)])
def test_the_bound_is_below_the_distance_of_every_position(count, size, boxes):
    for level in random_levels(count, size, size, boxes, walls=0.1, solvable=True):
        for position, distance in solvable_positions(level, "moves"):
            assert max(bounds(position)) == distance, repr(position)


def test_against_the_reference():
    for level in random_levels(40, 7, 7, 2) + random_levels(20, 6, 6, 4):
        best = reference.best(level, "moves")
        for eager in False, True:
            check(level, "moves", wavefront(level, eager), best)


@pytest.mark.parametrize("shape", [(10, 10, 4), (9, 14, 3), (16, 16, 2), (5, 50, 2)], ids=str)
def test_against_the_push_search_on_each_bitboard(shape):
    for level in random_levels(4, *shape, walls=0.1, solvable=True) + random_levels(4, *shape):
        pushed = search(level, "moves")
        best = pushed.solution is not None and reference.replay(level, pushed.solution)
        for eager in False, True:
            check(level, "moves", wavefront(level, eager), best)


def test_the_bound_sees_the_walks_between_boxes():
    level = open_room(10, 10, "", ".$", "", "    @", "", "", "      $.")
    assert next(bounds(level)) == 8  # Two pushes, and six steps at least.


def test_it_soon_gives_up_on_a_large_room():
    status, ended = run_to_end(WavefrontSearch(OPEN_ROOM, CONFIG), 10_000, PLENTY)
    assert (status, len(ended.pushes())) == ("gave-up", 0)
    assert ended.memory_used < 8 << 20
    assert wavefront(open_room(20, 20, "@$.")).status == "gave-up"


@pytest.mark.parametrize("eager", [False, True])
def test_any_memory_limit_is_kept_and_proves_nothing_false(eager):
    (level,) = random_levels(1, 9, 9, 4, walls=0.1, solvable=True)
    outcomes = {wavefront(level, eager, limit) for limit in (*range(0, 400_000, 3000), PLENTY)}
    assert {outcome[:2] for outcome in outcomes} == {
        ("memory-limit", None),
        wavefront(level, eager)[:2],
    }
