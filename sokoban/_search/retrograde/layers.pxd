# The breadth-first search that fills a table, by pulls from the end.
#
# Memory, until it is complete: a bitboard for each placement, and two layers.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport (
    Bits, Cell, Word, clear, has, lowest_bit, toggle, word_count
)
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, step
from sokoban._engine.board.placement cimport move_box
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.memory cimport allocate, discard, release, reserve
from sokoban._engine.successors.flood cimport flood, neighbours, sides_in
from sokoban._engine.successors.rules cimport far_cell
from sokoban._engine.work cimport Work
from sokoban._search.retrograde.entries cimport (
    Table, entry_of, fill_binomials, rank_of, write_entry
)


cdef inline void add_first_layer_entry(Table* table, Bits* occupied) noexcept nogil:
    """Every box is on a target, and the player is anywhere."""
    cdef const Grid* grid = &table.problem.grid
    cdef Bits cells
    cdef int i
    table.reached = <Word*>allocate(&table.memory, table.placements * table.words * sizeof(Word))
    if not table.reached or not fill_binomials(table):
        return
    clear(occupied, table.words)
    for i in range(grid.box_count):
        toggle(occupied, grid.goals[FORWARD][i])
    for i in range(word_count(occupied, table.words)):
        cells.word[i] = grid.floor[i] & ~occupied.word[i]
    table.distance = -1
    add_layer_entry(table, rank_of(table, occupied, NULL), occupied, &cells)


cdef inline Bits* reached_at(const Table* table, size_t rank, Bits* like) noexcept nogil:
    return <Bits*>(table.reached + rank * word_count(like, table.words))


cdef inline void add_layer_entry(
    Table* table, size_t rank, Bits* occupied, Bits* cells
) noexcept nogil:
    invariant(rank < table.placements)
    cdef int i, words = word_count(cells, table.words)
    if not reserve(&table.memory, &table.next_layer, 2 * words, sizeof(Word)):
        return
    cdef Word* layer_entry = <Word*>table.next_layer.items + table.next_layer.count
    table.next_layer.count += 2 * words
    for i in range(words):
        table.reached[rank * words + i] |= cells.word[i]
        layer_entry[i], layer_entry[words + i] = occupied.word[i], cells.word[i]


cdef inline bint advance(Table* table, Work work, Bits* occupied) noexcept nogil:
    """Spread layer entries until the work is spent. Return whether none are left."""
    cdef Bits cells
    cdef int words = word_count(occupied, table.words)
    cdef const Word* layer_entry
    if not table.reached:
        add_first_layer_entry(table, occupied)
    while work > 0 and not table.memory.exhausted:
        work -= 100 + 50 * (words + table.problem.grid.box_count)
        if table.layer.count:
            table.layer.count -= 2 * words
            layer_entry = <Word*>table.layer.items + table.layer.count
            memcpy(occupied, layer_entry, words * sizeof(Word))
            memcpy(&cells, layer_entry + words, words * sizeof(Word))
            follow_layer_entry(table, occupied, &cells)
        elif table.next_layer.count:
            start_next_layer(table)
        else:
            release(&table.memory, table.reached)
            discard(&table.memory, &table.layer)
            discard(&table.memory, &table.next_layer)
            return True
    return False


cdef inline void start_next_layer(Table* table) noexcept nogil:
    table.layer, table.next_layer = table.next_layer, table.layer
    table.distance += 1
    if (table.distance + 1) >> 8 * table.plane_count:
        table.planes[table.plane_count] = <uint8_t*>allocate(
            &table.memory, entry_of(table, table.placements, 0, 0)
        )
        table.plane_count += 1


cdef inline void follow_layer_entry(Table* table, Bits* occupied, Bits* cells) noexcept nogil:
    """Record an entry's distance, and add those that are one pull or one step beyond it."""
    cdef const Grid* grid = &table.problem.grid
    cdef size_t rank = rank_of(table, occupied, table.boxes)
    cdef const Word* reached = <Word*>reached_at(table, rank, cells)
    cdef Bits beside
    cdef Word any_new = 0
    cdef unsigned sides
    cdef int i, side, words = word_count(cells, table.words)
    for i in range(words):
        beside.word[i] = neighbours(grid, cells, i) & grid.floor[i]
    for i in range(grid.box_count):
        if not has(&beside, table.boxes[i].cell):
            continue
        sides = sides_in(grid, cells, table.boxes[i].cell)
        while sides:
            side = lowest_bit(sides)
            sides &= sides - 1
            write_entry(table, entry_of(table, rank, i, side))
            pull(table, occupied, table.boxes[i].cell, side)
    if table.counts_walks:
        for i in range(words):
            beside.word[i] &= ~(occupied.word[i] | reached[i])
            any_new |= beside.word[i]
        if any_new:
            add_layer_entry(table, rank, occupied, &beside)


cdef inline void pull(Table* table, Bits* occupied, Cell cell, int direction) noexcept nogil:
    cdef const Grid* grid = &table.problem.grid
    cdef Cell entered = step(grid, cell, direction)
    cdef Cell player = far_cell(grid, BACKWARD, cell, direction)
    cdef Bits cells
    if player == entered or has(occupied, player):
        return
    move_box(occupied, cell, entered)
    cdef size_t rank = rank_of(table, occupied, NULL)
    if not has(reached_at(table, rank, occupied), player):
        if table.counts_walks:
            clear(&cells, table.words)
            toggle(&cells, player)
        else:
            flood(grid, occupied, player, &cells)
        add_layer_entry(table, rank, occupied, &cells)
    move_box(occupied, entered, cell)
