# Where the search over push states sets out from.

from libc.stdint cimport uint32_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport Bits, Cell
from sokoban._engine.board.box cimport Box, hash_of
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.board.placement cimport NO_CELL, cover_ending, new_ending, place_root
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.heuristics.matching cimport DEAD, match_all
from sokoban._engine.storage.hash_set cimport NodeId, discard_nodes, fill_slot, free_slot
from sokoban._engine.successors.walks cimport Walks
from sokoban._search.push.node_store cimport (
    Node, Store, add_record, boxes_of, draft_node, empty_store, keep_draft, survey, walks_of
)
from sokoban._search.push.open_list cimport empty_frontier, enqueue
from sokoban._search.push.ordering cimport root_priority
from sokoban._search.push.searcher cimport State


cdef inline void forget_nodes(State* state) noexcept nogil:
    """Leave the search to set out again."""
    cdef int way
    empty_store(&state.store)
    discard_nodes(&state.seen, &state.memory)
    for way in range(2):
        empty_frontier(&state.frontiers[way])
    memset(state.root_sides, 0, state.terrain.grid.box_count)
    state.next_root, state.first_checked = -1, 0


cdef inline void add_next_root(State* state, Bits* occupied) noexcept nogil:
    """Add the start, and then the end once for each region that the player may finish in."""
    cdef const Grid* grid = &state.terrain.grid
    cdef int index = state.next_root
    state.next_root += 1
    state.work += 1
    if index < 0:
        add_root(state, FORWARD, grid.player, occupied)
        return
    cdef int player = new_ending(grid, state.root_sides, index)
    if player != NO_CELL:
        add_root(state, BACKWARD, player, occupied)


cdef inline void add_root(State* state, int way, Cell player, Bits* occupied) noexcept nogil:
    cdef const Grid* grid = &state.terrain.grid
    cdef Store* store = &state.store
    cdef Node* root = draft_node(store)
    cdef Bits region
    cdef int i
    memset(root, 0, sizeof(Node))
    root.way, root.player = way, player
    if not add_record(store, root):
        return
    cdef Box* boxes = boxes_of(store, root)
    place_root(&state.terrain, way, player, boxes)
    for i in range(grid.box_count):
        boxes[i].goal[not way] = i
    survey(store, root, occupied, &region)
    if way == BACKWARD:
        cover_ending(grid, state.root_sides, boxes)
        if state.step_cost:  # A solution may end anywhere, so the first pull needs no walk.
            memset(walks_of(store, root), 0, grid.box_count * sizeof(Walks))
    state.work += 16 * state.work_a_node
    for i in range(grid.box_count):
        if is_frozen_off_goal(grid, &state.terrain.distances[way], way, occupied, boxes[i].cell):
            return
    cdef int estimate = match_all(&state.matchings[way], boxes)
    if estimate == DEAD:
        return
    cdef uint32_t hash = hash_of(grid, boxes)
    cdef NodeId node = keep_draft(store)
    if state.subsets.ready.size:
        state.first_checked = node + 1
    fill_slot(&state.seen, free_slot(&state.seen, hash), hash, node)
    enqueue(&state.frontiers[way], store, root_priority(state, estimate), node)
