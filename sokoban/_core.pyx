"""The search over push states.

One loop expands positions from the start by pushes and from the end by pulls, until the two
meet. The order of its frontier makes it a plain BFS, a guided search or an optimal one.
"""

from libc.stdint cimport INT64_MAX, SIZE_MAX, int64_t, uint16_t, uint32_t, uint8_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport (
    Bits, Bits128, Bits256, Bits64, Cell, WideBits, has, word_count
)
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport FIRST_MEASURE, Cost
from sokoban._engine.board.grid cimport (
    BACKWARD, FORWARD, Grid, build_grid, cell_of, opposite, step, tile_direction
)
from sokoban._engine.board.placement cimport move_box, tile_pushes
from sokoban._engine.board.problem cimport Terrain, build_terrain, check_tiles
from sokoban._engine.deadlocks.pi_corrals cimport keep_corral_pushes
from sokoban._engine.heuristics.matching cimport DEAD, start_matching
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport (
    CACHED_SLOTS, NodeId, NodeSet, fill_slot, first_slot, has_room, make_room, next_slot, prefetch
)
from sokoban._engine.storage.memory cimport Memory, allocate, release_all
from sokoban._engine.successors.move_sets cimport Move, find_moves, list_moves
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.push.abstraction.refinement cimport is_round_over, refine, start_refinement
from sokoban._search.push.abstraction.zones cimport ZoneTable, find_entry, placement_of
from sokoban._search.push.node_store cimport (
    APART, Node, Store, boxes_of, draft_node, keep_draft, lay_out, node_at, reserve_nodes,
    start_store, walk_between, walks_of,
)
from sokoban._search.push.open_list cimport dequeue, enqueue
from sokoban._search.push.ordering cimport (
    assess, defer_moves, has_few_boxes, is_finished, next_way, unfinished_toll, zone_table
)
from sokoban._search.push.pattern_database cimport (
    has_dead_subset, keep_live_moves, next_table_placements, start_subsets
)
from sokoban._search.push.pattern_search cimport extend_table
from sokoban._search.push.roots cimport add_next_root
from sokoban._search.push.searcher cimport (
    BREADTH_FIRST, CHEAPEST, GUIDED, OUT_OF_MEMORY, RUNNING, SOLVED, UNSOLVABLE, ZONED, State
)
from sokoban._search.push.walking_bound cimport start_drifts
from sokoban._search.shortening.rounds cimport shorten


cdef enum:
    MOST_WORK_AN_EXPANSION = 50_000


cdef void advance(State* state, int64_t work, Bits* occupied) noexcept nogil:
    """Search until the status changes or the work is spent. `occupied` is scratch."""
    cdef int64_t end = state.work + work
    cdef size_t most_children = 4 * state.terrain.grid.box_count
    if not state.store.grid:
        start_store(
            &state.store, &state.terrain.grid, &state.terrain.spots, state.step_cost != 0,
            &state.memory, occupied,
        )
    while state.work < end and not state.memory.exhausted:
        if Bits is not WideBits and is_round_over(state):
            refine(state, end, occupied)
        elif not has_room(&state.seen, most_children):
            state.work += make_room(&state.seen, &state.memory) // 16
        elif not reserve_nodes(&state.store, most_children):
            break
        elif state.next_root < <int>most_children:
            add_next_root(state, occupied)
        elif is_finished(state):
            state.status = SOLVED if state.best_cost < INT64_MAX else UNSOLVABLE
            return
        elif state.expansions + state.abstract_expansions >= state.next_table_at:
            work_on_table(state, end, occupied)
        else:
            expand(state, dequeue(&state.frontiers[next_way(state)], &state.store), occupied)
    if state.memory.exhausted:
        state.status = OUT_OF_MEMORY


cdef inline void expand(State* state, NodeId parent, Bits* occupied) noexcept nogil:
    cdef const Grid* grid = &state.terrain.grid
    cdef Node* node = node_at(&state.store, parent)
    cdef Bits region
    cdef Bits[4] moves
    cdef int i
    state.work += state.work_a_node

    # 1. Lay out the position.
    if node.is_closed or not lay_out(&state.store, node, occupied, &region):
        return
    node.is_closed = True
    cdef Box* boxes = boxes_of(&state.store, node)
    if parent < state.first_checked and has_dead_subset(&state.subsets, boxes, &region):
        return
    if state.refinement and not find_in_zones(state, boxes, node.player, occupied):
        return
    invariant(not has(occupied, node.player))
    invariant(has(&region, node.player))
    state.expansions += 1

    # 2. Find the moves that are worth trying.
    find_moves(&state.terrain, node.way, occupied, &region, moves)
    if node.way == FORWARD and state.order != BREADTH_FIRST and not state.step_cost:
        keep_corral_pushes(&state.terrain, occupied, &region, moves)
    if state.subsets.ready.size:
        keep_live_moves(&state.subsets, node.way, boxes, grid.box_count, moves)

    # 3. Make the children.
    cdef uint32_t hash = 0
    for i in range(grid.box_count):
        hash += grid.keys[boxes[i].cell]
        state.box_at[boxes[i].cell], boxes[i].moves = i, 0
    state.has_estimates, state.expansion_end = False, state.work + MOST_WORK_AN_EXPANSION
    cdef int count = list_moves(grid, moves, state.moves)
    if not state.push_cost:
        state.unfinished_toll = unfinished_toll(node, moves)
        if state.order == GUIDED:
            count = defer_moves(state, parent, count)
        state.work += count * word_count(occupied, 1) // 4
    if state.seen.mask > CACHED_SLOTS:
        prefetch_duplicates(state, count, hash)
    for i in range(count):
        try_move(state, parent, state.moves[i], hash, occupied)


cdef inline bint find_in_zones(
    State* state, const Box* boxes, Cell player, Bits* width
) noexcept nogil:
    """Set the position's `entry`, if there is a table. Return False if that shows it to be dead."""
    cdef const ZoneTable* table = zone_table(state)
    state.entry = NULL
    if table:
        state.entry = find_entry(
            table, placement_of(table, boxes, state.terrain.grid.box_count), player, width
        )
        if not state.entry:
            return False
        state.entry.expansions += 1
    return True


cdef inline uint32_t hash_after(const Grid* grid, uint32_t hash, Move move) noexcept nogil:
    return hash - grid.keys[move >> 2] + grid.keys[step(grid, move >> 2, move & 3)]


cdef void prefetch_duplicates(State* state, int move_count, uint32_t hash) noexcept nogil:
    """Fetch every child's slot, then the nodes there, so that the cache misses overlap."""
    cdef const NodeSet* seen = &state.seen
    cdef uint32_t child_hash
    cdef size_t slot
    cdef int i
    for i in range(move_count):
        prefetch(&seen.slots[first_slot(seen, hash_after(state.store.grid, hash, state.moves[i]))])
    for i in range(move_count):
        child_hash = hash_after(state.store.grid, hash, state.moves[i])
        slot = first_slot(seen, child_hash)
        while seen.slots[slot].node:
            if seen.slots[slot].hash == child_hash:
                prefetch(node_at(&state.store, seen.slots[slot].node))
            slot = next_slot(seen, slot)


cdef inline void try_move(
    State* state, NodeId parent, Move move, uint32_t hash, Bits* occupied
) noexcept nogil:
    cdef const Grid* grid = &state.terrain.grid
    cdef Node* node = node_at(&state.store, parent)
    cdef Node* child = draft_node(&state.store)
    cdef Cell cell = move >> 2, entered = step(grid, cell, move & 3)
    cdef int side = player_side(node.way, move & 3), moved = state.box_at[cell]
    boxes_of(&state.store, node)[moved].moves |= 1 << side
    child.parent, child.way, child.record, child.is_closed = parent, node.way, 0, False
    child.has_deferred = False
    child.moved, child.cell, child.side = moved, entered, side
    child.player = step(grid, entered, side)
    child.cost = node.cost + state.push_cost
    if state.step_cost:
        child.cost += state.step_cost * walks_of(&state.store, node)[moved].to_side[side]
    move_box(occupied, cell, entered)
    admit(state, node, child, hash_after(grid, hash, move), occupied)
    move_box(occupied, entered, cell)


cdef inline void admit(
    State* state, const Node* parent, Node* child, uint32_t hash, Bits* occupied
) noexcept nogil:
    """Keep and queue a child, unless it is known already or is dead."""
    cdef Store* store = &state.store
    cdef size_t slot = first_slot(&state.seen, hash)
    cdef Node* known
    cdef NodeId met = 0
    cdef Cost walk, best_cost = state.best_cost
    while state.seen.slots[slot].node:
        if state.seen.slots[slot].hash == hash:
            known = node_at(store, state.seen.slots[slot].node)
            walk = APART
            if known.record or may_open(state, known, child):
                walk = walk_between(store, known, child, occupied)
            if walk != APART:
                walk *= state.step_cost
                if known.way != child.way:
                    if known.cost + walk + child.cost < best_cost:
                        met, best_cost = state.seen.slots[slot].node, known.cost + walk + child.cost
                elif not state.push_cost or known.cost + walk <= child.cost:
                    return
                elif child.cost + walk <= known.cost:
                    known.is_closed = True
        slot = next_slot(&state.seen, slot)

    cdef Cost priority = assess(state, parent, child, occupied)
    if priority == DEAD:
        return
    cdef NodeId node = keep_draft(store)
    fill_slot(&state.seen, slot, hash, node)
    enqueue(&state.frontiers[child.way], store, priority, node)
    if met:
        state.meeting[child.way], state.meeting[not child.way] = node, met
        state.best_cost = best_cost


cdef inline bint may_open(State* state, const Node* known, const Node* child) noexcept nogil:
    """Keep one expansion short on a huge board. A missed duplicate only costs a node."""
    state.work += state.work_an_opening
    return state.work < state.expansion_end or known.way != child.way


cdef void work_on_table(State* state, int64_t end, Bits* scratch) noexcept nogil:
    while True:
        extend_table(&state.subsets, scratch)
        state.work += state.terrain.grid.words
        if not state.subsets.next.size:
            break
        if state.work >= end or state.memory.exhausted:
            return
    state.first_checked = state.store.nodes.count
    plan_table(state)


cdef void plan_table(State* state) noexcept nogil:
    """Put off each table until the search is likely to repay it. The factors are measured."""
    cdef int64_t placements = next_table_placements(&state.subsets)
    if not placements or state.order == BREADTH_FIRST:
        state.next_table_at = INT64_MAX
    elif state.order == ZONED:
        state.next_table_at = placements * 3 // 8
    elif not state.subsets.ready.size:  # Where walking counts, a node costs more.
        state.next_table_at = placements // 4 if state.step_cost else placements * 3 // 2
    else:  # With few boxes, the triples are almost as many as the positions.
        state.next_table_at = placements * 3 if has_few_boxes(state) else placements * 2 // 3


cdef void start(
    State* state, const char* tiles, int height, int width, bint is_eager
) noexcept nogil:
    cdef Terrain* terrain = &state.terrain
    cdef Memory* memory = &state.memory
    cdef int way
    if not build_terrain(terrain, memory, tiles, height, width, with_tables=True):
        return
    cdef int count = terrain.grid.box_count
    start_subsets(&state.subsets, terrain, memory)
    for way in range(2):
        start_matching(&state.matchings[way], &terrain.distances[way], way, count, memory)
    state.root_sides = <uint8_t*>allocate(memory, count)
    state.moves = <Move*>allocate(memory, (4 * count + 1) * sizeof(Move))
    state.box_at = <uint16_t*>allocate(memory, terrain.grid.cell_count * sizeof(uint16_t))
    state.next_root = -1
    state.work_an_opening = terrain.grid.words // 2 + count // 16
    if state.step_cost:
        start_drifts(&state.drifts, &terrain.grid, memory)
        state.work_an_opening += terrain.grid.floor_count // 24
    state.work_a_node = 1 + count // 2 + state.work_an_opening
    state.work_a_node += count * count * terrain.distances[FORWARD].row_length // 2048
    plan_table(state)
    state.next_refinement_at = INT64_MAX
    start_refinement(state, is_eager)
    if terrain.grid.is_stranded:
        state.status = UNSOLVABLE


STRATEGIES = {
    # The order, what a push costs, and what a step costs.
    "guided": (GUIDED, 0, 0),
    "zoned": (ZONED, 0, 0),
    "bfs": (BREADTH_FIRST, 1, 0),
    "pushes": (CHEAPEST, 1, 0),
    "moves": (CHEAPEST, 1, 1),
    "pushes-moves": (CHEAPEST, FIRST_MEASURE + 1, 1),
    "moves-pushes": (CHEAPEST, FIRST_MEASURE + 1, FIRST_MEASURE),
}
cdef tuple STATUSES = (None, "solved", "unsolvable", "memory-limit")


cdef class Search:
    """A search of one level. One thread at a time may run it."""

    cdef State state
    cdef bytes tiles
    cdef int width
    cdef int words
    cdef bint is_eager

    def __cinit__(
        self, bytes tiles not None, int width, str strategy, bint wide=False, bint eager=False
    ):
        check_tiles(tiles, width)
        self.tiles, self.width, self.words, self.is_eager = tiles, width, -wide, eager
        self.state.order, self.state.push_cost, self.state.step_cost = STRATEGIES[strategy]
        self.state.best_cost = INT64_MAX
        if b"$" not in tiles:
            self.state.status, self.state.best_cost = SOLVED, 0

    def __dealloc__(self):
        with nogil:
            release_all(&self.state.memory)

    def run(self, int64_t work, size_t memory_limit):
        """Do about `work` times 100 ns of searching. Return the status, or None to go on."""
        cdef const char* tiles = self.tiles
        cdef int height = len(self.tiles) // self.width
        cdef State* state = &self.state
        cdef WideBits scratch
        state.memory.limit = memory_limit
        with nogil:
            if state.status == RUNNING and not state.work_a_node:
                start(state, tiles, height, self.width, self.is_eager)
                self.words = self.words or state.terrain.grid.words
            if state.status != RUNNING:
                pass
            elif self.words == 1:
                advance(state, work, <Bits64*>&scratch)
            elif self.words == 2:
                advance(state, work, <Bits128*>&scratch)
            elif 3 <= self.words <= 4:
                advance(state, work, <Bits256*>&scratch)
            else:
                advance(state, work, &scratch)
        return STATUSES[<int>state.status]

    def must_beat(self, Cost pushes, Cost moves):
        """Tell an optimal search of a solution that was found elsewhere."""
        cdef Cost cost = pushes * self.state.push_cost + (moves - pushes) * self.state.step_cost
        if cost < self.state.best_cost:
            self.state.best_cost = cost
            self.state.meeting[FORWARD] = self.state.meeting[BACKWARD] = 0

    @property
    def nodes(self):
        return self.state.expansions + self.state.abstract_expansions

    @property
    def work(self):
        return self.state.work

    @property
    def live_cells(self):
        """How many cells a box may be on, once the search has started."""
        return self.state.subsets.live_count

    @property
    def memory_used(self):
        return self.state.memory.used

    @property
    def lower_bound(self):
        """For an optimal search: no solution costs less, in the objective's first measure."""
        cdef Cost bound = self.state.best_cost
        if self.state.status != SOLVED:
            bound = min(bound, self.state.proved_cost)
        return bound // FIRST_MEASURE if self.state.push_cost > FIRST_MEASURE else bound

    def pushes(self, bint shortened=False):
        """Return each push of the best solution found: the box's tile and the direction."""
        cdef Memory memory = Memory(NULL, 0, SIZE_MAX, False)
        cdef const Grid* grid = &self.state.terrain.grid
        cdef int count = list_solution(&self.state, NULL)
        cdef Move* pushes = <Move*>allocate(&memory, count * sizeof(Move))
        try:
            if not pushes:
                raise MemoryError
            with nogil:
                list_solution(&self.state, pushes)
                if shortened:
                    count = shorten(grid, pushes, count, self.state.work)
            return tile_pushes(grid, pushes, count)
        finally:
            release_all(&memory)


cdef int list_solution(const State* state, Move* pushes) noexcept nogil:
    """Return how many pushes the best solution has, and write them unless there is no room."""
    cdef int[2] counts = [0, 0]
    cdef const Node* node
    cdef int way, i
    for way in range(2 if state.meeting[FORWARD] else 0):
        node = node_at(&state.store, state.meeting[way])
        while node.parent:
            if pushes:
                pushes[counts[FORWARD] + counts[BACKWARD]] = (
                    4 * (node.player if way == FORWARD else node.cell) + opposite(node.side)
                )
            counts[way] += 1
            node = node_at(&state.store, node.parent)
    for i in range(counts[FORWARD] // 2 if pushes else 0):
        pushes[i], pushes[counts[FORWARD] - 1 - i] = pushes[counts[FORWARD] - 1 - i], pushes[i]
    return counts[FORWARD] + counts[BACKWARD]


def shortened(bytes tiles not None, int width, list solution not None, int64_t work):
    """Shorten the pushes of a legal solution, which took this much work to find."""
    cdef Memory memory = Memory(NULL, 0, SIZE_MAX, False)
    cdef Grid grid
    cdef int i, count = len(solution)
    check_tiles(tiles, width)
    memset(&grid, 0, sizeof(Grid))
    try:
        pushes = <Move*>allocate(&memory, count * sizeof(Move))
        if not build_grid(&grid, &memory, tiles, len(tiles) // width, width):
            raise MemoryError
        for i, (tile, direction) in enumerate(solution):
            pushes[i] = 4 * cell_of(&grid, tile) + tile_direction(&grid, direction)
        with nogil:
            count = shorten(&grid, pushes, count, work)
        return tile_pushes(&grid, pushes, count)
    finally:
        release_all(&memory)
