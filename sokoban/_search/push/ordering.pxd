# Which node the search over push states takes next, and when it may stop.

from libc.math cimport log2
from libc.stdint cimport INT64_MAX

from sokoban._engine.board.bitboard cimport Bits, has
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Point, is_goal
from sokoban._engine.board.problem cimport Terrain
from sokoban._engine.board.spots cimport Spot, spot_of
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.heuristics.matching cimport DEAD, cost_after, prepare_matching, rematch
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.push.abstraction.zones cimport Entry, ZoneTable, entry_after
from sokoban._search.push.node_store cimport Node, boxes_of, node_at
from sokoban._search.push.open_list cimport Frontier, enqueue, least_priority, waiting
from sokoban._search.push.searcher cimport BREADTH_FIRST, CHEAPEST, GUIDED, State
from sokoban._search.push.walking_bound cimport drift_after, steps_to_end, sum_of


cdef enum:
    # The guided order adds up these weights. Without the tolls, a box that is stuck would wait
    # while the others tried every way round an open room.
    ESTIMATE_WEIGHT = 2  # For each push that is estimated to remain.
    LINE_TOLL = 1  # For a move that does not go straight on, and
    SETBACK_TOLL = 1  # for one that raises the estimate. These two keep the answers short.
    DETOUR_TOLL = 2  # For turning to another box, with a move that raises the estimate.
    # For leaving a box, for a move that was open before that box moved. If it is on a goal:
    PARKED_DETOUR_TOLL = 4
    PARKED_PROGRESS_TOLL = 1  # Less than the progress gains, so that easy levels are a dive.
    # If it is not, the freer it is, the likelier that it was left halfway:
    UNFINISHED_TOLL = 4
    FREEDOM_TOLL = 24  # For each move that it has,
    ONWARD_TOLL = 64  # and more if it could go straight on.


cdef enum:
    # Under a table of zones, the estimate counts once. Besides that:
    DISTANCE_WEIGHT = 4  # For each move that the table says is left.
    REPEAT_WEIGHT = 4  # For each doubling of the nodes expanded that it sees as the same.
    TOLL_DIVISOR = 8


cdef enum:
    FEW_BOXES = 5
    LEAST_DEFERRED = 5  # With no more moves than this, a second expansion costs more than it saves.


cdef inline bint has_few_boxes(const State* state) noexcept nogil:
    return state.terrain.grid.box_count <= FEW_BOXES


cdef inline const ZoneTable* zone_table(const State* state) noexcept nogil:
    """Return the table that guides this round, or NULL."""
    if state.refinement and state.refinement.search.ready.entries.count:
        return &state.refinement.search.ready
    return NULL


cdef inline int next_way(const State* state) noexcept nogil:
    if state.order == BREADTH_FIRST:
        return FORWARD
    if zone_table(state):
        return not zone_table(state).way
    # Mostly the way that branches less, but each has one turn in eight whatever happens.
    if state.expansions & 6:
        return waiting(&state.frontiers[BACKWARD]) < waiting(&state.frontiers[FORWARD])
    return state.expansions & 1


cdef inline bint is_finished(State* state) noexcept nogil:
    # Either way is complete alone, so one empty frontier is a proof.
    if not waiting(&state.frontiers[FORWARD]) or not waiting(&state.frontiers[BACKWARD]):
        return True
    if state.order != CHEAPEST:
        return state.best_cost < INT64_MAX
    cdef Cost forward = least_priority(&state.frontiers[FORWARD])
    state.proved_cost = (forward + least_priority(&state.frontiers[BACKWARD]) + 1) // 2
    # Each push changes the colour of one box's cell, so all push counts have one parity.
    return state.proved_cost + (not state.step_cost) >= state.best_cost


cdef inline Cost root_priority(const State* state, int estimate) noexcept nogil:
    if state.order == BREADTH_FIRST:
        return 0
    return estimate * (state.push_cost if state.order == CHEAPEST else ESTIMATE_WEIGHT)


cdef inline Cost assess(
    State* state, const Node* parent, Node* child, Bits* occupied
) noexcept nogil:
    """Return a new child's priority, or `DEAD` if it cannot lead to a better solution."""
    cdef const Terrain* terrain = &state.terrain
    cdef Box* boxes = boxes_of(&state.store, parent)
    cdef int way = child.way
    # With few boxes, a table finds nearly all that the freeze test would.
    if not (state.subsets.ready.size and has_few_boxes(state)) and is_frozen_off_goal(
        &terrain.grid, &terrain.distances[way], way, occupied, child.cell
    ):
        return DEAD
    if not state.has_estimates:
        prepare_estimates(state, parent, boxes)
    child.needs_rematch = 0
    cdef int pushes = pushes_to_end(state, way, &boxes[child.moved], child)
    if pushes == DEAD:
        return DEAD
    if state.order == CHEAPEST:
        return cheapest_priority(state, &boxes[child.moved], child, pushes)
    if state.order == BREADTH_FIRST:
        return child.cost
    if parent.parent and (state.order == GUIDED or state.entry):
        child.cost += toll(state, parent, child, pushes > state.matchings[way].cost)
    if state.entry:
        return zoned_priority(state, &boxes[child.moved], child, pushes, occupied)
    return child.cost + ESTIMATE_WEIGHT * pushes


cdef inline Cost zoned_priority(
    const State* state, const Box* moved, const Node* child, int pushes, Bits* width
) noexcept nogil:
    cdef const Entry* entry = entry_after(
        zone_table(state), state.entry, state.terrain.grid.box_count, moved.cell, child.cell,
        child.player, width,
    )
    if not entry:
        return DEAD
    cdef int repeats = <int>(REPEAT_WEIGHT * log2(1 + entry.expansions))
    return DISTANCE_WEIGHT * entry.distance + pushes + repeats + child.cost // TOLL_DIVISOR


cdef inline void prepare_estimates(State* state, const Node* node, Box* boxes) noexcept nogil:
    """This waits for a node's first new child, since many nodes have none."""
    cdef int count = state.terrain.grid.box_count, way, i
    state.has_estimates = True
    for i in range(1 + (state.order == CHEAPEST)):
        way = node.way ^ i
        if node.needs_rematch >> way & 1:
            rematch(&state.matchings[way], boxes, count, node.moved)
        prepare_matching(&state.matchings[way], boxes)
    if state.step_cost:
        state.box_sum = sum_of(&state.drifts, boxes, count)


cdef inline int pushes_to_end(State* state, int way, const Box* moved, Node* child) noexcept nogil:
    cdef Spot spot = spot_of(&state.terrain.spots, child.cell, child.side)
    cdef bint needs_rematch
    cdef int pushes = cost_after(&state.matchings[way], moved, spot, &needs_rematch)
    child.needs_rematch |= needs_rematch << way
    return pushes


cdef inline Cost cheapest_priority(
    State* state, const Box* moved, Node* child, int pushes
) noexcept nogil:
    """Add to the child's least total cost how far the estimate behind it falls short."""
    cdef Cost ahead = state.push_cost * pushes
    cdef Cost behind = state.push_cost * pushes_to_end(state, not child.way, moved, child)
    cdef Point drift
    if state.step_cost:
        drift = drift_after(&state.drifts, state.box_sum, moved.cell, child.cell, child.player)
        ahead += state.step_cost * steps_to_end(&state.drifts, child.way, drift)
        behind += state.step_cost * steps_to_end(&state.drifts, not child.way, drift)
    if child.cost + ahead >= state.best_cost:
        return DEAD
    return (child.cost + ahead) + (child.cost - behind)


cdef inline int toll(
    const State* state, const Node* parent, const Node* child, bint is_detour
) noexcept nogil:
    """Favour the moves that go on with the last one, or that it made possible."""
    cdef const Box* earlier = boxes_of(&state.store, node_at(&state.store, parent.parent))
    cdef int was_open = earlier[child.moved].moves >> child.side & 1
    cdef int leaving = state.unfinished_toll
    if is_goal(&state.terrain.grid, child.way, parent.cell):
        leaving = PARKED_DETOUR_TOLL if is_detour else PARKED_PROGRESS_TOLL
    cdef bint is_switch = parent.moved != child.moved
    return (
        (DETOUR_TOLL * is_detour + leaving * was_open) * is_switch
        + LINE_TOLL * (is_switch | (parent.side != child.side))
        + SETBACK_TOLL * is_detour
    )


cdef inline int unfinished_toll(const Node* node, Bits* moves) noexcept nogil:
    """Return the toll for leaving the box that moved last, given the node's four `moves`."""
    cdef int direction, freedom = 0, ahead = player_side(node.way, node.side)
    for direction in range(4):
        freedom += has(&moves[direction], node.cell)
    return UNFINISHED_TOLL + FREEDOM_TOLL * freedom + ONWARD_TOLL * has(&moves[ahead], node.cell)


cdef inline int defer_moves(State* state, NodeId parent, int count) noexcept nogil:
    """Partial expansion: put off the listed moves that pay a high toll, and return how many remain.

    The node is queued again, about where those children would be. Most are never needed.
    """
    cdef Node* node = node_at(&state.store, parent)
    if count <= LEAST_DEFERRED or state.unfinished_toll < FREEDOM_TOLL or (
        node.has_deferred or not node.parent or is_goal(state.store.grid, node.way, node.cell)
    ):
        return count
    cdef const Box* earlier = boxes_of(&state.store, node_at(&state.store, node.parent))
    cdef Box* boxes = boxes_of(&state.store, node)
    cdef Frontier* frontier = &state.frontiers[node.way]
    cdef int i, box, side, kept = 0
    for i in range(count):
        box, side = state.box_at[state.moves[i] >> 2], player_side(node.way, state.moves[i] & 3)
        boxes[box].moves |= 1 << side
        state.moves[kept] = state.moves[i]
        kept += (box == node.moved) | (~earlier[box].moves >> side & 1)
    if kept < count:
        node.has_deferred, node.is_closed = True, False
        enqueue(frontier, &state.store, frontier.lowest + state.unfinished_toll - 1, parent)
    return kept
