"""From pushes to the full walk, which must refuse whatever a faulty search might give it."""

import pytest

from sokoban import Level
from sokoban._path import full_walk
from tests import reference
from tests.searching import open_room

UP, LEFT, DOWN, RIGHT = range(4)


@pytest.fixture(params=[9, 70], ids=["bitboards", "by the engine"])
def walk(request):
    """Walk in the top left of a room. A push is a box's row, its column and a direction."""

    def walk(board, *pushes):
        level = open_room(request.param, request.param, *board.split("|"))
        tiles = [4 * ((row + 1) * level.width + column + 1) + way for row, column, way in pushes]
        moves = full_walk(level, tiles)
        reference.replay(level, moves)
        return moves

    return walk


def test_pushes_in_each_direction(walk):
    pushes = [(1, 2, UP), (2, 1, LEFT), (3, 2, DOWN), (2, 3, RIGHT)]
    assert walk("  .|  $|.$@$.|  $|  .", *pushes) == "UdLrDuR"


def test_walks_are_shortest_and_go_round_walls_and_boxes(walk):
    assert walk("@#| *| # $.", (2, 3, RIGHT)) == "dddrruR"
    assert len(walk("@||||    $.", (4, 4, RIGHT))) == 8


def test_the_player_may_stand_where_a_box_was(walk):
    assert walk("@$.|#$#|#.#", (0, 1, RIGHT), (1, 1, DOWN)) == "RD"


@pytest.mark.parametrize(("size", "rows", "columns"), [(32, 9, 7), (40, 12, 9)])
def test_more_walks_than_one_flood_holds(size, rows, columns):
    level = open_room(size, size, "@", *[" $.#" * columns, "", ""] * rows)
    pushes = [4 * (row * level.width + column) + RIGHT for row, column in sorted(level.boxes)]
    moves = full_walk(level, pushes)
    reference.replay(level, moves)
    # The first walk, those round each wall in a row, those to the next row's start, and the pushes.
    assert len(moves) == 1 + rows * (columns - 1) * 5 + (rows - 1) * 4 * columns + rows * columns


def test_no_pushes_for_a_solved_level():
    assert full_walk(Level("####|#@*#|####"), []) == ""


ILLEGAL = {
    "no pushes": ("@$.", []),
    "stops short": ("@$ .", [(0, 1, RIGHT)]),
    "goes too far": ("@$.", [(0, 1, RIGHT), (0, 2, RIGHT)]),
    "no box there": ("@ $.", [(0, 1, RIGHT), (0, 2, RIGHT)]),
    "through a wall": ("@$#.", [(0, 1, RIGHT), (0, 2, RIGHT)]),
    "through a box": ("@$*.", [(0, 1, RIGHT), (0, 2, RIGHT)]),
    "from inside a wall": ("@#$.", [(0, 2, RIGHT)]),
    "from inside a box": ("@*$.", [(0, 2, RIGHT)]),
    "from behind a wall": ("@# $.|##", [(0, 3, RIGHT)]),
    "from behind a box": ("@* $.|##", [(0, 3, RIGHT)]),
    "from behind the box just pushed": ("@$. $.|###", [(0, 1, RIGHT), (0, 4, RIGHT)]),
}


@pytest.mark.parametrize(("board", "pushes"), ILLEGAL.values(), ids=ILLEGAL)
def test_illegal_pushes_are_refused(walk, board, pushes):
    with pytest.raises(RuntimeError, match="do not solve the level"):
        walk(board, *pushes)
