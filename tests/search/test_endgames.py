"""Searches that start again from an opening, with its frozen boxes as walls."""

from array import array

import pytest

import sokoban
from sokoban._path import full_walk
from sokoban._search.config import CONFIG
from sokoban._search.decomposition.endgames import _frozen, solve_endgames
from sokoban._search.decomposition.floor import Floor
from sokoban._search.fess.search import FeatureSearch
from sokoban._search.scheduler import Procedure
from tests import reference
from tests.searching import PLENTY, WAREHOUSE, open_room, orientations, run_to_end


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        (["*", "", "@"], 1),
        ([" *", "", "@"], 0),
        ([" **", "", "@"], 2),
        (["@", " **", " **"], 4),
        (["@", " **", " *"], 0),
        (["@ #", "  **", "   #"], 2),
    ],
)
def test_frozen_boxes(rows, count):
    for level in orientations(open_room(7, 8, *rows)):
        floor = Floor(level)
        assert len(_frozen(floor, {*floor.boxes}, level.width)) == count, level


def test_an_endgame_finishes_its_opening():
    for level in orientations(WAREHOUSE):
        opening = run_to_end(FeatureSearch(level, CONFIG))[1].pushes()[:-20]
        outcome, search = run_to_end(Procedure(solve_endgames, level, CONFIG, [opening]))
        assert outcome == "solved"
        assert search.pushes()[: len(opening)] == opening
        reference.replay(level, full_walk(level, search.pushes()))


def test_a_dead_opening_proves_nothing():
    level = sokoban.Level("########|#@$.$ .#|#  #####|########")
    pushes = array("I", [4 * (level.width + 2) + 3])  # Right, which walls the player off.
    assert Procedure(solve_endgames, level, CONFIG, [pushes]).run(10**8, PLENTY) is None
