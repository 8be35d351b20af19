"""The compact search: breadth first from both ends, with no heuristic and no record of a path.

A position takes a tenth of the memory that the push search gives it, so this is the search that
can exhaust a judge-size level within the judge's memory.
"""

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport NARROW_WORDS, Bits256, Cell, clear, has, toggle
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, is_goal, step
from sokoban._engine.board.packing cimport (
    Placement, after_move, boxes_before, cell_at, with_box
)
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.deadlocks.pattern_database cimport (
    PatternDatabase, is_live, keep_live_moves, next_table_placements, start_pattern_database
)
from sokoban._engine.deadlocks.pattern_search cimport extend_table
from sokoban._engine.storage.hash_set cimport prefetch
from sokoban._engine.storage.memory cimport Memory, Vector, append
from sokoban._engine.successors.flood cimport flood, sides_in
from sokoban._engine.successors.move_sets cimport (
    Move, entered_cell, find_moves, move_cell, move_direction, move_of, reverse, undoing
)
from sokoban._engine.successors.rules cimport player_side
from sokoban._engine.work cimport Work
from sokoban._search.base cimport GAVE_UP, RUNNING, SOLVED, UNSOLVABLE, Search, Status
from sokoban._search.compact.states cimport (
    MAX_BOXES, State, StateId, States, add_state, enlarge, first_slot, id_in, index_another,
    is_crowded, placement_in, search_dir_of, side_bit, slot_for, state_of,
)


cdef struct BreadthFirst:
    Memory memory
    Problem problem
    PatternDatabase pdb
    States states
    size_t expanded[2]  # By search direction, like `roots`.
    size_t roots[2]
    Vector solution
    Work work
    int64_t nodes


cdef struct Children:
    int count
    Move moves[4 * MAX_BOXES + 1]
    State states[4 * MAX_BOXES]  # Each has only the side that its move leaves the player on.


cdef Status advance(BreadthFirst* searcher, Work end) noexcept nogil:
    cdef States* states = &searcher.states
    cdef Bits256 scratch
    cdef size_t[2] waiting
    cdef int search_dir
    while searcher.work < end and not searcher.memory.exhausted:
        if searcher.pdb.next.size or is_table_due(searcher):
            extend_table(&searcher.pdb, &scratch)
            searcher.work += 100 * NARROW_WORDS
            searcher.roots[FORWARD] = 0  # It starts again, without what the new table rules out.
        elif is_crowded(states):
            enlarge(states, &searcher.memory)
        elif not searcher.roots[FORWARD]:
            add_roots(searcher)
        elif index_another(states):
            searcher.work += 8
        else:
            for search_dir in range(2):
                waiting[search_dir] = states.reached[search_dir].count
                waiting[search_dir] -= searcher.expanded[search_dir]
            search_dir = waiting[BACKWARD] < waiting[FORWARD]
            if not waiting[search_dir]:
                return UNSOLVABLE
            if expand(searcher, search_dir):
                return RUNNING if searcher.memory.exhausted else SOLVED
    return RUNNING


cdef inline bint is_table_due(const BreadthFirst* searcher) noexcept nogil:
    """A table is worth building once the search has as many nodes as it has placements."""
    if searcher.nodes % 1024:
        return False
    cdef int64_t placements = next_table_placements(&searcher.pdb, 3)
    return placements and (not searcher.pdb.ready.size or searcher.nodes > placements)


cdef inline void add_roots(BreadthFirst* searcher) noexcept nogil:
    """Forget all states. Add the start, and the end with the player beside each of its boxes."""
    cdef const Grid* grid = &searcher.problem.grid
    cdef States* states = &searcher.states
    cdef Placement placement
    cdef State state
    cdef uint32_t* slot
    cdef Cell player
    cdef int search_dir, i
    memset(states.slots, 0, states.size * sizeof(uint32_t))
    states.indexed = 0
    for search_dir in range(2):
        placement = states.reached[search_dir].count = searcher.expanded[search_dir] = 0
        for i in range(grid.box_count):
            placement = with_box(placement, i, grid.goals[not search_dir][i])
        for i in range(1 if search_dir == FORWARD else 4 * grid.box_count):
            player = step(grid, cell_at(placement, i >> 2), i & 3)
            if search_dir == FORWARD or not is_goal(grid, FORWARD, player):
                player = grid.player if search_dir == FORWARD else player
                state = with_sides(grid, placement, player)
                if not (slot := slot_for(states, state))[0]:
                    add_state(states, &searcher.memory, slot, state, search_dir)
        searcher.roots[search_dir] = states.reached[search_dir].count


cdef inline void lay_out(const Grid* grid, State state, Bits256* occupied) noexcept nogil:
    cdef int box
    clear(occupied, grid.words)
    for box in range(grid.box_count):
        toggle(occupied, cell_at(state, box))


cdef inline State with_sides(const Grid* grid, State state, Cell player) noexcept nogil:
    cdef Bits256 occupied, region
    cdef int box
    lay_out(grid, state, &occupied)
    flood(grid, &occupied, player, &region)
    for box in range(grid.box_count):
        state |= sides_in(grid, &region, cell_at(state, box)) * side_bit(box, 0)
    return state


cdef inline void list_children(
    const BreadthFirst* searcher, State state, int search_dir, Children* children
) noexcept nogil:
    cdef const Grid* grid = &searcher.problem.grid
    cdef Box[MAX_BOXES] boxes
    cdef Bits256[4] moves
    cdef Bits256 occupied, free
    cdef Placement placement
    cdef Move move
    cdef Cell entered
    cdef int i, box, direction, side, count = grid.box_count
    lay_out(grid, state, &occupied)
    for i in range(NARROW_WORDS):
        free.word[i] = grid.floor[i] & ~occupied.word[i]
    find_moves(&searcher.problem, search_dir, &occupied, &free, moves)
    for box in range(count):
        boxes[box].cell = cell_at(state, box)
    if searcher.pdb.ready.size:
        keep_live_moves(&searcher.pdb, search_dir, boxes, count, moves)
    children.count = 0
    for box in range(count):
        for direction in range(4):
            children.moves[children.count] = move_of(boxes[box].cell, direction)
            children.count += has(&moves[direction], boxes[box].cell) & (
                state & side_bit(box, player_side(search_dir, direction)) != 0
            )
    for i in range(children.count):
        move = children.moves[i]
        entered, side = entered_cell(grid, move), player_side(search_dir, move_direction(move))
        placement = after_move(placement_in(state), count, move_cell(move), entered)
        children.states[i] = placement | side_bit(boxes_before(placement, count, entered), side)
        prefetch(first_slot(&searcher.states, placement))


cdef inline bint expand(BreadthFirst* searcher, int search_dir) noexcept nogil:
    """Return whether the two search directions have met."""
    cdef const Grid* grid = &searcher.problem.grid
    cdef Children children
    cdef uint32_t* slot
    cdef State child
    cdef Move move
    cdef int i, side
    searcher.expanded[search_dir] += 1
    searcher.nodes += 1
    cdef StateId parent = 2 * searcher.expanded[search_dir] + search_dir
    list_children(searcher, state_of(&searcher.states, parent), search_dir, &children)
    searcher.work += 100 + 20 * children.count
    for i in range(children.count):
        slot, move = slot_for(&searcher.states, children.states[i]), children.moves[i]
        if not slot[0]:
            searcher.work += 170
            side = player_side(search_dir, move_direction(move))
            child = with_sides(grid, children.states[i], step(grid, entered_cell(grid, move), side))
            add_state(&searcher.states, &searcher.memory, slot, child, search_dir)
        elif search_dir_of(id_in(slot)) != search_dir:
            if search_dir == BACKWARD:
                move = undoing(grid, move)
            trace(searcher, id_in(slot) if search_dir == BACKWARD else parent)
            reverse(<Move*>searcher.solution.items, searcher.solution.count)
            append(&searcher.memory, &searcher.solution, &move, sizeof(Move))
            trace(searcher, parent if search_dir == BACKWARD else id_in(slot))
            return True
    return False


cdef void trace(BreadthFirst* searcher, StateId id) noexcept nogil:
    """Append the pushes between a state and its root. Its parent is its earliest neighbour."""
    cdef int i, search_dir = search_dir_of(id)
    cdef Children children
    cdef StateId found
    cdef Move move = 0
    while id >> 1 > searcher.roots[search_dir]:
        list_children(searcher, state_of(&searcher.states, id), not search_dir, &children)
        for i in range(children.count):
            found = id_in(slot_for(&searcher.states, children.states[i]))
            if 0 < found < id and search_dir_of(found) == search_dir:
                id, move = found, children.moves[i]
        if search_dir == FORWARD:
            move = undoing(&searcher.problem.grid, move)
        append(&searcher.memory, &searcher.solution, &move, sizeof(Move))


cdef class CompactSearch(Search):
    cdef BreadthFirst searcher

    def __init__(self, level):
        cdef BreadthFirst* searcher = &self.searcher
        self.attach(level, &searcher.memory, &searcher.problem, &searcher.work, &searcher.nodes)
        self.solution, self.with_tables = &searcher.solution, True

    cdef Status start(self) noexcept nogil:
        cdef const Grid* grid = &self.problem.grid
        cdef int search_dir, box
        if grid.words > NARROW_WORDS or grid.box_count > MAX_BOXES:
            return GAVE_UP
        if not start_pattern_database(&self.searcher.pdb, self.problem, self.memory):
            return RUNNING  # The memory is exhausted, which ends it.
        for search_dir in range(2):
            for box in range(grid.box_count):
                if not is_live(&self.searcher.pdb, grid.goals[search_dir][box]):
                    return UNSOLVABLE
        return RUNNING

    cdef Status advance(self, Work end) noexcept nogil:
        return advance(&self.searcher, end)
