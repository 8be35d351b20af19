"""The proof in bounded memory."""

import pytest

import sokoban
from sokoban import _limits
from sokoban._core import PushSearch
from sokoban._search.config import CONFIG
from tests import reference
from tests.random_levels import random_levels
from tests.searching import (
    EAGER,
    OPEN_ROOM,
    PLENTY,
    WIDE,
    check,
    open_room,
    search,
)

OBJECTIVES = pytest.mark.parametrize("objective", reference.MEASURES)
ROOM = open_room(8, 8, "@", " $ $", "  $", "", "", "   ...")


@OBJECTIVES
@pytest.mark.parametrize("config", [CONFIG, WIDE, EAGER], ids=["usual", "wide", "eager"])
def test_it_agrees_with_the_reference(objective, config):
    limit = 4 << 20 if config is EAGER else 200_000
    for level in random_levels(20, 7, 7, 2) + random_levels(15, 6, 7, 3, solvable=True):
        outcome = search(level, objective, config, memory_limit=limit, deepens=True)
        check(level, objective, outcome, reference.best(level, objective))


@OBJECTIVES
def test_its_bound_is_true_all_along_with_a_table_that_overflows(objective):
    for level in random_levels(6, 8, 8, 4, solvable=True):
        best = reference.replay(level, search(level, objective).solution)
        least = reference.MEASURES[objective](best)[0]
        deepening = PushSearch(level, CONFIG, objective, deepens=True)
        deepening.must_beat(best.pushes + 2, best.moves + 2)
        while (status := deepening.run(20_000, 140_000)) is None:
            assert deepening.lower_bound <= least
        assert (status, deepening.lower_bound) == ("solved", least)


@pytest.mark.parametrize(("objective", "limit"), [("moves", 150_000), ("pushes-moves", 200_000)])
def test_a_proof_that_fills_its_memory_goes_on_against_a_clock(objective, limit):
    options = {"optimal": objective, "memory_limit": limit}
    assert sokoban.solve(ROOM, **options).status == "memory-limit"
    result = sokoban.solve(ROOM, **options, time_limit=3600)
    assert result.optimal == objective
    roomy = sokoban.solve(ROOM, optimal=objective, memory_limit=PLENTY)
    measure = reference.MEASURES[objective]
    assert measure(reference.replay(ROOM, result.solution)) == measure(roomy)


def test_running_out_of_time_there_still_asks_for_memory(monkeypatch):
    slices = []
    monkeypatch.setattr(_limits, "perf_counter", lambda: 1e18 * (len(slices) > 60))
    result = sokoban.solve(
        OPEN_ROOM,
        optimal="moves-pushes",
        memory_limit=500_000,
        time_limit=1,
        progress=slices.append,
    )
    assert (result.status, len(slices)) == ("memory-limit", 61)
    assert result.lower_bound < reference.replay(OPEN_ROOM, result.best_solution).moves
