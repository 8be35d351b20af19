"""The tables of zones, which must never rule out a position that is on a solution."""

import pytest

import sokoban
from tests import reference
from tests.process import ROOT
from tests.random_levels import random_levels
from tests.searching import EAGER, check, search


@pytest.mark.parametrize(
    ("count", "height", "width", "boxes"), [(60, 7, 7, 2), (60, 6, 7, 3), (30, 6, 6, 5)]
)
def test_eager_tables_agree_with_the_reference(count, height, width, boxes):
    for level in random_levels(count, height, width, boxes):
        check(
            level,
            "abstraction",
            search(level, "abstraction", EAGER),
            reference.best(level, "pushes"),
        )


@pytest.mark.parametrize(("height", "width", "boxes"), [(10, 10, 4), (13, 12, 3), (16, 14, 2)])
def test_eager_tables_agree_with_the_guided_search(height, width, boxes):
    """These have zones of every size, and bitboards of every fixed width."""
    levels = random_levels(25, height, width, boxes, walls=0.3)
    outcomes = [search(level, "abstraction", EAGER) for level in levels]
    assert [outcome.status for outcome in outcomes] == [search(level).status for level in levels]
    assert {outcome.status for outcome in outcomes} == {"solved", "unsolvable"}


@pytest.mark.parametrize(
    ("height", "width", "boxes"),
    [(6, 7, 8), (6, 7, 9), (18, 18, 2), (3, 258, 1)],
    ids=["most boxes", "too many boxes", "most cells", "one row of most cells"],
)
def test_the_limits_of_a_table(height, width, boxes):
    walls = 0 if height == 3 else 0.15
    for level in random_levels(6, height, width, boxes, walls=walls):
        assert search(level, "abstraction", EAGER).status == search(level).status, level


def test_the_course_does_not_depend_on_the_slices():
    for level in random_levels(5, 10, 10, 4):
        assert search(level, "abstraction", EAGER, work=700) == search(level, "abstraction", EAGER)


def test_every_memory_limit_ends_cleanly():
    (level,) = random_levels(1, 10, 10, 4, solvable=True)
    limits = [int(1000 * 1.1**power) for power in range(100)]
    statuses = {search(level, "abstraction", EAGER, memory_limit=size).status for size in limits}
    assert statuses == {"memory-limit", "solved"}


@pytest.mark.parametrize(("name", "status"), [("slow", "solved"), ("unsolvable", "unsolvable")])
def test_bred_levels_get_their_verdict_in_little_memory(name, status):
    for level in sokoban.load(ROOT / "benchmarks" / "levels" / f"{name}.txt")[-3:]:
        assert sokoban.solve(level, memory_limit=40 << 20).status == status
