"""Each pruning rule drops only what it may.

Every trap below got a wrong verdict or a false optimum from a core whose rule was broken in
the way that its name says.
"""

import pytest

from sokoban import Level
from tests import reference
from tests.random_levels import random_levels
from tests.searching import (
    EAGER,
    check_every_strategy,
    open_room,
    orientations,
    search,
)

TRAPS = {
    "sides: taking joined sides for apart": "######|#   @#|# .$$#|# # .#|##   #|######",
    "dead cells: missing a side of a target": "######|# @#.#|# $#.#|#  $ #|#    #|######",
    "dead cells: keeping only the nearest route": "######|#    #|#@$. #|# $###|#  . #|######",
    "matching: never changing a box's target": "######|#    #|## $ #|## $@#|#.  .#|######",
    "matching: swaps, but no longer chains": "######|# .$+#|#  .##|# $$ #|#   ##|######",
    "freeze: counting boxes on targets": "######|#.  ##|#    #|#$   #|#+$ ##|######",
    "freeze: counting a box that can leave": "######|#   ##|#@$  #|# $. #|##  .#|######",
    "table of 2: missing a choice of goals": "#######|#     #|#. ## #|# $.$@#|#  .$ #|#######",
    "table of 2: missing a region to end in": "#######|#   # #|#@$.  #|#. #$ #|# *   #|#######",
    "table of 3: missing a region to end in": "#######|# . $ #|#+*$  #|# $   #|#.$.###|#######",
    "corral: entering one that is finished": "######|# @  #|#$$  #|#.*.##|#  # #|######",
    "corral: a push is out of reach": "######|#.  ##|##.$ #|#.$$ #|# @  #|######",
    "corral: a push leads outward": "#######|#@$ .##|##..# #|# $ $ #|##    #|#######",
    "corral: used where walks count": "######|#    #|# .$ #|# #$@#|#.#  #|######",
    "dominance: the new node is nearer": "######|#.$@##|#  $ #|#    #|#.  ##|######",
    "dominance: the old node is nearer": "#######|##. $@#|#.. $ #|##$ ###|#     #|#######",
    "duplicates: the player is elsewhere": "######|#    #|#    #|# $$##|##+. #|######",
    "stopping: the first meeting is not the best": "######|#    #|# ##$#|# .$ #|#   +#|######",
}


@pytest.mark.parametrize("board", TRAPS.values(), ids=TRAPS)
def test_a_rule_keeps_the_best_solution(board):
    check_every_strategy(Level(board))


def test_a_table_of_3_has_every_choice_of_goals():
    """Other searches solve this before they build that table. Eager zones bring it forward."""
    for level in orientations(Level("#######|#+ .###|# **  #|##$   #|##  $ #|#.  $ #|#######")):
        outcome = search(level, "abstraction", EAGER)
        assert outcome.status == "solved"
        reference.replay(level, outcome.solution)


def test_corrals_and_tables_keep_the_fewest_pushes():
    """Plain BFS uses neither, and can finish levels that are too large for the reference."""
    for level in random_levels(60, 7, 8, 5, walls=0.2) + random_levels(60, 8, 8, 4, walls=0.25):
        plain = search(level, "bfs")
        assert search(level).status == plain.status, level
        assert pushes_in(search(level, "pushes")) == pushes_in(plain), level


def pushes_in(outcome):
    return outcome.solution and sum(map(str.isupper, outcome.solution))


# Each fault lies in the corner of a room where three more boxes could wander for hours.
HOPELESS = {
    "a box in a corner": ["$", " ."],
    "a box along a wall": ["   $", " ."],
    "a box that the player cannot get behind": ["  #", "  $.", "###"],
    "two boxes for one target": [" $ $ .", " ."],
    "two boxes frozen along a wall": [" $$ .."],
}


@pytest.mark.parametrize("rows", HOPELESS.values(), ids=HOPELESS)
def test_a_rule_sees_a_deadlock_at_once(rows):
    for level in orientations(open_room(16, 16, *rows, "", "", "  @ $ $ $", "", "    ...")):
        outcome = search(level, memory_limit=1 << 24)
        assert outcome.status == "unsolvable"
        assert outcome.nodes < 50_000
