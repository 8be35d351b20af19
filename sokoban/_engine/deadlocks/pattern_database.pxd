# A pattern database of deadlocks: the placements of two or three boxes that lie on some route from
# start to end.
#
# Taking boxes away never bars a move. So if any few of a position's boxes cannot come from start
# cells and go on to targets even when alone, the position is on no solution. That is sound for
# every objective and in both search directions.
#
# A table has a row for each placement of all but one of the few. A row is eight bitboards, by
# search direction and move, of the cells that the last box may be moved from.

from libc.stdint cimport int64_t, uint16_t

from sokoban._engine.board.bitboard cimport Bits, Cell, Word, copy, has, word_count
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, opposite, step
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.storage.memory cimport Memory, Vector, allocate, can_afford

cdef enum:
    MAX_BOXES_FOR_PAIRS = 64  # Beyond these, the look-ups cost more than they save.
    MAX_BOXES_FOR_TRIPLES = 16
    MAX_TABLE_BYTES = 1 << 25


cdef struct PatternTable:
    Word* rows
    int size  # How many boxes it is about, or 0 if there is no table.


cdef struct PatternDatabase:
    const Problem* problem
    Memory* memory
    int live_count
    Cell* live_cells  # Those where a lone box is on some route.
    uint16_t* live_index  # By cell.
    PatternTable ready
    PatternTable next  # Being built.
    int search_dir  # Of the BFS that is under way.
    Vector queue  # Each item is a `BoxCells` and then the player's region.
    size_t head


cdef inline bint start_pattern_database(
    PatternDatabase* pdb, const Problem* problem, Memory* memory
) noexcept nogil:
    cdef int cell, side, has_route, cell_count = problem.grid.cell_count
    pdb.problem, pdb.memory = problem, memory
    pdb.live_index = <uint16_t*>allocate(memory, 2 * cell_count * sizeof(uint16_t))
    if not pdb.live_index:
        return False
    pdb.live_cells = pdb.live_index + cell_count
    for cell in range(cell_count):
        has_route = False
        for side in range(4):
            has_route |= (problem.distances[FORWARD].nearest[4 * cell + side] != 0) & (
                problem.distances[BACKWARD].nearest[4 * cell + side] != 0
            )
        pdb.live_index[cell], pdb.live_cells[pdb.live_count] = pdb.live_count, cell
        pdb.live_count += has_route
    return True


cdef inline bint is_live(const PatternDatabase* pdb, size_t cell) noexcept nogil:
    cdef int index = pdb.live_index[cell]
    return index < pdb.live_count and pdb.live_cells[index] == cell


cdef inline int64_t row_count(const PatternDatabase* pdb, int size) noexcept nogil:
    cdef int64_t live = pdb.live_count
    return live if size == 2 else live * (live - 1) // 2


cdef inline size_t pair_row(size_t first, size_t second) noexcept nogil:
    cdef size_t high = max(first, second)
    return high * (high - 1) // 2 + min(first, second)


cdef inline int64_t next_table_placements(
    const PatternDatabase* pdb, int most_size
) noexcept nogil:
    """Return about how many placements the next table covers, or 0 if there is to be none."""
    cdef const Grid* grid = &pdb.problem.grid
    cdef int size = max(pdb.ready.size + 1, 2)
    cdef int most_boxes = MAX_BOXES_FOR_PAIRS if size == 2 else MAX_BOXES_FOR_TRIPLES
    cdef int64_t table_bytes = row_count(pdb, size) * 8 * grid.words * sizeof(Word)
    if size > min(most_size, 3) or not size < grid.box_count <= most_boxes:
        return 0
    # A table is a luxury: it must leave most of the memory to its queue and to the search.
    if table_bytes > MAX_TABLE_BYTES or not can_afford(pdb.memory, 8 * table_bytes):
        return 0
    return row_count(pdb, size) * pdb.live_count // size


cdef inline void keep_live_moves(
    const PatternDatabase* pdb, int search_dir, const Box* boxes, int count, Bits* moves
) noexcept nogil:
    """Drop the moves that the ready table knows to be fatal."""
    cdef const uint16_t* index = pdb.live_index
    cdef size_t row
    cdef int first, second
    for first in range(count):
        row = index[boxes[first].cell]
        if pdb.ready.size == 2:
            keep_allowed(pdb, row, search_dir, moves)
        else:
            for second in range(first):
                keep_allowed(pdb, pair_row(row, index[boxes[second].cell]), search_dir, moves)


cdef inline void keep_allowed(
    const PatternDatabase* pdb, size_t row, int search_dir, Bits* moves
) noexcept nogil:
    cdef size_t words = word_count(moves, pdb.problem.grid.words), i, direction
    cdef const Word* allowed = pdb.ready.rows + (8 * row + 4 * search_dir) * words
    for i in range(words):
        for direction in range(4):
            moves[direction].word[i] &= allowed[4 * i + direction]


cdef inline bint has_dead_pattern(
    const PatternDatabase* pdb, const Box* boxes, Bits* region
) noexcept nogil:
    """Check a position that is older than the table: could a push have led to it?"""
    cdef const Grid* grid = &pdb.problem.grid
    cdef Bits[4] pushes
    cdef int i, side
    cdef Cell beside
    for side in range(4):
        copy(&pushes[side], region, grid.words)
    keep_live_moves(pdb, FORWARD, boxes, grid.box_count, pushes)
    for i in range(grid.box_count):
        for side in range(4):
            beside = step(grid, boxes[i].cell, side)
            if has(region, beside) & ~has(&pushes[opposite(side)], beside):
                return True
    return False
