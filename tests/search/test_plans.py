"""Other plans: the feature search within some pushes, and what `improve` and proofs gain by it."""

from random import Random

import pytest

import sokoban
from sokoban import Level
from sokoban._core import Search
from sokoban._path import full_walk
from sokoban._search.fess.search import FeatureSearch
from sokoban._search.portfolio.optimal import OptimalPortfolio
from sokoban._search.portfolio.plan_finder import PlanFinder
from sokoban._search.portfolio.plans import PlanPool
from tests import reference
from tests.random_levels import random_levels
from tests.searching import PLENTY, open_room, search


def unsolved(count, *shape):
    return [level for level in random_levels(count, *shape, solvable=True) if not level.is_solved()]


def test_a_restricted_search_makes_only_the_allowed_pushes():
    random = Random(0)
    for level in unsolved(15, 8, 9, 5) + unsolved(15, 9, 8, 5):
        known = FeatureSearch(level.tiles.encode(), level.width)
        assert known.run(10**9, PLENTY) == "solved"
        allowed = bytearray(random.getrandbits(4) & random.getrandbits(4) for _ in level.tiles)
        for tile, direction in known.pushes():
            allowed[tile] |= 1 << direction
        restricted = FeatureSearch(level.tiles.encode(), level.width, 1, allowed=bytes(allowed))
        assert restricted.run(10**9, PLENTY) == "solved"
        assert all(allowed[tile] >> direction & 1 for tile, direction in restricted.pushes())
        reference.replay(level, full_walk(level, restricted.pushes()))


def test_masks_must_fit_the_board():
    with pytest.raises(ValueError, match="do not fit"):
        FeatureSearch(b"######@$.######", 5, allowed=b"")


def test_the_pool_finds_and_improves_plans_of_its_own():
    for level in unsolved(4, 9, 9, 7):
        pool = PlanPool(level, "pushes", PlanFinder(level, "pushes", bytearray(len(level.tiles))))
        fewest = reference.replay(level, search(level, "pushes").solution).pushes
        for _ in range(500):
            pool.run(3_000_000, PLENTY)
            if pool.best and reference.replay(level, pool.best).pushes == fewest:
                break
        assert reference.replay(level, pool.best).pushes == fewest


def test_a_bound_and_a_plan_meet_where_the_optimal_order_cannot_finish():
    room = Level(
        "############|#    #   ###|# $$ # #$ ##|# $  #    ##|# $  $@$* ##|#    # ..###|"
        "# $  ###.###|## .## *. ##|# ..*#.$ ###|# *.$.**####|############"
    )
    assert search(room, "pushes", memory_limit=8 << 20).status == "memory-limit"
    result = sokoban.solve(room, optimal="pushes", memory_limit=8 << 20)
    assert reference.replay(room, result.solution).pushes == result.lower_bound == 45


def test_a_proof_that_filled_its_memory_starts_again_with_a_solution_to_beat():
    level = open_room(9, 9, "@", " $ $ $", *[""] * 4, "    ...")
    fewest = sokoban.solve(level, optimal="moves").moves
    full = Search(level.tiles.encode(), level.width, "moves")
    assert full.run(10**9, 50_000) == "memory-limit"
    portfolio = OptimalPortfolio(level, full, "moves", 1, given=search(level, "pushes").solution)
    while (status := portfolio.run(10**6, PLENTY)) is None:
        pass
    assert (status, portfolio.lower_bound) == ("solved", fewest)
