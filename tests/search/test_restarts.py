"""Restarts: the feature search within some pushes, and what `improve` and proofs gain by it."""

from random import Random

import pytest

import sokoban
from sokoban import Level
from sokoban._core import PushSearch
from sokoban._path import full_walk
from sokoban._search.config import CONFIG
from sokoban._search.fess.search import FeatureSearch
from sokoban._search.optimizing.pool import Pool
from sokoban._search.optimizing.restarts import restart
from sokoban._search.portfolio.optimal import OptimalPortfolio
from sokoban._search.scheduler import Procedure
from tests import reference
from tests.random_levels import random_levels
from tests.searching import PLENTY, open_room, run_to_end, search


def unsolved(count, *shape):
    return [level for level in random_levels(count, *shape, solvable=True) if not level.is_solved()]


def test_a_restricted_search_makes_only_the_allowed_pushes():
    random = Random(0)
    for level in unsolved(15, 8, 9, 5) + unsolved(15, 9, 8, 5):
        known = FeatureSearch(level, CONFIG)
        assert known.run(10**9, PLENTY) == "solved"
        allowed = bytearray(random.getrandbits(4) & random.getrandbits(4) for _ in level.tiles)
        for push in known.pushes():
            allowed[push // 4] |= 1 << push % 4
        restricted = FeatureSearch(level, CONFIG, 1, allowed=bytes(allowed))
        assert restricted.run(10**9, PLENTY) == "solved"
        assert all(allowed[push // 4] >> push % 4 & 1 for push in restricted.pushes())
        reference.replay(level, full_walk(level, restricted.pushes()))


def test_masks_must_fit_the_board():
    with pytest.raises(ValueError, match="do not fit"):
        FeatureSearch(Level("#####|#@$.#|#####"), CONFIG, allowed=b"")


def test_restarts_find_and_improve_solutions_of_their_own():
    for level in unsolved(4, 9, 9, 7):
        pool = Pool(level, CONFIG, "pushes")
        restarts = Procedure(restart, pool, bytearray(len(level.tiles)))
        fewest = reference.replay(level, search(level, "pushes").solution).pushes
        for _ in range(500):
            restarts.run(3_000_000, PLENTY)
            if pool.best and reference.replay(level, pool.best).pushes == fewest:
                break
        assert reference.replay(level, pool.best).pushes == fewest


def test_a_bound_and_a_solution_meet_where_the_optimal_order_cannot_finish():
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
    full = PushSearch(level, CONFIG, "moves")
    assert full.run(10**9, 50_000) == "memory-limit"
    portfolio = OptimalPortfolio(level, "moves", CONFIG, False, "")
    status, ended = run_to_end(Procedure(portfolio.stages, full))
    assert (status, ended.lower_bound, len(portfolio.pool.best)) == ("solved", fewest, fewest)
