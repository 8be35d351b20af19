"""The search of a level that falls into parts."""

from collections import Counter

import pytest

import sokoban
from sokoban._path import full_walk
from sokoban._search.config import CONFIG
from sokoban._search.decomposition.division import Floor, balanced_rooms, independent_parts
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

# Boxes can go through both doors, and one has to go through the second.
ROOMS = sokoban.Level.from_rows(
    [
        "#################",
        "#    ##    ##   #",
        "# $. ## $  ##   #",
        "#@      $     . #",
        "# $. ##  . ##   #",
        "#    ##    ##   #",
        "#################",
    ]
)


def finish(level, by_rooms=False):
    outcome, search = run_to_end(Procedure(solve_by_parts, level, CONFIG, by_rooms))
    return outcome, list(search.pushes())


def test_a_part_leaves_the_player_a_way_to_the_next():
    for level in orientations(DOOR):
        outcome, pushes = finish(level)
        assert outcome == "solved"
        reference.replay(level, full_walk(level, pushes))


def test_rooms_are_solved_apart_though_boxes_could_change_rooms():
    for level in orientations(ROOMS):
        floor = Floor(level)
        assert len(independent_parts(floor)) == 1
        assert [
            len(room & floor.boxes) for room in balanced_rooms(floor) if room & floor.boxes
        ] == [2, 2]
        outcome, pushes = finish(level, by_rooms=True)
        assert outcome == "solved"
        reference.replay(level, full_walk(level, pushes))


def test_rooms_cover_the_floor_once_and_each_has_a_target_for_every_box():
    for level in random_levels(100, 7, 12, 4, walls=0.35, solvable=True):
        floor = Floor(level)
        rooms = balanced_rooms(floor)
        assert sorted(tile for room in rooms for tile in room) == sorted(floor.tiles)
        assert all(len(room & floor.boxes) == len(room & floor.targets) for room in rooms)


def test_a_box_that_is_walled_off_from_the_targets_leaves_no_rooms():
    assert balanced_rooms(Floor(sokoban.Level("########|#@$ # .#|########"))) == []


@pytest.mark.parametrize("by_rooms", [False, True])
def test_it_declines_a_level_of_one_part(by_rooms):
    level = sokoban.Level("#######|#     #|# $$  #|#@ .. #|#######")
    assert finish(level, by_rooms) == ("gave-up", [])


@pytest.mark.parametrize("by_rooms", [False, True])
def test_every_solution_is_legal(by_rooms):
    outcomes = Counter()
    for level in random_levels(300, 7, 12, 4, walls=0.35, solvable=True):
        outcome, pushes = finish(level, by_rooms)
        outcomes[outcome] += 1
        if outcome == "solved":
            reference.replay(level, full_walk(level, pushes))
    assert min(outcomes["solved"], outcomes["gave-up"]) > 20
