"""The search over push states.

One loop expands positions from the start by pushes and from the end by pulls, until the two
meet. The order of its open list makes it a plain BFS, a guided search or an optimal one.
"""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport INT64_MAX, SIZE_MAX, uint16_t, uint32_t, uint8_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport (
    MAX_WORDS, NARROW_WORDS, Bits, Bits128, Bits256, Bits64, Cell, WideBits, word_count
)
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport FIRST_MEASURE, Cost
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, build_grid, opposite, step
from sokoban._engine.board.placement cimport cell_push, move_box, to_tiles
from sokoban._engine.board.problem cimport check_tiles
from sokoban._engine.deadlocks.pattern_database cimport start_pattern_database
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.storage.hash_set cimport (
    NodeId, Probe, has_room, insert_at, make_room, next_match, start_probe
)
from sokoban._engine.storage.memory cimport Memory, allocate, release_all
from sokoban._engine.successors.move_sets cimport (
    Move, find_moves, list_moves, move_cell, move_direction, move_of, reverse
)
from sokoban._engine.successors.rules cimport player_side
from sokoban._engine.work cimport Work
from sokoban._search.base cimport RUNNING, SOLVED, UNSOLVABLE, Search, Status
from sokoban._search.push.abstraction.refinement cimport is_round_over, refine, start_refinement
from sokoban._search.push.deepening cimport pop_node, push_child
from sokoban._search.push.heuristic cimport start_heuristics
from sokoban._search.push.node_store cimport (
    APART, Node, Store, boxes_of, draft_node, keep_draft, lay_out, node_at, reserve_nodes,
    start_store, walk_between, walks_of,
)
from sokoban._search.push.novelty cimport COUNT_BITS, MAX_NOVELTY_BOXES
from sokoban._search.push.open_list cimport dequeue, enqueue
from sokoban._search.push.ordering cimport evaluate, is_finished, is_too_late, next_search_dir
from sokoban._search.push.partitioning.rounds cimport schedule_ascent, work_on_ascent
from sokoban._search.push.penalties cimport defer_moves, unfinished_penalty
from sokoban._search.push.pruning cimport is_dead_node, schedule_table, prune_moves, work_on_table
from sokoban._search.push.roots cimport add_next_root
from sokoban._search.push.searcher cimport (
    ABSTRACTION, BREADTH_FIRST, DEEPENING, GUIDED, NOVELTY, OPTIMAL, Searcher
)
from sokoban._search.push.transpositions cimport start_transpositions
from sokoban._search.shortening.rounds cimport Shortening, shorten


cdef enum:
    MOST_WORK_AN_EXPANSION = 5_000_000


cdef Status advance(Searcher* searcher, Work end, Bits* occupied) noexcept nogil:
    """Search until there is a verdict or the work comes to `end`. `occupied` is scratch."""
    cdef size_t most_children = 4 * searcher.problem.grid.box_count
    cdef NodeId node
    if not searcher.store.grid:
        start_store(
            &searcher.store, &searcher.problem, searcher.step_cost != 0, &searcher.memory, occupied
        )
    while searcher.work < end and not searcher.memory.exhausted:
        if Bits is not WideBits and is_round_over(searcher):
            refine(searcher, end, occupied)
        elif not has_room(&searcher.seen, most_children):
            searcher.work += make_room(&searcher.seen, &searcher.memory)
        elif not reserve_nodes(&searcher.store, most_children):
            break
        elif searcher.next_root < <int>most_children:
            add_next_root(searcher, occupied)
        elif is_finished(searcher):
            return SOLVED if searcher.best_cost < INT64_MAX else UNSOLVABLE
        elif searcher.work >= searcher.next_ascent_at:
            work_on_ascent(searcher)
        elif searcher.nodes >= searcher.next_table_at:
            work_on_table(searcher, end, occupied)
        elif node := next_node(searcher, occupied):
            expand(searcher, node, occupied)
    return RUNNING


cdef inline NodeId next_node(Searcher* searcher, Bits* occupied) noexcept nogil:
    if searcher.order == DEEPENING:
        return pop_node(searcher, occupied)
    return dequeue(&searcher.open_lists[next_search_dir(searcher)], &searcher.store)


cdef inline void expand(Searcher* searcher, NodeId parent, Bits* occupied) noexcept nogil:
    cdef const Grid* grid = &searcher.problem.grid
    cdef Node* node = node_at(&searcher.store, parent)
    cdef Bits region
    cdef Bits[4] moves
    cdef int i
    searcher.work += searcher.work_a_node

    # 1. Lay out the position.
    if node.is_closed or not lay_out(&searcher.store, node, occupied, &region):
        return
    node.is_closed = True
    if is_dead_node(searcher, parent, &region):
        return
    searcher.expansions += 1
    searcher.nodes += 1

    # 2. Find the moves that are worth trying.
    find_moves(&searcher.problem, node.search_dir, occupied, &region, moves)
    prune_moves(searcher, node, occupied, &region, moves)

    # 3. Make the children.
    cdef Box* boxes = boxes_of(&searcher.store, node)
    cdef uint32_t hash = 0
    for i in range(grid.box_count):
        hash += grid.keys[boxes[i].cell]
        searcher.box_at[boxes[i].cell], boxes[i].moves = i, 0
    searcher.has_heuristics, searcher.expansion_end = False, searcher.work + MOST_WORK_AN_EXPANSION
    cdef int count = list_moves(grid, moves, searcher.moves)
    if not searcher.push_cost:
        searcher.unfinished_penalty = unfinished_penalty(&searcher.tuning, node, moves)
        if searcher.order == GUIDED:
            count = defer_moves(searcher, parent, count)
        searcher.work += 25 * count * word_count(occupied, 1)
    for i in range(count):
        try_move(searcher, parent, searcher.moves[i], hash, occupied)


cdef inline void try_move(
    Searcher* searcher, NodeId parent, Move move, uint32_t hash, Bits* occupied
) noexcept nogil:
    cdef const Grid* grid = &searcher.problem.grid
    cdef Node* node = node_at(&searcher.store, parent)
    cdef Node* child = draft_node(&searcher.store)
    cdef Cell cell = move_cell(move), entered = step(grid, cell, move_direction(move))
    cdef int side = player_side(node.search_dir, move_direction(move))
    cdef int moved = searcher.box_at[cell]
    boxes_of(&searcher.store, node)[moved].moves |= 1 << side
    child.parent, child.search_dir, child.record, child.is_closed = (
        parent, node.search_dir, 0, False
    )
    child.has_deferred = False
    child.moved, child.cell, child.side = moved, entered, side
    child.player = step(grid, entered, side)
    child.cost = node.cost + searcher.push_cost
    if searcher.step_cost:
        child.cost += searcher.step_cost * walks_of(&searcher.store, node)[moved].to_side[side]
    move_box(occupied, cell, entered)
    if searcher.order == DEEPENING:
        push_child(searcher, node, child, occupied)
    else:
        insert_child(searcher, node, child, hash - grid.keys[cell] + grid.keys[entered], occupied)
    move_box(occupied, entered, cell)


cdef inline void insert_child(
    Searcher* searcher, const Node* parent, Node* child, uint32_t hash, Bits* occupied
) noexcept nogil:
    """Keep and queue a child, unless it is known already or is dead."""
    cdef Store* store = &searcher.store
    cdef Probe probe = start_probe(&searcher.seen, hash)
    cdef Node* known
    cdef NodeId match, met = 0
    cdef Cost walk, best_cost = searcher.best_cost
    while match := next_match(&searcher.seen, &probe):
        known, walk = node_at(store, match), APART
        if known.record or is_worth_opening(searcher, known, child):
            walk = walk_between(store, known, child, occupied)
        if walk == APART:
            continue
        walk *= searcher.step_cost
        if known.search_dir != child.search_dir:
            if known.cost + walk + child.cost < best_cost:
                met, best_cost = match, known.cost + walk + child.cost
        elif not searcher.push_cost or known.cost + walk <= child.cost:
            return
        elif child.cost + walk <= known.cost:
            known.is_closed = True

    cdef Cost priority = evaluate(searcher, parent, child, occupied)
    if priority == DEAD or not met and is_too_late(searcher, child.search_dir, priority):
        return
    cdef NodeId node = keep_draft(store)
    insert_at(&searcher.seen, probe, node)
    enqueue(&searcher.open_lists[child.search_dir], store, priority, node)
    if met:
        searcher.meeting[child.search_dir], searcher.meeting[not child.search_dir] = node, met
        searcher.best_cost = best_cost


cdef inline bint is_worth_opening(
    Searcher* searcher, const Node* known, const Node* child
) noexcept nogil:
    """Return whether to compare a child with a node that has its hash."""
    # One expansion must be short, even on a huge board. A missed duplicate only costs a node.
    if searcher.work >= searcher.expansion_end and known.search_dir == child.search_dir:
        return False
    searcher.work += searcher.work_an_opening
    return True


cdef dict STRATEGIES = {
    # The order, what a push costs, and what a step costs.
    "guided": (GUIDED, 0, 0),
    "abstraction": (ABSTRACTION, 0, 0),
    "novelty": (NOVELTY, 0, 0),
    "bfs": (BREADTH_FIRST, 1, 0),
    "pushes": (OPTIMAL, 1, 0),
    "moves": (OPTIMAL, 1, 1),
    "pushes-moves": (OPTIMAL, FIRST_MEASURE + 1, 1),
    "moves-pushes": (OPTIMAL, FIRST_MEASURE + 1, FIRST_MEASURE),
}


cdef class PushSearch(Search):
    """Every strategy is complete, so it never gives up.

    Args:
        deepens: An optimal strategy goes depth first, in half of the memory of its first `run`.
    """

    cdef Searcher searcher

    def __init__(self, level, config, str strategy, bint deepens=False):
        cdef Searcher* searcher = &self.searcher
        self.attach(level, &searcher.memory, &searcher.problem, &searcher.work, &searcher.nodes)
        self.with_tables, searcher.tuning, searcher.best_cost = True, config["push"], INT64_MAX
        searcher.order, searcher.push_cost, searcher.step_cost = STRATEGIES[strategy]
        if deepens:
            searcher.order = DEEPENING

    cdef Status start(self) noexcept nogil:
        cdef Searcher* searcher = &self.searcher
        cdef const Grid* grid = &searcher.problem.grid
        cdef int count = grid.box_count, row_length = self.problem.distances[FORWARD].row_length
        start_pattern_database(&searcher.pdb, self.problem, self.memory)
        start_heuristics(&searcher.heuristics, self.problem, self.memory)
        searcher.root_sides = <uint8_t*>allocate(self.memory, count)
        searcher.moves = <Move*>allocate(self.memory, (4 * count + 1) * sizeof(Move))
        searcher.box_at = <uint16_t*>allocate(self.memory, grid.cell_count * sizeof(uint16_t))
        searcher.next_root = -1
        searcher.work_an_opening = 100 * (grid.words // 2) + 6 * count
        if searcher.step_cost:
            searcher.work_an_opening += 4 * grid.floor_count
        searcher.work_a_node = 50 + 44 * count + searcher.work_an_opening
        searcher.work_a_node += count * count * row_length // 20
        if searcher.order == NOVELTY and count <= MAX_NOVELTY_BOXES:
            searcher.group_counts = <uint16_t*>allocate(self.memory, sizeof(uint16_t) << COUNT_BITS)
        if searcher.order == DEEPENING:
            start_transpositions(&searcher.transpositions, grid, self.memory)
            searcher.iteration.least_cut = INT64_MAX
        schedule_table(searcher)
        schedule_ascent(searcher)
        start_refinement(searcher)
        return RUNNING

    cdef Status advance(self, Work end) noexcept nogil:
        cdef Searcher* searcher = &self.searcher
        cdef int words = MAX_WORDS if searcher.tuning.is_wide else searcher.problem.grid.words
        cdef WideBits scratch
        cdef Status status
        if words == 1:
            status = advance(searcher, end, <Bits64*>&scratch)
        elif words == 2:
            status = advance(searcher, end, <Bits128*>&scratch)
        elif words <= NARROW_WORDS:
            status = advance(searcher, end, <Bits256*>&scratch)
        else:
            status = advance(searcher, end, &scratch)
        self.lower_bound = searcher.best_cost
        if status != SOLVED:
            self.lower_bound = min(searcher.best_cost, searcher.proved_cost)
        if searcher.push_cost > FIRST_MEASURE:
            self.lower_bound //= FIRST_MEASURE
        return status

    cdef size_t list_pushes(self, Move* pushes) noexcept nogil:
        cdef const Searcher* searcher = &self.searcher
        cdef const Node* node
        cdef size_t count = 0
        cdef int search_dir
        for search_dir in range(2 if searcher.meeting[FORWARD] else 0):
            node = node_at(&searcher.store, searcher.meeting[search_dir])
            while node.parent:
                if pushes:
                    pushes[count] = move_of(
                        node.player if search_dir == FORWARD else node.cell, opposite(node.side)
                    )
                node, count = node_at(&searcher.store, node.parent), count + 1
            if pushes and search_dir == FORWARD:
                reverse(pushes, count)
        return count

    def must_beat(self, Cost pushes, Cost moves):
        """Tell an optimal search of a solution that was found elsewhere."""
        cdef Cost walking = (moves - pushes) * self.searcher.step_cost
        cdef Cost cost = pushes * self.searcher.push_cost + walking
        if cost < self.searcher.best_cost:
            self.searcher.best_cost = cost
            self.searcher.meeting[FORWARD] = self.searcher.meeting[BACKWARD] = 0

    @property
    def live_cells(self):
        """How many cells a box may be on, once the search has started."""
        return self.searcher.pdb.live_count


def shortened(level, config, solution, Work search_work, finder=None):
    """Shorten the pushes of a legal solution, which took this much work to find.

    A compiled search of the level, as the `finder`, lends its grid.
    """
    cdef bytes tiles = level.tiles.encode()
    cdef Memory memory = Memory(NULL, 0, SIZE_MAX, False)
    cdef Shortening tuning = config["shortening"]
    cdef Grid grid
    cdef int i, width = level.width, count = len(solution)
    cdef bytes packed = PyBytes_FromStringAndSize(NULL, count * sizeof(Move))
    cdef Move* pushes = <Move*><char*>packed
    check_tiles(tiles, width)
    memset(&grid, 0, sizeof(Grid))
    try:
        if isinstance(finder, Search):
            grid = (<Search>finder).problem.grid
        elif not build_grid(&grid, &memory, tiles, len(tiles) // width, width):
            raise MemoryError
        for i, push in enumerate(solution):
            pushes[i] = cell_push(&grid, push)
        with nogil:
            count = shorten(&grid, pushes, count, search_work, tuning)
            to_tiles(&grid, pushes, count)
    finally:
        release_all(&memory)
    return memoryview(packed).cast("I")[:count]


def first_steps(bytearray board not None, int width, int start, int end):
    """Flood a walled board's spaces from `end`, until `start` is reached.

    Return a copy in which each flooded cell has the letter of its first step toward `end`.
    """
    cdef bytearray marks = board[:]
    cdef bytes room = PyBytes_FromStringAndSize(NULL, len(board) * sizeof(int))
    cdef int* queue = <int*><char*>room
    cdef char* cells = marks
    cdef const char* letters = b"uldr"
    cdef int[4] offsets = [-width, -1, width, 1]
    cdef int direction, cell, head = 0, count = board[end] == ord(" "), size = len(board)
    queue[0], marks[end] = end, ord(".")
    while head < count and cells[start] == b" ":
        for direction in range(4):
            cell = queue[head] - offsets[direction]
            if 0 <= cell < size and cells[cell] == b" ":
                queue[count], cells[cell] = cell, letters[direction]
                count += 1
        head += 1
    return marks
