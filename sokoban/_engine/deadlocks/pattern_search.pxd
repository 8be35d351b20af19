# Builds the tables of `pattern_database`, a step at a time, by two breadth-first searches.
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
from sokoban._engine.deadlocks.pattern_database cimport (
    PatternDatabase, keep_allowed, pair_row, row_count
)
from sokoban._engine.storage.memory cimport allocate, discard, release, reserve
from sokoban._engine.successors.flood cimport flood, shifted
from sokoban._engine.successors.move_sets cimport (
    Move, find_moves, list_moves, move_cell, move_direction
)
from sokoban._engine.successors.rules cimport player_side


cdef struct BoxCells:
    Cell cells[4]  # Two or three are in use. The whole is one word.


cdef inline void extend_table(PatternDatabase* pdb, Bits* occupied) noexcept nogil:
    """Take one step in building the next table, which has size 0 again once it is ready."""
    if pdb.head < pdb.queue.count:
        if pdb.next.size == 2:  # Constants unroll the loops.
            expand_pattern(pdb, 2, occupied)
        else:
            expand_pattern(pdb, 3, occupied)
    elif not pdb.next.size:
        start_table(pdb, occupied)
    elif pdb.search_dir == BACKWARD:
        start_pushing(pdb, occupied)
    else:
        finish_table(pdb, occupied)


cdef inline void start_table(PatternDatabase* pdb, Bits* scratch) noexcept nogil:
    cdef int size = max(pdb.ready.size + 1, 2)
    cdef size_t row_bytes = 8 * word_count(scratch, pdb.problem.grid.words) * sizeof(Word)
    pdb.next.rows = <Word*>allocate(pdb.memory, row_count(pdb, size) * row_bytes)
    if pdb.next.rows:
        pdb.next.size = size
        queue_roots(pdb, BACKWARD, scratch)


cdef inline void start_pushing(PatternDatabase* pdb, Bits* scratch) noexcept nogil:
    cdef size_t half = 4 * word_count(scratch, pdb.problem.grid.words), i
    cdef Word* row = pdb.next.rows
    for _ in range(row_count(pdb, pdb.next.size)):
        for i in range(half):
            row[i] = row[half + i]
        row += 2 * half
    queue_roots(pdb, FORWARD, scratch)


cdef inline void queue_roots(PatternDatabase* pdb, int search_dir, Bits* occupied) noexcept nogil:
    """Queue every choice of the cells that `search_dir` sets out from."""
    cdef const Cell* cells = pdb.problem.grid.goals[not search_dir]
    cdef BoxCells pattern
    cdef int first, second, third
    pdb.search_dir, pdb.queue.count, pdb.head = search_dir, 0, 0
    for first in range(pdb.problem.grid.box_count):
        for second in range(first):
            for third in range(second if pdb.next.size == 3 else 1):
                pattern.cells = [cells[first], cells[second], cells[third], 0]
                queue_root(pdb, pattern, occupied)


cdef inline void queue_root(PatternDatabase* pdb, BoxCells pattern, Bits* occupied) noexcept nogil:
    cdef const Grid* grid = &pdb.problem.grid
    cdef Bits region
    cdef int size = pdb.next.size, i, side
    cdef Cell player
    lay_out_pattern(grid, &pattern, size, occupied)
    if pdb.search_dir == FORWARD:
        flood(grid, occupied, grid.player, &region)
        visit_pattern(pdb, &pattern, size, &region)
        return
    for i in range(size):
        for side in range(4):
            player = step(grid, pattern.cells[i], side)
            if not has(occupied, player) and not is_marked(
                marks_of(pdb, &pattern, size, i, occupied), pattern.cells[i], side, occupied
            ):
                flood(grid, occupied, player, &region)
                visit_pattern(pdb, &pattern, size, &region)


cdef inline void lay_out_pattern(
    const Grid* grid, const BoxCells* pattern, int size, Bits* occupied
) noexcept nogil:
    cdef int i
    clear(occupied, grid.words)
    for i in range(size):
        toggle(occupied, pattern.cells[i])


cdef inline Word* marks_of(
    const PatternDatabase* pdb, const BoxCells* pattern, int size, int box, Bits* width
) noexcept nogil:
    """Return the last four bitboards of the row for all but one box, word by word."""
    cdef size_t row = pdb.live_index[pattern.cells[(box + 1) % size]]
    if size == 3:
        row = pair_row(row, pdb.live_index[pattern.cells[(box + 2) % size]])
    return pdb.next.rows + (8 * row + 4) * word_count(width, pdb.problem.grid.words)


cdef inline Word is_marked(const Word* marks, size_t cell, int side, Bits* width) noexcept nogil:
    return marks[4 * word_of(width, cell) + side] >> (cell & 63) & 1


cdef inline void visit_pattern(
    PatternDatabase* pdb, const BoxCells* pattern, int size, Bits* region
) noexcept nogil:
    cdef const Grid* grid = &pdb.problem.grid
    cdef int words = word_count(region, grid.words), i, side
    cdef Word* marks
    cdef size_t cell
    for i in range(size):
        cell = pattern.cells[i]
        marks = marks_of(pdb, pattern, size, i, region) + 4 * word_of(region, cell)
        for side in range(4):
            marks[side] ^= <Word>has(region, step(grid, cell, side)) << (cell & 63)
    if not reserve(pdb.memory, &pdb.queue, 1, (1 + words) * sizeof(Word)):
        return
    cdef Word* item = <Word*>pdb.queue.items + pdb.queue.count * (1 + words)
    pdb.queue.count += 1
    for i in range(size):
        (<BoxCells*>item).cells[i] = pattern.cells[i]
    for i in range(words):
        item[1 + i] = region.word[i]


cdef inline void take_pattern(PatternDatabase* pdb, BoxCells* pattern, Bits* region) noexcept nogil:
    cdef size_t words = word_count(region, pdb.problem.grid.words), i
    cdef size_t item_bytes = (1 + words) * sizeof(Word)
    cdef const char* item = pdb.queue.items + pdb.head * item_bytes
    pattern[0] = (<BoxCells*>item)[0]
    for i in range(words):
        region.word[i] = (<Word*>item)[1 + i]
    pdb.head += 1
    if 2 * pdb.head > pdb.queue.count + 256:  # Reuse the room of what is done.
        pdb.queue.count -= pdb.head
        memmove(pdb.queue.items, item + item_bytes, pdb.queue.count * item_bytes)
        pdb.head = 0


cdef inline void expand_pattern(PatternDatabase* pdb, int size, Bits* occupied) noexcept nogil:
    cdef const Grid* grid = &pdb.problem.grid
    cdef BoxCells pattern, child
    cdef Bits region
    cdef Bits[4] moves
    cdef Move[13] listed
    cdef int search_dir = pdb.search_dir, i, j, direction
    cdef size_t cell, entered
    cdef const Word* marks
    cdef Word is_old
    take_pattern(pdb, &pattern, &region)
    lay_out_pattern(grid, &pattern, size, occupied)
    find_moves(pdb.problem, search_dir, occupied, &region, moves)
    if size == 3 and search_dir == BACKWARD:  # A live triple has no dead pair.
        for i in range(size):
            keep_allowed(pdb, pdb.live_index[pattern.cells[i]], search_dir, moves)
    for i in range(size):
        cell, marks = pattern.cells[i], marks_of(pdb, &pattern, size, i, occupied)
        for direction in range(4):
            is_old = (search_dir == FORWARD) ^ is_marked(
                marks, step(grid, cell, direction), player_side(search_dir, direction), occupied
            )
            moves[direction].word[word_of(occupied, cell)] &= ~(is_old << (cell & 63))
    for j in range(list_moves(grid, moves, listed)):
        cell, direction = move_cell(listed[j]), move_direction(listed[j])
        entered = step(grid, cell, direction)
        for i in range(size):
            child.cells[i] = entered if pattern.cells[i] == cell else pattern.cells[i]
        lay_out_pattern(grid, &child, size, occupied)
        flood(grid, occupied, step(grid, entered, player_side(search_dir, direction)), &region)
        visit_pattern(pdb, &child, size, &region)


cdef inline void finish_table(PatternDatabase* pdb, Bits* others) noexcept nogil:
    cdef const Grid* grid = &pdb.problem.grid
    cdef Word* row = pdb.next.rows
    cdef BoxCells pattern
    cdef int size = pdb.next.size, first, second
    for first in range(pdb.live_count):
        for second in range(first if size == 3 else 1):
            pattern.cells = [pdb.live_cells[first], pdb.live_cells[second], 0, 0]
            lay_out_pattern(grid, &pattern, size - 1, others)
            finish_row(grid, row, others)
            row += 8 * word_count(others, grid.words)
    discard(pdb.memory, &pdb.queue)
    release(pdb.memory, pdb.ready.rows)
    pdb.ready, pdb.next.size, pdb.head = pdb.next, 0, 0


cdef inline void finish_row(const Grid* grid, Word* row, Bits* others) noexcept nogil:
    """Turn the places where a box may be into the moves that lead there.

    The row says nothing about the `others` that it stands for, so it allows them everything.
    """
    cdef Bits[4] alive
    cdef int words = word_count(others, grid.words), i, side, search_dir, direction
    for side in range(4):
        for i in range(words):
            alive[side].word[i] = row[4 * i + side] & ~row[4 * (words + i) + side] | others.word[i]
    for search_dir in range(2):
        for direction in range(4):
            for i in range(words):
                row[4 * (search_dir * words + i) + direction] = others.word[i] | shifted(
                    grid, &alive[player_side(search_dir, direction)], i, opposite(direction)
                )
