"""The search of a level that falls into parts."""

from collections import Counter

import sokoban
from sokoban._path import full_walk
from sokoban._search.config import CONFIG
from sokoban._search.decomposition.parts import solve_by_parts
from sokoban._search.scheduler import Procedure
from tests import reference
from tests.random_levels import random_levels
from tests.searching import orientations, run_to_end

# The first room's box blocks the door to the second unless the player ends beyond it.
DOOR = sokoban.Level.from_rows(
    [
        "###############",
        "#   ###   #####",
        "# $  .    #   #",
        "#@  ###   # $ #",
        "######### #  .#",
        "#########   ###",
        "###############",
    ]
)


def finish(level):
    outcome, search = run_to_end(Procedure(solve_by_parts, level, CONFIG))
    return outcome, list(search.pushes())


def test_a_part_leaves_the_player_a_way_to_the_next():
    for level in orientations(DOOR):
        outcome, pushes = finish(level)
        assert outcome == "solved"
        reference.replay(level, full_walk(level, pushes))


def test_it_declines_a_level_of_one_part():
    level = sokoban.Level("#######|#     #|# $$  #|#@ .. #|#######")
    assert finish(level) == ("gave-up", [])


def test_every_solution_is_legal():
    outcomes = Counter()
    for level in random_levels(300, 7, 12, 4, walls=0.35, solvable=True):
        outcome, pushes = finish(level)
        outcomes[outcome] += 1
        if outcome == "solved":
            reference.replay(level, full_walk(level, pushes))
    assert min(outcomes["solved"], outcomes["gave-up"]) > 20
