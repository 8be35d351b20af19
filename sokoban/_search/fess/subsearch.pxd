# A sub-search is one search through feature space. Its settings say what the features are.

from libc.stdint cimport int64_t, uint32_t

from sokoban._engine.work cimport Work
from sokoban._search.fess.feature_space cimport FeatureSpace
from sokoban._search.fess.front_to_front cimport FrontToFront
from sokoban._search.fess.packing_order cimport PackingOrder
from sokoban._search.fess.tree cimport Node

cdef enum:
    NO_SOURCE = -1


cdef enum FeatureSet:
    UNPACK  # Clear the board in the unpacking game.
    PACK  # Follow the packing order that unpacking found.
    SCATTER  # Spread the boxes out, and keep the floor open.
    FRONT_TO_FRONT  # Approach a position that the other search direction has reached.


cdef struct Weights:
    # What one more of each adds to a rank.
    int64_t progress
    int64_t regions
    int64_t loops
    int64_t unmoved
    int64_t distance
    int64_t staleness


cdef struct Settings:
    # `config.py` has these, and says what they mean.
    FeatureSet feature_set
    int search_dir
    double share
    int source
    Weights weights
    bint measures_from_root
    bint restarts
    Work delay


cdef struct SubSearch:
    Settings settings
    Weights weights  # Those of the settings, perturbed.
    uint32_t name  # Of its nodes in the tree. It takes a new one whenever it starts afresh.
    uint32_t tie_breaker
    const Node* source
    const Node* best
    int64_t best_rank
    bint keeps_all  # Of the moves, and not only a batch. It does once it has run out of them.
    Work work
    Work round_end
    FeatureSpace space
    PackingOrder packing_order
    FrontToFront front
