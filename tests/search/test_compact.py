"""The compact search, whose verdicts the judge's memory rests on."""

import pytest

import sokoban
from sokoban._path import full_walk
from sokoban._search.compact.search import CompactSearch
from tests import reference
from tests.process import ROOT
from tests.random_levels import random_levels
from tests.searching import OPEN_ROOM, run_to_end, search


def verdict(level, *limits):
    """A solution is replayed."""
    status, compact = run_to_end(CompactSearch(level), *limits)
    if status == "solved":
        reference.replay(level, full_walk(level, compact.pushes()))
    return status


@pytest.mark.parametrize("shape", [(80, 7, 7, 1), (60, 7, 7, 2), (60, 6, 7, 3), (30, 6, 6, 5)])
def test_it_agrees_with_the_reference(shape):
    for level in random_levels(*shape):
        assert (verdict(level, 500) == "solved") == reference.is_solvable(level), repr(level)


@pytest.mark.parametrize("shape", [(20, 10, 10, 4), (20, 9, 9, 5), (20, 16, 16, 2), (9, 4, 64, 3)])
def test_it_agrees_with_the_guided_search_where_its_index_grows(shape):
    levels = random_levels(*shape, walls=0.25)
    statuses = [*map(verdict, levels)]
    assert statuses == [search(level).status for level in levels]
    assert {*statuses} == {"solved", "unsolvable"}


def test_it_proves_a_bred_level_unsolvable_with_its_tables():
    level = sokoban.load(ROOT / "benchmarks" / "levels" / "unsolvable.txt")[-1]
    assert verdict(level, 10**7, 42 << 20) == "unsolvable"


@pytest.mark.parametrize("shape", [(1, 9, 9, 6), (1, 20, 20, 2)], ids=["boxes", "cells"])
def test_it_gives_up_beyond_the_size_of_a_state(shape):
    (level,) = random_levels(*shape, solvable=True)
    assert verdict(level) == "gave-up"


def test_every_memory_limit_ends_cleanly():
    (level,) = random_levels(1, 10, 10, 4, solvable=True)
    statuses = {verdict(level, 10**6, int(1000 * 1.2**power)) for power in range(60)}
    assert statuses == {"memory-limit", "solved"}
    assert verdict(OPEN_ROOM, 10**6, 2 << 20) == "memory-limit"
