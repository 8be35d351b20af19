# The heuristics of the search over push states. Each is admissible and consistent.
#
# A new one is prepared for the parent in `prepare_heuristics`, and read in one of the others.

from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport Point
from sokoban._engine.board.spots cimport Spot, spot_of
from sokoban._engine.heuristics.matching cimport cost_after, prepare_matching, rematch
from sokoban._search.push.node_store cimport Node
from sokoban._search.push.searcher cimport OPTIMAL, Searcher
from sokoban._search.push.walking_bound cimport (
    WalkingBound, displacement_after, steps_to_end, sum_of
)


cdef inline void prepare_heuristics(
    Searcher* searcher, const Node* node, Box* boxes
) noexcept nogil:
    """This waits for a node's first new child, since many nodes have none."""
    cdef int count = searcher.problem.grid.box_count, search_dir, i
    searcher.has_heuristics = True
    for i in range(1 + (searcher.order == OPTIMAL)):
        search_dir = node.search_dir ^ i
        if node.needs_rematch >> search_dir & 1:
            rematch(&searcher.matchings[search_dir], boxes, count, node.moved)
        prepare_matching(&searcher.matchings[search_dir], boxes)
    if searcher.step_cost:
        searcher.box_sum = sum_of(&searcher.walking_bound, boxes, count)


cdef inline int pushes_to_end(
    Searcher* searcher, int search_dir, const Box* moved, Node* child
) noexcept nogil:
    cdef Spot spot = spot_of(&searcher.problem.spots, child.cell, child.side)
    cdef bint needs_rematch
    cdef int pushes = cost_after(&searcher.matchings[search_dir], moved, spot, &needs_rematch)
    child.needs_rematch |= needs_rematch << search_dir
    return pushes


cdef inline Cost cost_to_end(
    const Searcher* searcher, int search_dir, const Box* moved, const Node* child, int pushes
) noexcept nogil:
    """Add the walking that is sure to be needed to so many pushes, where that has a cost."""
    cdef const WalkingBound* bound = &searcher.walking_bound
    cdef Cost cost = searcher.push_cost * pushes
    cdef Point after
    if searcher.step_cost:
        after = displacement_after(bound, searcher.box_sum, moved.cell, child.cell, child.player)
        cost += searcher.step_cost * steps_to_end(bound, search_dir, after)
    return cost
