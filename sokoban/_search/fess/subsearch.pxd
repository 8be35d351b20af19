# A sub-search is one search through feature space. Its feature set says what the features are.

from libc.stdint cimport int64_t, uint16_t

from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.work cimport Work
from sokoban._search.fess.chase cimport Chase
from sokoban._search.fess.feature_space cimport FeatureSpace
from sokoban._search.fess.packing_order cimport PackingOrder


cdef enum FeatureSet:
    UNPACK  # Clear the board in the unpacking game.
    PACK  # Follow the packing order that unpacking found.
    SCATTER  # Spread the boxes far from where they begin, and keep the floor open.
    CHASE  # Approach a position that the other search direction has reached.


cdef struct SubSearch:
    FeatureSet feature_set
    int search_dir
    bint is_greedy  # It goes by rank alone, with no weights.
    uint16_t name  # Of its nodes in the tree. It takes a new one whenever it starts afresh.
    NodeId best
    int64_t best_rank
    Work work
    FeatureSpace space
    PackingOrder packing_order
    Chase chase
