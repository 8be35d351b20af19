"""The delivery search: large, easy levels."""

from collections import Counter
from random import Random

import pytest

import sokoban
from sokoban import Level
from sokoban._path import full_walk
from sokoban._search.greedy.search import GreedySearch
from tests import reference
from tests.random_levels import random_levels
from tests.searching import PLENTY, open_room, orientations, run_to_end


def finish(level, memory_limit=PLENTY, work=1_000_000):
    outcome, search = run_to_end(GreedySearch(level), work, memory_limit)
    assert bool(search.pushes()) == (outcome == "solved" and not level.is_solved())
    if outcome == "solved":
        assert level.apply(full_walk(level, search.pushes())).is_solved()
    return outcome, search


def scattered(size, boxes, pillars=False):
    """Return a square room with boxes and targets at random, none of them beside another."""
    inside = range(size - 2)
    board = [["#" if pillars and r % 6 == c % 6 == 2 else " " for c in inside] for r in inside]
    places = [(row, column) for row in inside[1:-1:2] for column in inside[1:-1:2]]
    for tile, (row, column) in zip("$." * boxes, Random(0).sample(places, 2 * boxes), strict=True):
        board[row][column] = tile
    board[0][0] = "@"
    return open_room(size, size, *map("".join, board))


# The targets lie behind a door, and must be filled from the far end.
STORE = open_room(18, 20, "@", *[" $" * 6, ""] * 4, "########## #######", *[""] * 2, *["." * 6] * 4)


@pytest.mark.parametrize("pillars", [False, True])
def test_a_large_room_takes_one_delivery_a_box(pillars):
    outcome, search = finish(scattered(200, 600, pillars))
    assert (outcome, search.nodes) == ("solved", 600)


def test_boxes_are_paired_with_targets_and_not_just_the_nearest():
    level = open_room(30, 60, "@", *["  $   ." * 8, ""] * 12)
    for turned in orientations(level):
        assert len(finish(turned)[1].pushes()) == 4 * 8 * 12


def test_a_box_on_a_target_makes_way_for_one_that_it_pins():
    bystanders = ["  *" * 12, "", ""] * 10
    level = open_room(40, 40, "@", "", "  *$", "   #", "", *bystanders, " " * 30 + ".")
    for turned in orientations(level):
        outcome, search = finish(turned)
        assert outcome == "solved"
        assert len(search.pushes()) < 70


def test_a_store_is_filled_in_one_pass_in_every_orientation():
    for level in orientations(STORE):
        outcome, search = finish(level)
        assert (outcome, search.nodes) == ("solved", 24)


@pytest.mark.parametrize(
    "level",
    [
        "########|#.  $ .#|#   $  #|#     @#|########",
        "########|#   ####|#@$ * .#|########",
        "##########|#     ####|#@$ $ . .#|#     ####|##########",
    ],
    ids=["one target suits a box", "a box moves on", "a door is a target"],
)
def test_small_tangles(level):
    for turned in orientations(Level(level)):
        assert finish(turned)[0] == "solved"


@pytest.mark.parametrize("shape", [(7, 7, 3), (9, 12, 8), (3, 12, 1), (14, 14, 20)])
def test_on_puzzles_it_ends_and_what_it_finds_is_legal(shape):
    outcomes = Counter(finish(level)[0] for level in random_levels(30, *shape))
    assert set(outcomes) >= {"solved", "gave-up"}


@pytest.mark.parametrize(
    ("level", "ending"), [("####|#@*#|####", "solved"), ("#######|#@.#$ #|#######", "unsolvable")]
)
def test_a_level_with_nothing_to_deliver_has_its_verdict_at_once(level, ending):
    assert finish(Level(level))[0] == ending


def test_the_size_of_a_slice_changes_nothing():
    assert len({tuple(finish(STORE, work=work)[1].pushes()) for work in (1, 100_000, 10**18)}) == 1


def test_every_memory_limit_is_kept():
    needed = finish(STORE)[1].memory_used
    outcomes = {finish(STORE, needed * part // 60)[0] for part in range(90)}
    assert outcomes == {"memory-limit", "solved"}


def test_solve_brings_the_search_in():
    level = scattered(130, 140)
    reference.replay(level, sokoban.solve(level, memory_limit=30 << 20).solution)
