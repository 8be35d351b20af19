# A lane is one search through feature space. Its aim says what the features are.

from libc.stdint cimport int64_t, uint16_t

from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._search.fess.chase cimport Chase
from sokoban._search.fess.feature_space cimport FeatureSpace
from sokoban._search.fess.packing_order cimport Plan


cdef enum Aim:
    UNPACK  # Clear the board in the unpacking game.
    PACK  # Follow the plan that unpacking found.
    SCATTER  # Spread the boxes far from where they begin, and keep the floor open.
    CHASE  # Approach a position that the other way has reached.


cdef struct Lane:
    Aim aim
    int way
    bint is_greedy  # It goes by rank alone, with no weights.
    uint16_t name  # Of its nodes in the tree. It takes a new one whenever it starts afresh.
    NodeId best
    int64_t best_rank
    int64_t work  # In ns.
    FeatureSpace space
    Plan plan
    Chase chase
