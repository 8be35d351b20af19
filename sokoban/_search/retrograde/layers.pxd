# The breadth-first search that fills a table, by pulls from the end.
#
# Memory, until it is complete: a bitboard for each placement, and two layers of waves.

from libc.stdint cimport int64_t, uint8_t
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
from sokoban._search.retrograde.entries cimport (
    Table, entry_of, fill_binomials, rank_of, write_entry
)


cdef inline void add_first_wave(Table* table, Bits* occupied) noexcept nogil:
    """Every box is on a target, and the player is anywhere."""
    cdef const Grid* grid = &table.terrain.grid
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
    add_wave(table, rank_of(table, occupied, NULL), occupied, &cells)


cdef inline Bits* reached_at(const Table* table, size_t rank, Bits* like) noexcept nogil:
    return <Bits*>(table.reached + rank * word_count(like, table.words))


cdef inline void add_wave(Table* table, size_t rank, Bits* occupied, Bits* cells) noexcept nogil:
    invariant(rank < table.placements)
    cdef int i, words = word_count(cells, table.words)
    if not reserve(&table.memory, &table.next_waves, 2 * words, sizeof(Word)):
        return
    cdef Word* wave = <Word*>table.next_waves.items + table.next_waves.count
    table.next_waves.count += 2 * words
    for i in range(words):
        table.reached[rank * words + i] |= cells.word[i]
        wave[i], wave[words + i] = occupied.word[i], cells.word[i]


cdef inline bint advance(Table* table, int64_t work, Bits* occupied) noexcept nogil:
    """Spread waves until the work is spent. Return whether none are left."""
    cdef Bits cells
    cdef int words = word_count(occupied, table.words)
    cdef const Word* wave
    if not table.reached:
        add_first_wave(table, occupied)
    while work > 0 and not table.memory.exhausted:
        work -= 1 + (words + table.terrain.grid.box_count) // 2
        if table.waves.count:
            table.waves.count -= 2 * words
            wave = <Word*>table.waves.items + table.waves.count
            memcpy(occupied, wave, words * sizeof(Word))
            memcpy(&cells, wave + words, words * sizeof(Word))
            follow_wave(table, occupied, &cells)
        elif table.next_waves.count:
            next_layer(table)
        else:
            release(&table.memory, table.reached)
            discard(&table.memory, &table.waves)
            discard(&table.memory, &table.next_waves)
            return True
    return False


cdef inline void next_layer(Table* table) noexcept nogil:
    table.waves, table.next_waves = table.next_waves, table.waves
    table.distance += 1
    if (table.distance + 1) >> 8 * table.plane_count:
        table.planes[table.plane_count] = <uint8_t*>allocate(
            &table.memory, entry_of(table, table.placements, 0, 0)
        )
        table.plane_count += 1


cdef inline void follow_wave(Table* table, Bits* occupied, Bits* cells) noexcept nogil:
    """Record a wave's distance, and add the waves that are one pull or one step beyond it."""
    cdef const Grid* grid = &table.terrain.grid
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
            add_wave(table, rank, occupied, &beside)


cdef inline void pull(Table* table, Bits* occupied, Cell cell, int direction) noexcept nogil:
    cdef const Grid* grid = &table.terrain.grid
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
        add_wave(table, rank, occupied, &cells)
    move_box(occupied, entered, cell)
