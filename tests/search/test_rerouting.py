"""Rerouting one box at a time among the pushes of the others."""

from random import Random

import pytest

from sokoban._path import full_walk, list_pushes
from sokoban._search.rerouting.annealing import Annealing
from sokoban._search.rerouting.search import Rerouting
from tests import reference
from tests.search.test_vicinity import unsolved_levels, warehouse, wasteful
from tests.searching import PLENTY, open_room, search


def rerouting_of(level, solution):
    return Rerouting(level.tiles.encode(), level.width, list_pushes(level, solution), False, PLENTY)


def sweep(level, rerouting, box, tolls=None):
    """Return the pushes after one sweep, which must leave a legal solution."""
    rerouting.start_sweep(box, tolls or bytes(len(level.tiles)))
    while rerouting.run(2_000, PLENTY) is None:
        pass
    return reference.replay(level, full_walk(level, rerouting.pushes())).pushes


def annealed(level, solution, memory_limit=PLENTY):
    annealing = Annealing(level, list_pushes(level, solution), "pushes", Random(0))
    while (outcome := annealing.run(100_000, memory_limit)) is None:
        assert annealing.memory_used <= memory_limit
    return outcome, reference.replay(level, full_walk(level, annealing.pushes())).pushes


def test_one_sweep_gives_a_lone_box_its_shortest_route():
    for level in unsolved_levels(30, 8, 8, 1):
        fewest = reference.optimum(level, "pushes")[0]
        assert sweep(level, rerouting_of(level, wasteful(level)), 0) == fewest


@pytest.mark.parametrize("size", [(7, 8, 3), (5, 40, 2), (9, 9, 7)])
def test_any_tolls_leave_a_legal_solution(size):
    random = Random(0)
    for level in unsolved_levels(12, *size):
        rerouting = rerouting_of(level, search(level).solution)
        for box in range(20):
            assert sweep(level, rerouting, box, random.randbytes(len(level.tiles)))


def test_a_stray_takes_the_part_of_a_box_that_came_from_further_away():
    level = open_room(7, 13, "", "", "  .$@   $.")
    # Each box leaves its row, and crosses the room to the target that was beside the other.
    crossed = "ulDldRRRRRRdrU" + "lUluurrdLLLLLLulD"
    assert reference.replay(level, crossed).pushes == 16
    assert sweep(level, rerouting_of(level, crossed), 0) == 2


def test_annealing_cuts_every_detour():
    assert annealed(*warehouse(12)) == ("gave-up", 36)


def test_any_memory_limit_leaves_a_solution_that_is_no_worse():
    level, given = warehouse(6)
    ends = [annealed(level, given, limit) for limit in range(0, 100_000, 2_500)]
    assert (ends[0], ends[-1]) == (("memory-limit", 30), ("gave-up", 18))
    assert all(pushes <= 30 for _, pushes in ends)


def test_tolls_must_fit_the_board():
    with pytest.raises(ValueError, match="do not fit"):
        rerouting_of(*warehouse(2)).start_sweep(0, b"")
