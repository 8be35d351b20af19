"""The shortening of every solution that is not proved best in moves."""

from random import Random

import pytest

import sokoban
from sokoban import Level
from sokoban._core import shortened
from sokoban._path import full_walk, list_pushes
from sokoban._search.config import CONFIG
from tests import reference
from tests.random_levels import random_levels
from tests.searching import open_room, orientations, search

SAMPLE = Level("#########|#  $@$..#|#   #####|#########")


def shorten(level, moves, work=0):
    pushes = list_pushes(level, moves)
    return full_walk(level, shortened(level, CONFIG, pushes, work))


@pytest.mark.parametrize("options", [{}, {"optimal": "pushes"}, {"method": "bfs"}])
def test_the_sample_takes_the_fewest_moves(options):
    assert {sokoban.solve(level, **options).moves for level in orientations(SAMPLE)} == {13}


def test_hints_take_the_fewest_moves():
    for level in orientations(SAMPLE):
        game = ""
        while moves := sokoban.hint(level, game).moves:
            game += moves
        assert len(game) == 13


@pytest.mark.parametrize(
    ("rows", "given", "short"),
    [
        (["", "@$  ."], "RRRRurrdL", "RRR"),  # There and back.
        (["@", " $", "", "   ."], "dRurDldRurD", "dRRurDD"),  # A zigzag.
    ],
)
def test_wasted_pushes_and_turns_go(rows, given, short):
    level = open_room(8, 12, *rows)
    assert shorten(level, given) == short


def test_a_solution_ends_at_its_first_win():
    assert shorten(open_room(6, 9, "", "@$.", ""), "RRurrdL") == "R"


@pytest.mark.parametrize("work", [0, 10**9])
@pytest.mark.parametrize(
    ("height", "width", "boxes"), [(7, 7, 3), (12, 11, 4), (16, 16, 5), (20, 22, 6), (70, 70, 3)]
)
def test_a_wandering_solution_stays_legal_and_gets_no_longer(height, width, boxes, work):
    random, saved = Random(height), 0
    for level in random_levels(4 if height > 20 else 25, height, width, boxes, solvable=True):
        moves, position = "", level
        for _ in range(60):
            move = random.choice(position.legal_moves or ["l"])
            after = position.apply(move, lenient=True)
            if after != position and (move.islower() or search(after).solution):
                moves, position = moves + move, after
        moves += search(position).solution
        before = reference.replay(level, moves)
        after = reference.replay(level, shorten(level, moves, work))
        assert after.moves <= before.moves
        assert after.pushes <= before.pushes
        saved += len(full_walk(level, list_pushes(level, moves))) - after.moves
    assert saved > 0


def test_answers_total_within_a_tenth_of_the_fewest_moves():
    levels = list(sokoban.generate(rows=10, cols=10, boxes=4, count=100, min_moves=30))
    fewest = sum(sokoban.solve(level, optimal="moves").moves for level in levels)
    assert sum(sokoban.solve(level).moves for level in levels) <= 1.1 * fewest
