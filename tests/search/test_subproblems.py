"""The proof of unsolvability from a few of the boxes at a time."""

from collections import Counter

import sokoban
from sokoban import Level
from sokoban._search.config import CONFIG
from sokoban._search.decomposition.subproblems import refute
from sokoban._search.scheduler import Procedure
from tests import reference
from tests.random_levels import random_levels
from tests.searching import run_to_end

# The box by the right wall can never move, and so no box can turn the corner beside it.
BOTTLENECK = Level(
    "##########|#        #|## $##   #|#    #   #|##*      #|#     #  #|# *      #|#   ##@  #|"
    "# #      #|# #     ##|#        #|# # # #  #|#   #    #|#    #   #|## ##    #|#  #  # ##|"
    "##  #    #|#       *#|#        #|#    #* ##|#  #     #|#  .    ##|#    #   #|##      ##|"
    "##########"
)


def outcome_of(level, work=1_000_000, memory_limit=1 << 30):
    return run_to_end(Procedure(refute, level, CONFIG), work, memory_limit)[0]


def test_it_refutes_only_unsolvable_levels():
    levels = random_levels(120, 6, 7, 3) + random_levels(40, 6, 6, 5)
    outcomes = Counter((outcome_of(level), reference.is_solvable(level)) for level in levels)
    assert outcomes["unsolvable", False] > 10
    assert not outcomes["unsolvable", True]


def test_it_sees_what_the_pattern_database_misses():
    assert outcome_of(BOTTLENECK, work=1) == "unsolvable"
    assert sokoban.solve(BOTTLENECK, memory_limit=40 << 20).status == "unsolvable"


def test_a_subproblem_that_meets_a_limit_refutes_nothing():
    assert outcome_of(BOTTLENECK, memory_limit=0) == "gave-up"
