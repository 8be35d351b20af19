# Builds the deadlock tables of `subsets`, a step at a time, by two breadth-first searches.
#
# Meanwhile a row holds two sets of four bitboards, by the player's side, of the last box's cells:
#
#     search                      the first four            the last four
#     by pulls, from targets      unused                    those met
#     by pushes, from the start   those that the pulls met  those of them not yet met

from libc.string cimport memmove

from sokoban._engine.board.bitboard cimport (
    Bits, Cell, Word, clear, has, toggle, word_count, word_of
)
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, opposite, step
from sokoban._engine.storage.memory cimport allocate, discard, release, reserve
from sokoban._engine.successors.flood cimport flood, reflood, shifted
from sokoban._engine.successors.move_sets cimport Move, find_moves, list_moves
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.push.pattern_database cimport Subsets, keep_allowed, pair_row, row_count


cdef struct Subset:
    Cell cells[4]  # Two or three are in use. The whole is one word.


cdef inline void extend_table(Subsets* subsets, Bits* occupied) noexcept nogil:
    """Take one step in building the next table, which has size 0 again once it is ready."""
    if subsets.head < subsets.queue.count:
        if subsets.next.size == 2:  # Constants unroll the loops.
            expand_subset(subsets, 2, occupied)
        else:
            expand_subset(subsets, 3, occupied)
    elif not subsets.next.size:
        start_table(subsets, occupied)
    elif subsets.way == BACKWARD:
        start_pushing(subsets, occupied)
    else:
        finish_table(subsets, occupied)


cdef inline void start_table(Subsets* subsets, Bits* scratch) noexcept nogil:
    cdef int size = max(subsets.ready.size + 1, 2)
    cdef size_t row_bytes = 8 * word_count(scratch, subsets.terrain.grid.words) * sizeof(Word)
    subsets.next.rows = <Word*>allocate(subsets.memory, row_count(subsets, size) * row_bytes)
    if subsets.next.rows:
        subsets.next.size = size
        queue_roots(subsets, BACKWARD, scratch)


cdef inline void start_pushing(Subsets* subsets, Bits* scratch) noexcept nogil:
    cdef size_t half = 4 * word_count(scratch, subsets.terrain.grid.words), i
    cdef Word* row = subsets.next.rows
    for _ in range(row_count(subsets, subsets.next.size)):
        for i in range(half):
            row[i] = row[half + i]
        row += 2 * half
    queue_roots(subsets, FORWARD, scratch)


cdef inline void queue_roots(Subsets* subsets, int way, Bits* occupied) noexcept nogil:
    """Queue every choice of the cells that `way` sets out from."""
    cdef const Cell* cells = subsets.terrain.grid.goals[not way]
    cdef Subset subset
    cdef int first, second, third
    subsets.way, subsets.queue.count, subsets.head = way, 0, 0
    for first in range(subsets.terrain.grid.box_count):
        for second in range(first):
            for third in range(second if subsets.next.size == 3 else 1):
                subset.cells = [cells[first], cells[second], cells[third], 0]
                queue_root(subsets, subset, occupied)


cdef inline void queue_root(Subsets* subsets, Subset subset, Bits* occupied) noexcept nogil:
    cdef const Grid* grid = &subsets.terrain.grid
    cdef Bits region
    cdef int size = subsets.next.size, i, side
    cdef Cell player
    lay_out_subset(grid, &subset, size, occupied)
    if subsets.way == FORWARD:
        flood(grid, occupied, grid.player, &region)
        visit_subset(subsets, &subset, size, &region)
        return
    for i in range(size):
        for side in range(4):
            player = step(grid, subset.cells[i], side)
            if not has(occupied, player) and not is_marked(
                marks_of(subsets, &subset, size, i, occupied), subset.cells[i], side, occupied
            ):
                flood(grid, occupied, player, &region)
                visit_subset(subsets, &subset, size, &region)


cdef inline void lay_out_subset(
    const Grid* grid, const Subset* subset, int size, Bits* occupied
) noexcept nogil:
    cdef int i
    clear(occupied, grid.words)
    for i in range(size):
        toggle(occupied, subset.cells[i])


cdef inline Word* marks_of(
    const Subsets* subsets, const Subset* subset, int size, int box, Bits* width
) noexcept nogil:
    """Return the last four bitboards of the row for all but one box, word by word."""
    cdef size_t row = subsets.live_index[subset.cells[(box + 1) % size]]
    if size == 3:
        row = pair_row(row, subsets.live_index[subset.cells[(box + 2) % size]])
    return subsets.next.rows + (8 * row + 4) * word_count(width, subsets.terrain.grid.words)


cdef inline Word is_marked(const Word* marks, size_t cell, int side, Bits* width) noexcept nogil:
    return marks[4 * word_of(width, cell) + side] >> (cell & 63) & 1


cdef inline void visit_subset(
    Subsets* subsets, const Subset* subset, int size, Bits* region
) noexcept nogil:
    cdef const Grid* grid = &subsets.terrain.grid
    cdef int words = word_count(region, grid.words), i, side
    cdef Word* marks
    cdef size_t cell
    for i in range(size):
        cell = subset.cells[i]
        marks = marks_of(subsets, subset, size, i, region) + 4 * word_of(region, cell)
        for side in range(4):
            marks[side] ^= <Word>has(region, step(grid, cell, side)) << (cell & 63)
    if not reserve(subsets.memory, &subsets.queue, 1, (1 + words) * sizeof(Word)):
        return
    cdef Word* item = <Word*>subsets.queue.items + subsets.queue.count * (1 + words)
    subsets.queue.count += 1
    for i in range(size):
        (<Subset*>item).cells[i] = subset.cells[i]
    for i in range(words):
        item[1 + i] = region.word[i]


cdef inline void take_subset(Subsets* subsets, Subset* subset, Bits* region) noexcept nogil:
    cdef size_t words = word_count(region, subsets.terrain.grid.words), i
    cdef size_t item_bytes = (1 + words) * sizeof(Word)
    cdef const char* item = subsets.queue.items + subsets.head * item_bytes
    subset[0] = (<Subset*>item)[0]
    for i in range(words):
        region.word[i] = (<Word*>item)[1 + i]
    subsets.head += 1
    if 2 * subsets.head > subsets.queue.count + 256:  # Reuse the room of what is done.
        subsets.queue.count -= subsets.head
        memmove(subsets.queue.items, item + item_bytes, subsets.queue.count * item_bytes)
        subsets.head = 0


cdef inline void expand_subset(Subsets* subsets, int size, Bits* occupied) noexcept nogil:
    cdef const Grid* grid = &subsets.terrain.grid
    cdef Subset subset, child
    cdef Bits region, child_region
    cdef Bits[4] moves
    cdef Move[13] listed
    cdef int way = subsets.way, i, j, direction
    cdef size_t cell, entered
    cdef const Word* marks
    cdef Word is_old
    take_subset(subsets, &subset, &region)
    lay_out_subset(grid, &subset, size, occupied)
    find_moves(subsets.terrain, way, occupied, &region, moves)
    if size == 3 and way == BACKWARD:  # A live triple has no dead pair.
        for i in range(size):
            keep_allowed(subsets, subsets.live_index[subset.cells[i]], way, moves)
    for i in range(size):
        cell, marks = subset.cells[i], marks_of(subsets, &subset, size, i, occupied)
        for direction in range(4):
            is_old = (way == FORWARD) ^ is_marked(
                marks, step(grid, cell, direction), player_side(way, direction), occupied
            )
            moves[direction].word[word_of(occupied, cell)] &= ~(is_old << (cell & 63))
    for j in range(list_moves(grid, moves, listed)):
        cell, direction = listed[j] >> 2, listed[j] & 3
        entered = step(grid, cell, direction)
        for i in range(size):
            child.cells[i] = entered if subset.cells[i] == cell else subset.cells[i]
        lay_out_subset(grid, &child, size, occupied)
        reflood(grid, occupied, entered, player_side(way, direction), &region, &child_region)
        visit_subset(subsets, &child, size, &child_region)


cdef inline void finish_table(Subsets* subsets, Bits* others) noexcept nogil:
    cdef const Grid* grid = &subsets.terrain.grid
    cdef Word* row = subsets.next.rows
    cdef Subset subset
    cdef int size = subsets.next.size, first, second
    for first in range(subsets.live_count):
        for second in range(first if size == 3 else 1):
            subset.cells = [subsets.live_cells[first], subsets.live_cells[second], 0, 0]
            lay_out_subset(grid, &subset, size - 1, others)
            finish_row(grid, row, others)
            row += 8 * word_count(others, grid.words)
    discard(subsets.memory, &subsets.queue)
    release(subsets.memory, subsets.ready.rows)
    subsets.ready, subsets.next.size, subsets.head = subsets.next, 0, 0


cdef inline void finish_row(const Grid* grid, Word* row, Bits* others) noexcept nogil:
    """Turn the places where a box may be into the moves that lead there.

    The row says nothing about the `others` that it stands for, so it allows them everything.
    """
    cdef Bits[4] alive
    cdef int words = word_count(others, grid.words), i, side, way, direction
    for side in range(4):
        for i in range(words):
            alive[side].word[i] = row[4 * i + side] & ~row[4 * (words + i) + side] | others.word[i]
    for way in range(2):
        for direction in range(4):
            for i in range(words):
                row[4 * (way * words + i) + direction] = others.word[i] | shifted(
                    grid, &alive[player_side(way, direction)], i, opposite(direction)
                )
