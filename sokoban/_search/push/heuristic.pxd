# The heuristics of the search over push states. Each is admissible and consistent, and so is the
# largest of them.
#
# A new one is one more term in `cost_to_end`. Any state of its own goes in `Heuristics`.

from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot, spot_of
from sokoban._engine.heuristics.matching cimport (
    Matching, cost_after, prepare_matching, rematch, start_matching
)
from sokoban._engine.storage.memory cimport Memory
from sokoban._search.push.node_store cimport Node
from sokoban._search.push.partitioning.bound cimport PartitionedBound, partitioned_moves


cdef struct Heuristics:
    const Problem* problem
    Matching matchings[2]  # By search direction.
    PartitionedBound partitioned  # Where walking has a cost.


cdef inline void start_heuristics(
    Heuristics* heuristics, const Problem* problem, Memory* memory
) noexcept nogil:
    cdef int search_dir
    heuristics.problem = problem
    for search_dir in range(2):
        start_matching(
            &heuristics.matchings[search_dir], &problem.distances[search_dir], search_dir,
            problem.grid.box_count, memory,
        )


cdef inline void prepare_heuristics(
    Heuristics* heuristics, const Node* parent, Box* boxes, bint looks_back
) noexcept nogil:
    """Do what a node's children have in common. It waits for the first, since many have none."""
    cdef int count = heuristics.problem.grid.box_count, search_dir, i
    for i in range(1 + looks_back):
        search_dir = parent.search_dir ^ i
        if parent.needs_rematch >> search_dir & 1:
            rematch(&heuristics.matchings[search_dir], boxes, count, parent.moved)
        prepare_matching(&heuristics.matchings[search_dir], boxes)


cdef inline int matched_pushes(
    const Heuristics* heuristics, int search_dir, const Box* boxes, Node* child
) noexcept nogil:
    """Return the cost of a child's matching, or `DEAD`. The `boxes` are its parent's."""
    cdef Spot spot = spot_of(&heuristics.problem.spots, child.cell, child.side)
    cdef bint needs_rematch
    cdef int pushes = cost_after(
        &heuristics.matchings[search_dir], &boxes[child.moved], spot, &needs_rematch
    )
    child.needs_rematch |= needs_rematch << search_dir
    return pushes


cdef inline Cost cost_to_end(
    const Heuristics* heuristics, int search_dir, const Box* boxes, const Node* child, int pushes,
    Cost push_cost, Cost step_cost,
) noexcept nogil:
    """Return the least that is left to pay after a child, given its `matched_pushes`."""
    if not step_cost:
        return push_cost * pushes
    cdef int moves = partitioned_moves(&heuristics.partitioned, search_dir, boxes, child)
    return push_cost * pushes + step_cost * max(0, moves - pushes)
