# Everything that one wavefront search holds.

from libc.stdint cimport int64_t

from sokoban._engine.board.bitboard cimport Word
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.memory cimport Memory, Vector
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.wavefront.axes cimport Axis
from sokoban._search.wavefront.waves cimport Edge, Frontier, Placement, Reached, Wave

cdef enum:
    ENDLESS = 1 << 30  # More moves than any search comes to.


cdef struct MoveGroup:
    # The boxes of one word that a wave is in place to move one way.
    Word boxes
    Wave wave
    Move first_move  # That of the word's first cell.


cdef struct Candidate:
    # An edge that may prove not to be new.
    Edge edge
    Placement placement
    NodeId source  # The placement before it.


cdef struct Tuning:
    # `config.py` has the values, and says what they mean.
    int open_percent
    int placements_a_state
    int first_slack
    Work most_work
    int widest_layer


cdef struct Wavefront:
    Tuning tuning
    Memory memory
    Problem problem
    Axis axes[2]
    bint has_axes  # Whether their tables are built.

    # Of the pass that is under way.
    Reached reached
    Frontier frontiers[2]  # By search direction.
    int limit  # It drops the positions that are on no solution of at most so many moves.
    int rise  # Of the limit, from one pass to the next.
    size_t waves_before  # How many the last pass had.

    Vector solution  # The pushes of the best one found.
    int best_cost
    int proved_cost  # No solution has fewer moves. The search ends when the two are equal.
    bint has_given_up
    int64_t nodes  # The edges of all passes.
    Work work

    # Of the batch of waves at hand.
    MoveGroup* groups
    Candidate* candidates
