# What a path pays in the guided order, for moves that seldom help.
#
# Without penalties, a box that is stuck would wait while the others tried every way round a room.

from sokoban._engine.board.bitboard cimport Bits, has
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport is_goal
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.successors.move_sets cimport move_cell, move_direction
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.push.node_store cimport Node, boxes_of, node_at
from sokoban._search.push.open_list cimport OpenList, enqueue
from sokoban._search.push.searcher cimport Searcher, Tuning


cdef inline int penalty(
    const Searcher* searcher, const Node* parent, const Node* child, bint is_detour
) noexcept nogil:
    """Favour the moves that go on with the last one, or that it made possible."""
    cdef const Box* earlier = boxes_of(&searcher.store, node_at(&searcher.store, parent.parent))
    cdef const Tuning* tuning = &searcher.tuning
    cdef int was_open = earlier[child.moved].moves >> child.side & 1
    cdef int leaving = searcher.unfinished_penalty
    if is_goal(&searcher.problem.grid, child.search_dir, parent.cell):
        leaving = tuning.parked_detour_penalty if is_detour else tuning.parked_progress_penalty
    cdef bint is_switch = parent.moved != child.moved
    return (
        (tuning.detour_penalty * is_detour + leaving * was_open) * is_switch
        + tuning.line_penalty * (is_switch | (parent.side != child.side))
        + tuning.setback_penalty * is_detour
    )


cdef inline int unfinished_penalty(
    const Tuning* tuning, const Node* node, Bits* moves
) noexcept nogil:
    """Return the penalty for leaving the box that moved last, given the node's four `moves`."""
    cdef int direction, freedom = 0, ahead = player_side(node.search_dir, node.side)
    for direction in range(4):
        freedom += has(&moves[direction], node.cell)
    cdef bint can_go_on = has(&moves[ahead], node.cell)
    cdef int penalty = tuning.freedom_penalty * freedom + tuning.onward_penalty * can_go_on
    return tuning.unfinished_penalty + penalty


cdef inline int defer_moves(Searcher* searcher, NodeId parent, int count) noexcept nogil:
    """Partial expansion: put off the moves that pay a high penalty, and return how many remain.

    The node is queued again, about where those children would be. Most are never needed.
    """
    cdef Node* node = node_at(&searcher.store, parent)
    if (
        count < searcher.tuning.least_deferred
        or searcher.unfinished_penalty < searcher.tuning.freedom_penalty
        or node.has_deferred
        or not node.parent
        or is_goal(searcher.store.grid, node.search_dir, node.cell)
    ):
        return count
    cdef const Box* earlier = boxes_of(&searcher.store, node_at(&searcher.store, node.parent))
    cdef Box* boxes = boxes_of(&searcher.store, node)
    cdef OpenList* open_list = &searcher.open_lists[node.search_dir]
    cdef int i, box, side, kept = 0
    for i in range(count):
        box = searcher.box_at[move_cell(searcher.moves[i])]
        side = player_side(node.search_dir, move_direction(searcher.moves[i]))
        boxes[box].moves |= 1 << side
        searcher.moves[kept] = searcher.moves[i]
        kept += (box == node.moved) | (~earlier[box].moves >> side & 1)
    if kept < count:
        node.has_deferred, node.is_closed = True, False
        enqueue(
            open_list, &searcher.store, open_list.lowest + searcher.unfinished_penalty - 1, parent
        )
    return kept
