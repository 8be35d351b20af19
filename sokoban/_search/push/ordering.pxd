# Which node the search over push states takes next, and when it may stop.

from libc.math cimport log2
from libc.stdint cimport INT64_MAX

from sokoban._engine.board.bitboard cimport Bits, has
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Point, is_goal
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot, spot_of
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.heuristics.matching cimport DEAD, cost_after, prepare_matching, rematch
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.push.abstraction.zones cimport Entry, ZoneTable, entry_after
from sokoban._search.push.node_store cimport Node, boxes_of, node_at
from sokoban._search.push.open_list cimport OpenList, enqueue, least_priority, waiting
from sokoban._search.push.searcher cimport BREADTH_FIRST, GUIDED, OPTIMAL, Searcher
from sokoban._search.push.walking_bound cimport displacement_after, steps_to_end, sum_of


cdef enum:
    # The guided order adds up these weights. Without the penalties, a box that is stuck would wait
    # while the others tried every way round an open room.
    HEURISTIC_WEIGHT = 2  # For each push that is estimated to remain.
    LINE_PENALTY = 1  # For a move that does not go straight on, and
    SETBACK_PENALTY = 1  # for one that raises the heuristic. These two keep the answers short.
    DETOUR_PENALTY = 2  # For turning to another box, with a move that raises the heuristic.
    # For leaving a box, for a move that was open before that box moved. If it is on a goal:
    PARKED_DETOUR_PENALTY = 4
    PARKED_PROGRESS_PENALTY = 1  # Less than the progress gains, so that easy levels are a dive.
    # If it is not, the freer it is, the likelier that it was left halfway:
    UNFINISHED_PENALTY = 4
    FREEDOM_PENALTY = 24  # For each move that it has,
    ONWARD_PENALTY = 64  # and more if it could go straight on.


cdef enum:
    # Under a table of zones, the heuristic counts once. Besides that:
    DISTANCE_WEIGHT = 4  # For each move that the table says is left.
    REPEAT_WEIGHT = 4  # For each doubling of the nodes expanded that it sees as the same.
    PENALTY_DIVISOR = 8


cdef enum:
    FEW_BOXES = 5
    LEAST_DEFERRED = 5  # With no more moves than this, a second expansion costs more than it saves.


cdef inline bint has_few_boxes(const Searcher* searcher) noexcept nogil:
    return searcher.problem.grid.box_count <= FEW_BOXES


cdef inline const ZoneTable* zone_table(const Searcher* searcher) noexcept nogil:
    """Return the table that guides this round, or NULL."""
    if searcher.refinement and searcher.refinement.search.ready.entries.count:
        return &searcher.refinement.search.ready
    return NULL


cdef inline int next_search_dir(const Searcher* searcher) noexcept nogil:
    if searcher.order == BREADTH_FIRST:
        return FORWARD
    if zone_table(searcher):
        return not zone_table(searcher).search_dir
    # Mostly the way that branches less, but each has one turn in eight whatever happens.
    if searcher.expansions & 6:
        return waiting(&searcher.open_lists[BACKWARD]) < waiting(&searcher.open_lists[FORWARD])
    return searcher.expansions & 1


cdef inline bint is_finished(Searcher* searcher) noexcept nogil:
    # Either search direction is complete alone, so one empty open list is a proof.
    if not waiting(&searcher.open_lists[FORWARD]) or not waiting(&searcher.open_lists[BACKWARD]):
        return True
    if searcher.order != OPTIMAL:
        return searcher.best_cost < INT64_MAX
    cdef Cost forward = least_priority(&searcher.open_lists[FORWARD])
    searcher.proved_cost = (forward + least_priority(&searcher.open_lists[BACKWARD]) + 1) // 2
    # Each push changes the colour of one box's cell, so all push counts have one parity.
    return searcher.proved_cost + (not searcher.step_cost) >= searcher.best_cost


cdef inline Cost root_priority(const Searcher* searcher, int heuristic) noexcept nogil:
    if searcher.order == BREADTH_FIRST:
        return 0
    return heuristic * (searcher.push_cost if searcher.order == OPTIMAL else HEURISTIC_WEIGHT)


cdef inline Cost evaluate(
    Searcher* searcher, const Node* parent, Node* child, Bits* occupied
) noexcept nogil:
    """Return a new child's priority, or `DEAD` if it cannot lead to a better solution."""
    cdef const Problem* problem = &searcher.problem
    cdef Box* boxes = boxes_of(&searcher.store, parent)
    cdef int search_dir = child.search_dir
    # With few boxes, a table finds nearly all that the freeze test would.
    if not (searcher.pdb.ready.size and has_few_boxes(searcher)) and is_frozen_off_goal(
        &problem.grid, &problem.distances[search_dir], search_dir, occupied, child.cell
    ):
        return DEAD
    if not searcher.has_heuristics:
        prepare_heuristics(searcher, parent, boxes)
    child.needs_rematch = 0
    cdef int pushes = pushes_to_end(searcher, search_dir, &boxes[child.moved], child)
    if pushes == DEAD:
        return DEAD
    if searcher.order == OPTIMAL:
        return optimal_priority(searcher, &boxes[child.moved], child, pushes)
    if searcher.order == BREADTH_FIRST:
        return child.cost
    if parent.parent and (searcher.order == GUIDED or searcher.entry):
        child.cost += penalty(searcher, parent, child, pushes > searcher.matchings[search_dir].cost)
    if searcher.entry:
        return zoned_priority(searcher, &boxes[child.moved], child, pushes, occupied)
    return child.cost + HEURISTIC_WEIGHT * pushes


cdef inline Cost zoned_priority(
    const Searcher* searcher, const Box* moved, const Node* child, int pushes, Bits* width
) noexcept nogil:
    cdef const Entry* entry = entry_after(
        zone_table(searcher), searcher.entry, searcher.problem.grid.box_count, moved.cell,
        child.cell,
        child.player, width,
    )
    if not entry:
        return DEAD
    cdef int repeats = <int>(REPEAT_WEIGHT * log2(1 + entry.expansions))
    return DISTANCE_WEIGHT * entry.distance + pushes + repeats + child.cost // PENALTY_DIVISOR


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


cdef inline Cost optimal_priority(
    Searcher* searcher, const Box* moved, Node* child, int pushes
) noexcept nogil:
    """Add to the child's least total cost how far the heuristic behind it falls short."""
    cdef Cost ahead = searcher.push_cost * pushes
    cdef Cost behind = searcher.push_cost * pushes_to_end(
        searcher, not child.search_dir, moved, child
    )
    cdef Point displacement
    if searcher.step_cost:
        displacement = displacement_after(
            &searcher.walking_bound, searcher.box_sum, moved.cell, child.cell, child.player
        )
        ahead += searcher.step_cost * steps_to_end(
            &searcher.walking_bound, child.search_dir, displacement
        )
        behind += searcher.step_cost * steps_to_end(
            &searcher.walking_bound, not child.search_dir, displacement
        )
    if child.cost + ahead >= searcher.best_cost:
        return DEAD
    return (child.cost + ahead) + (child.cost - behind)


cdef inline int penalty(
    const Searcher* searcher, const Node* parent, const Node* child, bint is_detour
) noexcept nogil:
    """Favour the moves that go on with the last one, or that it made possible."""
    cdef const Box* earlier = boxes_of(&searcher.store, node_at(&searcher.store, parent.parent))
    cdef int was_open = earlier[child.moved].moves >> child.side & 1
    cdef int leaving = searcher.unfinished_penalty
    if is_goal(&searcher.problem.grid, child.search_dir, parent.cell):
        leaving = PARKED_DETOUR_PENALTY if is_detour else PARKED_PROGRESS_PENALTY
    cdef bint is_switch = parent.moved != child.moved
    return (
        (DETOUR_PENALTY * is_detour + leaving * was_open) * is_switch
        + LINE_PENALTY * (is_switch | (parent.side != child.side))
        + SETBACK_PENALTY * is_detour
    )


cdef inline int unfinished_penalty(const Node* node, Bits* moves) noexcept nogil:
    """Return the penalty for leaving the box that moved last, given the node's four `moves`."""
    cdef int direction, freedom = 0, ahead = player_side(node.search_dir, node.side)
    for direction in range(4):
        freedom += has(&moves[direction], node.cell)
    return UNFINISHED_PENALTY + FREEDOM_PENALTY * freedom + ONWARD_PENALTY * has(
        &moves[ahead], node.cell
    )


cdef inline int defer_moves(Searcher* searcher, NodeId parent, int count) noexcept nogil:
    """Partial expansion: put off the moves that pay a high penalty, and return how many remain.

    The node is queued again, about where those children would be. Most are never needed.
    """
    cdef Node* node = node_at(&searcher.store, parent)
    if count <= LEAST_DEFERRED or searcher.unfinished_penalty < FREEDOM_PENALTY or (
        node.has_deferred
        or not node.parent
        or is_goal(searcher.store.grid, node.search_dir, node.cell)
    ):
        return count
    cdef const Box* earlier = boxes_of(&searcher.store, node_at(&searcher.store, node.parent))
    cdef Box* boxes = boxes_of(&searcher.store, node)
    cdef OpenList* open_list = &searcher.open_lists[node.search_dir]
    cdef int i, box, side, kept = 0
    for i in range(count):
        box, side = searcher.box_at[searcher.moves[i] >> 2], player_side(
            node.search_dir, searcher.moves[i] & 3
        )
        boxes[box].moves |= 1 << side
        searcher.moves[kept] = searcher.moves[i]
        kept += (box == node.moved) | (~earlier[box].moves >> side & 1)
    if kept < count:
        node.has_deferred, node.is_closed = True, False
        enqueue(
            open_list, &searcher.store, open_list.lowest + searcher.unfinished_penalty - 1, parent
        )
    return kept
