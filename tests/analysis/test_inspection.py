"""`inspect`: every claim agrees with the reference, and none goes beyond what was proved."""

import pytest

from sokoban import Level, inspect
from sokoban.canonical import mirror_images, transposed
from sokoban.level import split_rows
from tests import reference
from tests.random_levels import random_levels
from tests.samples import DEAD, OPEN_ROOM, SOLVED

LEVELS = [*random_levels(15, solvable=True), *random_levels(15, 6, 6, 3, solvable=True)]


@pytest.mark.parametrize("level", LEVELS + random_levels(10))
def test_claims_agree_with_the_reference(level):
    found = inspect(level)
    assert found.solvable == reference.is_solvable(level)
    if not found.solvable:
        assert (found.status, found.difficulty, found.unused_floor) == ("unsolvable", None, None)
        return
    (moves,), (pushes,) = (reference.optimum(level, measure) for measure in ("moves", "pushes"))
    assert (found.status, found.fewest_moves, found.fewest_pushes) == ("solved", moves, pushes)
    assert (found.move_bounds, found.push_bounds) == ((moves, moves), (pushes, pushes))
    assert reference.replay(level, found.solution).moves == moves
    floor, _, position = reference.parse(level)
    touched, idle = {position[0], *position[1]}, set(position[1])
    for letter in found.solution.lower():
        position = reference.step(floor, position, letter)
        touched |= {position[0], *position[1]}
        idle &= position[1]
    sealed = [cell for room in found.sealed_rooms for cell in room if cell not in touched]
    gaps = {
        (r, c) for r, c in floor if not floor & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
    }
    assert sorted([*found.unused_floor, *sealed]) == sorted(floor - touched - gaps)
    assert sorted(found.idle_boxes + found.walled_off_boxes) == sorted(idle)


def test_rooms_are_sealed_but_the_outside_is_not():
    found = inspect(Level("  ######### *|###@$.# # #|#* ####*# #|###########"))
    assert found.sealed_rooms == (((1, 7), (2, 7)), ((1, 9), (2, 9)), ((2, 1), (2, 2)))
    assert found.walled_off_boxes == ((0, 12), (2, 1), (2, 7))
    assert found.unused_floor == found.idle_boxes == ()
    assert inspect(Level("#######|#@$.# #|#######")).sealed_rooms == ()


def test_too_many_boxes_to_match_in_time_are_not_rated():
    level = Level.from_rows(["#######", "###@###", *["#.$ $.#"] * 201, "#######"])
    found = inspect(level, time_limit=0, solutions=["dLrRl" * 201])
    assert (found.fewest_pushes, found.detours, found.difficulty) == (402, None, None)


@pytest.mark.parametrize(
    ("board", "lines", "changes", "detours", "difficulty"),
    [
        ("#######|#.@$  #|###   #|#######", 2, 1, 1, 20),  # 9.4 * 7 / 3**1.01 / 1.29**0.35
        ("########|#   ####|#@$ * .#|########", 2, 2, 0, 43),  # 9.4 * 11 / 2**1.01 / 1.63**0.35
        ("#######|#.$@$.#|#######", 2, 2, 0, 17),  # 9.4 * 2 / 1.33**0.35
        (SOLVED, 0, 0, 0, 7),
    ],
)
def test_measures(board, lines, changes, detours, difficulty):
    assert inspect(Level(board))[-4:] == (lines, changes, detours, difficulty)


def test_difficulty_is_the_same_however_a_level_is_turned():
    for level in LEVELS[::5]:
        views = (level.tiles, level.width), (transposed(level.tiles, level.width), level.height)
        boards = [split_rows(image, w) for tiles, w in views for image in mirror_images(tiles, w)]
        assert len({inspect(Level.from_rows(rows)).difficulty for rows in boards}) == 1


def test_an_unsolvable_level_has_a_reason():
    found = inspect(Level(DEAD), solutions=["l", "R", "what?"])
    assert (found.solvable, found.stuck) == (False, ((1, 3),))
    assert found.reason.endswith("the box at row 2, column 4 can reach no target")


def test_a_limit_leaves_bounds_and_no_optimum():
    level = Level(OPEN_ROOM)
    found = inspect(level, time_limit=0)
    assert (found.status, found.solvable, found.fewest_moves) == ("time-limit", True, None)
    assert found.move_bounds[0] < found.move_bounds[1] == reference.replay(level, found.solution)[0]

    assert inspect(level, memory_limit=0)[:2] == ("memory-limit", None)
    saved = inspect(level, memory_limit=0, solutions=["u", f"{found.solution.lower()}u"])
    assert (saved.status, saved.solution) == ("memory-limit", found.solution)
