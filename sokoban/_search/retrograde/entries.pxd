# Where a table keeps each distance.
#
# A placement of the boxes on live cells has a rank, and at that rank a distance for each side of
# each box. That is enough: a player anywhere else must walk to some side before the first push.
#
# Memory: 4 bytes a box for each placement, and as much again once distances pass 254.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint8_t

from sokoban._engine.board.bitboard cimport Bits, Cell, Word, lowest_bit, word_count
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport FORWARD, Grid, is_floor, tile_of
from sokoban._engine.board.placement cimport NO_CELL
from sokoban._engine.board.problem cimport Problem, build_problem
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.storage.memory cimport Memory, Vector, allocate
from sokoban._engine.successors.walks cimport Walks


cdef struct BoxSides:
    # Boxes of a layer entry that have one of its player's cells at the same side.
    Word boxes
    size_t source  # 4 * the place of their word in the batch + the side. One number is one store.


cdef struct Pull:
    const Word* entry
    Cell left
    Cell entered
    Cell player


cdef struct Push:
    uint16_t walk  # The player's steps before it.
    Cell cell
    uint8_t side  # Of the box, where the player stands.


cdef struct Table:
    Memory memory
    Problem problem
    bint counts_walks
    int words  # Of the `Bits` type that builds it.
    int32_t* cell_of_tile  # `NO_CELL` outside the room.
    int32_t* live_index  # By cell. `DEAD` if even a lone box there can reach no target.
    int live_count
    size_t placements
    size_t* binomials  # By a box's place in order, and its live index. They add up to the rank.
    uint8_t* digits[8]  # By rank, box and side: each byte of 1 + the distance, or of 0 if dead.
    int digit_count

    int64_t distance  # Of `layer`. The `next_layer` is one further.
    Vector layer
    Vector next_layer
    Word* reached  # By rank: the player's cells that some layer entry has held.
    BoxSides* met_sides  # Of the batch of entries at hand, and so are the `pulls`.
    Pull* pulls

    Box* boxes  # Of the placement at hand, by cell.
    Walks* walks  # To those boxes.
    Push* pushes  # The best of their pushes.
    uint16_t* steps  # By cell: the length of the player's walk there.


cdef inline void measure_table(
    Table* table, const char* tiles, int height, int width
) noexcept nogil:
    """Find the room and its live cells, which settle the table's size."""
    cdef Memory* memory = &table.memory
    cdef const Grid* grid = &table.problem.grid
    cdef const int32_t* routes
    cdef int tile, cell
    if not build_problem(&table.problem, memory, tiles, height, width, with_tables=False):
        return
    table.words = 4 if grid.words == 3 else grid.words
    table.cell_of_tile = <int32_t*>allocate(memory, height * width * sizeof(int32_t))
    table.live_index = <int32_t*>allocate(memory, grid.cell_count * sizeof(int32_t))
    table.boxes = <Box*>allocate(memory, grid.box_count * sizeof(Box))
    table.walks = <Walks*>allocate(memory, grid.box_count * sizeof(Walks))
    table.pushes = <Push*>allocate(memory, 4 * grid.box_count * sizeof(Push))
    table.steps = <uint16_t*>allocate(memory, (2 * grid.cell_count + 1) * sizeof(uint16_t))
    if memory.exhausted:
        return
    for tile in range(height * width):
        table.cell_of_tile[tile] = NO_CELL
    for cell in range(grid.cell_count):
        if is_floor(grid, cell):
            table.cell_of_tile[tile_of(grid, cell)] = cell
        # Only routes to the targets count: a position need not come from the level's start.
        routes = table.problem.distances[FORWARD].nearest + 4 * cell
        table.live_index[cell] = DEAD
        if routes[0] or routes[1] or routes[2] or routes[3]:
            table.live_index[cell] = table.live_count
            table.live_count += 1


cdef inline bint fill_binomials(Table* table) noexcept nogil:
    """Fill the band of Pascal's triangle that ranks use: box `i` has `i` live cells before it."""
    cdef int count = table.problem.grid.box_count, i, gaps
    cdef size_t length = table.live_count - count + 1
    cdef size_t* row = <size_t*>allocate(&table.memory, count * length * sizeof(size_t))
    table.binomials = row
    if not row:
        return False
    for i in range(count):
        for gaps in range(1, <int>length):
            row[gaps] = row[gaps - 1] + ((row - length)[gaps] if i else 1)
        row += length
    return True


cdef inline size_t rank_of(const Table* table, Bits* occupied, Box* boxes) noexcept nogil:
    """Rank boxes on live cells in the combinatorial number system, and list them if asked."""
    cdef int spare = table.live_count - table.problem.grid.box_count, count = 0, i, cell
    cdef size_t rank = 0
    cdef Word rest
    for i in range(word_count(occupied, table.words)):
        rest = occupied.word[i]
        while rest:
            cell = 64 * i + lowest_bit(rest)
            rest &= rest - 1
            rank += table.binomials[count * spare + table.live_index[cell]]
            if boxes:
                boxes[count].cell = cell
            count += 1
    return rank


cdef inline size_t entry_of(const Table* table, size_t rank, int box, int side) noexcept nogil:
    return 4 * (rank * table.problem.grid.box_count + box) + side


cdef inline int64_t read_entry(const Table* table, size_t entry) noexcept nogil:
    cdef int64_t value = 0
    cdef int i
    for i in range(table.digit_count):
        value |= <int64_t>table.digits[i][entry] << 8 * i
    return value - 1


cdef inline void write_entry(Table* table, size_t entry) noexcept nogil:
    cdef int64_t value = table.distance + 1
    cdef int i
    table.digits[0][entry] = <uint8_t>value
    for i in range(1, table.digit_count):
        table.digits[i][entry] = <uint8_t>(value >> 8 * i)
