"""The feature-space search, against naive searches."""

from collections import Counter
from random import Random

import pytest

import sokoban
from sokoban._path import full_walk
from sokoban._search.fess.search import FeatureSearch
from tests import reference
from tests.random_levels import random_levels
from tests.searching import PLENTY, open_room, orientations, run_to_end

# The targets must be filled from the far end, past boxes that bar the way to them.
WAREHOUSE = sokoban.Level.from_rows(
    [
        "################",
        "#   #    #     #",
        "# $ $ $$ # $ $ #",
        "#  ##      $#  #",
        "## #  $ ## $  ##",
        "#  $ ## #   $  #",
        "# $   $   ## $ #",
        "#   #      @   #",
        "######## #######",
        "#.......   #####",
        "#.......   #####",
        "#######    #####",
        "################",
    ]
)


def finish(level, memory_limit=PLENTY, work=1_000_000):
    return run_to_end(FeatureSearch, level, work, memory_limit)


def unsolved_levels(*shape, **options):
    return [level for level in random_levels(*shape, **options) if "$" in level.tiles]


def positions_near_death(level, table, steps):
    """Yield the result of each push beside a random walk among the positions that are alive."""
    random = Random(0)
    for _ in range(steps):
        following = {move: level.apply(move) for move in level.legal_moves}
        yield from (after for move, after in following.items() if move.isupper())
        alive = [after for after in following.values() if not table.is_dead(after)]
        level = random.choice(alive or [level])


@pytest.mark.parametrize("shape", [(7, 7, 4), (6, 8, 5), (8, 8, 6)])
def test_deadlock_rules_leave_every_live_position_a_solution(shape):
    outcomes = Counter()
    for level in unsolved_levels(12, *shape, walls=0.25, solvable=True):
        table = sokoban.Table(level, "pushes")
        for position in set(positions_near_death(level, table, 300)):
            outcome, search = finish(position)
            outcomes[outcome] += 1
            if outcome == "solved":
                reference.replay(position, full_walk(position, search.pushes()))
            else:
                assert table.is_dead(position) or position.is_solved(), position
    assert min(outcomes["solved"], outcomes["gave-up"]) > 20


@pytest.mark.parametrize("shape", [(7, 7, 2), (6, 7, 3), (5, 8, 4), (3, 12, 1)])
def test_it_gives_up_only_on_levels_with_no_solution(shape):
    for level in unsolved_levels(40, *shape):
        outcome, search = finish(level)
        assert outcome == ("solved" if reference.is_solvable(level) else "gave-up"), level
        if outcome == "solved":
            reference.replay(level, full_walk(level, search.pushes()))


@pytest.mark.parametrize("shape", [(12, 12, 12), (9, 30, 20), (20, 20, 24)])
def test_levels_with_many_boxes(shape):
    for level in unsolved_levels(2, *shape, solvable=True):
        reference.replay(level, full_walk(level, finish(level)[1].pushes()))


def test_a_packing_order_is_found_in_every_orientation():
    for level in orientations(WAREHOUSE):
        _, search = finish(level)
        reference.replay(level, full_walk(level, search.pushes()))
        assert search.nodes < 2_000


def test_solve_brings_the_search_in():
    reference.replay(WAREHOUSE, sokoban.solve(WAREHOUSE).solution)


def test_the_size_of_a_slice_changes_nothing():
    searches = [finish(WAREHOUSE, work=work)[1] for work in (1, 100_000, 10**18)]
    assert len({(search.nodes, tuple(search.pushes())) for search in searches}) == 1


def test_every_memory_limit_is_kept():
    needed = finish(WAREHOUSE)[1].memory_used
    outcomes = {finish(WAREHOUSE, needed * part // 60)[0] for part in range(64)}
    assert outcomes == {"memory-limit", "solved"}


@pytest.mark.parametrize(
    "level",
    [open_room(80, 80, "@$."), open_room(50, 50, "@$.", *["*" * 40] * 13), open_room(5, 5, "@*")],
    ids=["too wide", "too many boxes", "solved already"],
)
def test_it_declines_at_once(level):
    outcome, search = finish(level)
    assert (outcome, search.memory_used, search.pushes()) == ("gave-up", 0, [])


def test_totals():
    """A fingerprint of the search and of its shortening. A refactoring leaves it alone."""
    levels = [*orientations(WAREHOUSE), *unsolved_levels(6, 11, 11, 14, solvable=True)]
    searches = [finish(level)[1] for level in levels]
    nodes = sum(search.nodes for search in searches)
    assert (nodes, sum(len(search.pushes()) for search in searches)) == (1267, 1801)
