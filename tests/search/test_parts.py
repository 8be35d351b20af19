"""The search of a level that falls into parts."""

from collections import Counter

import pytest

import sokoban
from sokoban._path import full_walk
from sokoban._search.portfolio.division import Floor, balanced_rooms, independent_parts
from sokoban._search.portfolio.parts import PartsSearch
from tests import reference
from tests.random_levels import random_levels
from tests.searching import PLENTY, orientations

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
    search = PartsSearch(level, by_rooms)
    while (outcome := search.run(1_000_000, PLENTY)) is None:
        pass
    return outcome, search.pushes()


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
