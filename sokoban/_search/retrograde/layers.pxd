# The breadth-first search that fills a table, by pulls from the end.
#
# Whether an entry has a next step, a box beside it or a new pull is unpredictable. So entries go
# through three stages in batches, and each stage appends to a list without a branch: it always
# writes an item, and counts it only if it is wanted.
#
# Memory, until it is complete: a bitboard for each placement, and two layers.

from libc.stdint cimport uint8_t

from sokoban._engine.board.bitboard cimport (
    Bits, Bits64, Cell, WideBits, Word, bit_of, clear, copy, count_bits, has, lowest_bit, toggle,
    word_count, word_of
)
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, LEFT, RIGHT, Grid, opposite, step
from sokoban._engine.board.placement cimport move_box
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport prefetch
from sokoban._engine.storage.memory cimport allocate, discard, release, reserve
from sokoban._engine.successors.flood cimport flood, neighbours, shifted
from sokoban._engine.successors.rules cimport far_cell
from sokoban._engine.work cimport Work
from sokoban._search.retrograde.entries cimport (
    BoxSides, Pull, Table, entry_of, fill_binomials, rank_of, write_entry
)

cdef enum:
    BATCH = 64


# A layer entry is a placement's rank and two bitboards: its boxes, and the player's cells that are
# equally far from solved. `like` only picks the type.

cdef inline size_t entry_words(const Table* table, Bits* like) noexcept nogil:
    return 1 + 2 * word_count(like, table.words)


cdef inline Bits* occupied_in(const Word* entry, Bits* like) noexcept nogil:
    return <Bits*>(entry + 1)


cdef inline Bits* cells_in(const Table* table, const Word* entry, Bits* like) noexcept nogil:
    return <Bits*>(entry + 1 + word_count(like, table.words))


cdef inline Word* reached_at(const Table* table, size_t rank, Bits* like) noexcept nogil:
    return table.reached + rank * word_count(like, table.words)


cdef inline bint advance(Table* table, Work work, Bits* like) noexcept nogil:
    """Spread layer entries until the work is spent. Return whether none are left."""
    cdef size_t size = entry_words(table, like), count
    cdef Work work_each = (3 if table.counts_walks else 15) * (size + table.problem.grid.box_count)
    if not table.reached:
        start_search(table, like)
    while work > 0 and not table.memory.exhausted:
        if table.layer.count:
            count = min(table.layer.count // size, <size_t>BATCH)
            work -= count * work_each
            table.layer.count -= count * size
            follow_batch(table, <Word*>table.layer.items + table.layer.count, count, like)
        elif table.next_layer.count:
            start_next_layer(table)
        else:
            release(&table.memory, table.reached)
            release(&table.memory, table.met_sides)
            release(&table.memory, table.pulls)
            discard(&table.memory, &table.layer)
            discard(&table.memory, &table.next_layer)
            return True
    return False


cdef inline void start_search(Table* table, Bits* like) noexcept nogil:
    """Every box is on a target, and the player is anywhere."""
    cdef const Grid* grid = &table.problem.grid
    cdef size_t most_sides = BATCH * 4 * grid.box_count + 1
    cdef Bits occupied, cells
    cdef int i
    table.reached = <Word*>allocate(&table.memory, table.placements * table.words * sizeof(Word))
    table.met_sides = <BoxSides*>allocate(&table.memory, most_sides * sizeof(BoxSides))
    table.pulls = <Pull*>allocate(&table.memory, most_sides * sizeof(Pull))
    if table.memory.exhausted or not fill_binomials(table) or not make_room(table, 1, like):
        return
    clear(&occupied, table.words)
    for i in range(grid.box_count):
        toggle(&occupied, grid.goals[FORWARD][i])
    for i in range(word_count(like, table.words)):
        cells.word[i] = grid.floor[i] & ~occupied.word[i]
    table.distance = -1
    end_layer_at(
        table, add_new(table, layer_end(table), rank_of(table, &occupied, NULL), &occupied, &cells)
    )


cdef inline void start_next_layer(Table* table) noexcept nogil:
    table.layer, table.next_layer = table.next_layer, table.layer
    table.distance += 1
    if (table.distance + 1) >> 8 * table.digit_count:
        table.digits[table.digit_count] = <uint8_t*>allocate(
            &table.memory, entry_of(table, table.placements, 0, 0)
        )
        table.digit_count += 1


cdef inline void follow_batch(
    Table* table, const Word* entries, size_t count, Bits* like
) noexcept nogil:
    """Record these entries' distance, and add those that are one step or one pull beyond them."""
    if not make_room(table, count, like):
        return
    cdef size_t side_count = walk(table, entries, count, like)
    cdef size_t pull_count = record_sides(table, entries, side_count, like)
    if make_room(table, pull_count, like):
        make_pulls(table, pull_count, like)


cdef inline size_t walk(Table* table, const Word* entry, size_t count, Bits* like) noexcept nogil:
    """Add the entries that are a step further. List the boxes that a step meets, and count them."""
    cdef Grid grid = table.problem.grid  # A copy stays in registers.
    cdef BoxSides* met = table.met_sides
    cdef Word* end = layer_end(table)
    cdef Bits beside
    cdef Bits* cells
    cdef Word entered, boxes
    cdef size_t source = 0
    cdef int i, direction, words = word_count(like, table.words)
    for _ in range(count):
        for i in range(words):
            cells, boxes = cells_in(table, entry, like), occupied_in(entry, like).word[i]
            entered = neighbours(&grid, cells, i) & grid.floor[i]
            beside.word[i] = entered & ~boxes
            if Bits is Bits64 or entered & boxes:  # Of many words, most meet no box.
                for direction in range(4):
                    entered = stepped(&grid, cells, i, direction) & boxes
                    met[0] = BoxSides(entered, source + opposite(direction))
                    met += entered != 0
            source += 4
        prefetch(table.digits[0] + entry_of(table, entry[0], 0, 0))
        if table.counts_walks:
            end = add_new(table, end, entry[0], occupied_in(entry, like), &beside)
        entry += entry_words(table, like)
    end_layer_at(table, end)
    return met - table.met_sides


cdef inline Word stepped(const Grid* grid, Bits* cells, int i, int direction) noexcept nogil:
    """Return word `i` of the floor that is one step on from `cells`."""
    return shifted(grid, cells, i, direction) & (
        grid.has_right if direction == LEFT else grid.has_left if direction == RIGHT else grid.floor
    )[i]


cdef inline size_t record_sides(
    Table* table, const Word* entries, size_t count, Bits* like
) noexcept nogil:
    """Write the distance of each side that was met. List the pulls from there, and count them."""
    cdef Table local = table[0]  # No byte that is written can be part of a copy.
    cdef const Grid* grid = &local.problem.grid
    cdef Pull* pull = table.pulls
    cdef BoxSides met
    cdef const Word* entry
    cdef Cell cell
    cdef size_t words = word_count(like, table.words), place, box, side
    for met in table.met_sides[:count]:
        place, side = met.source // 4, met.source % 4
        entry = entries + place // words * entry_words(&local, like)
        while met.boxes:
            cell = 64 * (place % words) + lowest_bit(met.boxes)
            met.boxes &= met.boxes - 1
            box = boxes_before(occupied_in(entry, like), cell)
            write_entry(&local, entry_of(&local, entry[0], box, side))
            pull.entry, pull.left, pull.entered = entry, cell, step(grid, cell, side)
            pull.player = far_cell(grid, BACKWARD, cell, side)
            pull += (pull.player != pull.entered) & ~has(occupied_in(entry, like), pull.player)
    return pull - table.pulls


cdef inline int boxes_before(Bits* occupied, Cell cell) noexcept nogil:
    cdef size_t last = word_of(occupied, cell), i
    cdef int count = count_bits(occupied.word[last] & (bit_of(cell) - 1))
    for i in range(last):
        if occupied.word[i]:
            count += count_bits(occupied.word[i])
    return count


cdef inline void make_pulls(Table* table, size_t count, Bits* like) noexcept nogil:
    cdef Word* end = layer_end(table)
    cdef Bits occupied, cells
    cdef Pull pull
    cdef size_t rank
    cdef bint is_costly
    for pull in table.pulls[:count]:
        copy(&occupied, occupied_in(pull.entry, like), table.words)
        move_box(&occupied, pull.left, pull.entered)
        rank = rank_of(table, &occupied, NULL)
        is_costly = Bits is WideBits or not table.counts_walks  # More so than a branch.
        if is_costly and has(<Bits*>reached_at(table, rank, like), pull.player):
            continue
        if table.counts_walks:
            clear(&cells, table.words)
            toggle(&cells, pull.player)
        else:
            flood(&table.problem.grid, &occupied, pull.player, &cells)
        end = add_new(table, end, rank, &occupied, &cells)
    end_layer_at(table, end)


cdef inline Word* add_new(
    Table* table, Word* end, size_t rank, Bits* occupied, Bits* cells
) noexcept nogil:
    """Append an entry of the cells that are not yet reached, if any, and return the new end."""
    invariant(rank < table.placements)
    cdef Word* reached = reached_at(table, rank, cells)
    cdef Word fresh, any_fresh = 0
    cdef Word* new_cells = cells_in(table, end, cells).word
    cdef int i
    end[0] = rank
    for i in range(word_count(cells, table.words)):
        fresh = cells.word[i] & ~reached[i]
        reached[i] |= fresh
        any_fresh |= fresh
        occupied_in(end, cells).word[i] = occupied.word[i]
        new_cells[i] = fresh
    return end + (any_fresh != 0) * entry_words(table, cells)


cdef inline bint make_room(Table* table, size_t count, Bits* like) noexcept nogil:
    return reserve(&table.memory, &table.next_layer, count * entry_words(table, like), sizeof(Word))


cdef inline Word* layer_end(const Table* table) noexcept nogil:
    return <Word*>table.next_layer.items + table.next_layer.count


cdef inline void end_layer_at(Table* table, const Word* end) noexcept nogil:
    table.next_layer.count = end - <Word*>table.next_layer.items
