# Everything that one search over push states holds.

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint8_t

from sokoban._engine.board.bitboard cimport NARROW_CELLS
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.deadlocks.pattern_database cimport PatternDatabase
from sokoban._engine.storage.hash_set cimport HashSet, NodeId
from sokoban._engine.storage.memory cimport Memory
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.push.abstraction.zone_search cimport ZoneSearch
from sokoban._search.push.abstraction.zones cimport Entry
from sokoban._search.push.heuristic cimport Heuristics
from sokoban._search.push.node_store cimport Store
from sokoban._search.push.open_list cimport OpenList
from sokoban._search.push.transpositions cimport Transpositions


cdef enum Order:
    GUIDED  # By the heuristic, with a penalty for turning to another box. Any solution ends it.
    # By the heuristic alone at first, and then by tables of zones. Any solution ends it.
    ABSTRACTION
    NOVELTY  # By the heuristic, and by how familiar a position is. Any solution ends it.
    BREADTH_FIRST  # By pushes, forward only. The first solution has the fewest.
    OPTIMAL  # By cost and both heuristics (BAE*), until no cheaper solution can remain.
    DEEPENING  # Depth first within a rising cost, forward only. It proves as much, in less memory.


cdef struct Tuning:
    # `config.py` has the values, and says what they mean.
    int heuristic_weight
    int line_penalty
    int setback_penalty
    int detour_penalty
    int parked_detour_penalty
    int parked_progress_penalty
    int unfinished_penalty
    int freedom_penalty
    int onward_penalty
    int least_deferred
    bint freeze
    bint pi_corrals
    int pattern_size
    int ascent_iterations
    Work work_before_ascent
    int novelty_weight
    int first_round
    int first_allowance
    int first_cells
    int more_cells
    int distance_weight
    int repeat_weight
    bint is_eager
    bint is_wide


cdef struct Refinement:
    ZoneSearch search
    uint32_t visits[NARROW_CELLS]
    size_t allowance  # Of entries, for a table.
    bint is_exact


cdef struct Iteration:
    Cost limit
    Cost overshoot  # Of the limit beyond the proved cost, in the first measure.
    Cost least_cut  # Of the totals that were beyond the limit, but below the best cost.
    int64_t first_expansion


cdef struct Searcher:
    Memory memory
    Problem problem
    Store store
    HashSet seen
    PatternDatabase pdb
    Refinement* refinement  # In the abstraction order, on a small board.
    uint16_t* group_counts  # In the novelty order.
    Iteration iteration  # In the deepening order, like `transpositions`.
    Transpositions transpositions
    Heuristics heuristics
    OpenList open_lists[2]  # By search direction, like `meeting`.

    Tuning tuning
    Order order
    Cost push_cost  # A push is a step too.
    Cost step_cost

    Cost best_cost  # Of the best solution known.
    Cost proved_cost  # In the optimal and deepening orders, no solution not yet found costs less.
    Cost least_priorities[2]  # Of the open lists, in the optimal order.
    NodeId meeting[2]  # The two halves of the best solution found.
    int next_root  # The side of a target that is next to be tried as the player's last cell.
    int64_t expansions
    int64_t nodes  # The expansions, and the entries of tables of zones.
    int64_t next_table_at  # In nodes.
    int64_t next_refinement_at
    Work next_ascent_at
    NodeId first_checked  # Older nodes have not been checked against the ready table.
    Work work
    Work work_a_node
    Work work_an_opening

    uint8_t* root_sides  # By target: the sides that the roots so far have covered.

    # Of the node that is being expanded.
    Move* moves
    uint16_t* box_at  # By cell.
    Entry* entry  # In the table of zones, if there is one.
    bint has_heuristics
    int unfinished_penalty
    Work expansion_end
