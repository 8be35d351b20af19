# Builds the tables of `zones` by breadth-first search, a step at a time.
#
# Each table tracks more cells than the one before and is searched from the other end, through only
# the positions that the one before holds.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport (
    NARROW_CELLS, Bits, Cell, clear, has, holds, toggle, word_count
)
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport FORWARD, Grid, is_goal, step
from sokoban._engine.board.packing cimport (
    MAX_PACKED_BOXES, Placement, after_move, cell_at, placement_hash, with_box
)
from sokoban._engine.deadlocks.pattern_database cimport PatternDatabase, keep_live_moves
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport has_room, insert, make_room
from sokoban._engine.storage.memory cimport Memory, reserve
from sokoban._engine.successors.flood cimport flood
from sokoban._engine.successors.move_sets cimport (
    Move, find_moves_of, list_moves, move_cell, move_direction
)
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.push.abstraction.zones cimport (
    Entry, ZoneTable, discard_table, entry_at, entry_bytes, find_entry, placement_of, region_of
)
from sokoban._search.push.abstraction.zoning cimport Zoning, draw_zones

cdef enum:
    MOST_MOVES = 4 * NARROW_CELLS


cdef struct ZoneSearch:
    const PatternDatabase* pdb
    ZoneTable ready
    ZoneTable next  # It starts from the cells that the ready one tracks.
    Zoning zoning  # Of the next.
    size_t head  # The entry to expand, where 0 stands for the roots.


cdef inline void begin_zone_table(ZoneSearch* search) noexcept nogil:
    draw_zones(&search.next, &search.zoning, search.pdb)
    search.next.search_dir = not search.next.search_dir
    search.next.entries.count, search.head = 1, 0


cdef inline bint extend_zone_table(ZoneSearch* search, Bits* scratch) noexcept nogil:
    """Take one step. Return False once the next table has become the ready one."""
    cdef Memory* memory = search.pdb.memory
    cdef ZoneTable* table = &search.next
    if search.head == table.entries.count:
        discard_table(&search.ready, memory)
        search.ready = search.next
        memset(&table.entries, 0, sizeof(table.entries))
        memset(&table.index, 0, sizeof(table.index))
        return False
    if not has_room(&table.index, MOST_MOVES):
        make_room(&table.index, memory)
    elif reserve(memory, &table.entries, MOST_MOVES, entry_bytes(scratch)):
        if search.head:
            expand_entry(search, entry_at(table, search.head, scratch), scratch)
        else:
            visit_roots(search, scratch)
        search.head += 1
    return True


cdef inline void forget_zones(ZoneSearch* search) noexcept nogil:
    """Drop both tables, and track nothing."""
    discard_table(&search.ready, search.pdb.memory)
    discard_table(&search.next, search.pdb.memory)
    memset(search.next.tracked, 0, sizeof(search.next.tracked))
    memset(search.next.zone_of, 0, sizeof(search.next.zone_of))


cdef inline void visit_roots(ZoneSearch* search, Bits* width) noexcept nogil:
    cdef const Grid* grid = &search.pdb.problem.grid
    cdef const Cell* cells = grid.goals[not search.next.search_dir]
    cdef Placement placement = 0
    cdef int box, side
    for box in range(grid.box_count):
        placement = with_box(placement, box, search.next.zone_of[cells[box]])
    if search.next.search_dir == FORWARD:
        visit(search, placement, grid.player, 0, width)
        return
    for box in range(grid.box_count):
        for side in range(4):
            if not is_goal(grid, FORWARD, step(grid, cells[box], side)):
                visit(search, placement, step(grid, cells[box], side), 0, width)


cdef inline void expand_entry(
    ZoneSearch* search, const Entry* entry, Bits* occupied
) noexcept nogil:
    cdef const PatternDatabase* pdb = search.pdb
    cdef const Grid* grid = &pdb.problem.grid
    cdef const uint8_t* zone_of = search.next.zone_of
    cdef Box[MAX_PACKED_BOXES] boxes
    cdef Move[MOST_MOVES + 1] listed
    cdef Bits[4] moves
    cdef Bits movers
    cdef int i, box, direction
    cdef int search_dir = search.next.search_dir, words = word_count(occupied, grid.words)
    cdef int count = lay_out_tracked(search, entry.placement, boxes, occupied)
    cdef Cell cell, entered
    clear(&movers, words)
    for box in range(grid.box_count):
        for i in range(words):
            movers.word[i] |= search.zoning.cells_of[cell_at(entry.placement, box)][i]
    find_moves_of(pdb.problem, search_dir, &movers, occupied, region_of(entry, occupied), moves)
    for direction in range(4):
        for i in range(words):
            moves[direction].word[i] &= search.zoning.exits[direction][i]
    if pdb.ready.size:
        keep_live_moves(pdb, search_dir, boxes, count, moves)
    for i in range(list_moves(grid, moves, listed)):
        cell, direction = move_cell(listed[i]), move_direction(listed[i])
        entered = step(grid, cell, direction)
        visit(
            search, after_move(entry.placement, grid.box_count, zone_of[cell], zone_of[entered]),
            step(grid, entered, player_side(search_dir, direction)), entry.distance + 1, occupied,
        )


cdef inline int lay_out_tracked(
    const ZoneSearch* search, Placement placement, Box* boxes, Bits* occupied
) noexcept nogil:
    """List the boxes that are on tracked cells, and return how many there are."""
    cdef const Grid* grid = &search.pdb.problem.grid
    cdef int box, count = 0
    clear(occupied, grid.words)
    for box in range(grid.box_count):
        if holds(search.next.tracked, cell_at(placement, box)):
            boxes[count].cell = cell_at(placement, box)
            invariant(not has(occupied, boxes[count].cell))
            toggle(occupied, boxes[count].cell)
            count += 1
    return count


cdef inline void visit(
    ZoneSearch* search, Placement placement, Cell player, int distance, Bits* width
) noexcept nogil:
    """Add a position, unless it is known, or the ready table rules it out."""
    cdef ZoneTable* table = &search.next
    cdef Box[MAX_PACKED_BOXES] boxes
    cdef Bits occupied
    if find_entry(table, placement, player, width):
        return
    if is_ruled_out(search, placement, player, width):
        return
    invariant(table.entries.count < table.entries.capacity)
    cdef Entry* entry = entry_at(table, table.entries.count, width)
    insert(&table.index, placement_hash(placement), table.entries.count)
    table.entries.count += 1
    entry[0] = Entry(placement, distance, 0)
    lay_out_tracked(search, placement, boxes, &occupied)
    flood(&search.pdb.problem.grid, &occupied, player, region_of(entry, width))


cdef inline bint is_ruled_out(
    const ZoneSearch* search, Placement placement, Cell player, Bits* width
) noexcept nogil:
    """Each zone of the next table lies within one of the ready table, so its name stands for it."""
    cdef Box[MAX_PACKED_BOXES] boxes
    cdef int box, count = search.pdb.problem.grid.box_count
    if not search.ready.entries.count:
        return False
    for box in range(count):
        boxes[box].cell = cell_at(placement, box)
    return not find_entry(&search.ready, placement_of(&search.ready, boxes, count), player, width)
