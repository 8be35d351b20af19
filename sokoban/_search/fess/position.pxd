# Sets of cells on a classic board, and one position laid out for work.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Cell, WideBits, Word, lowest_bit
from sokoban._engine.board.box cimport Box, find_sides, occupy
from sokoban._engine.board.grid cimport Grid
from sokoban._engine.successors.flood cimport flood, neighbours

ctypedef WideBits Board

cdef enum:
    MAX_BOXES = 1024


cdef struct Position:
    int count
    Cell player
    uint32_t hash  # Of the boxes alone.
    Box boxes[MAX_BOXES]
    Board occupied
    Board region  # The player's.


cdef inline void lay_out(Position* position, const Grid* grid) noexcept nogil:
    """Work out the rest of a position from its boxes' cells and its player."""
    occupy(grid, position.boxes, position.count, &position.occupied)
    find_sides(
        grid, position.boxes, position.count, &position.occupied, position.player, &position.region
    )
    cdef int i
    position.hash = 0
    for i in range(position.count):  # Unpacking leaves fewer boxes than `hash_of` would count.
        position.hash += grid.keys[position.boxes[i].cell]


cdef inline uint32_t hash_after(
    const Grid* grid, const Position* position, int box, Cell cell
) noexcept nogil:
    return position.hash - grid.keys[position.boxes[box].cell] + grid.keys[cell]


cdef inline void copy_boxes(Position* position, const Position* source) noexcept nogil:
    """Copy the boxes and the player, and leave the rest to `lay_out`."""
    position.count, position.player = source.count, source.player
    memcpy(position.boxes, source.boxes, source.count * sizeof(Box))


cdef inline uint64_t mixed(uint64_t number) noexcept nogil:
    number = (number ^ number >> 32) * 0x9E3779B97F4A7C15ULL
    return number ^ number >> 29


cdef inline uint64_t fingerprint(const Grid* grid, const Word* cells, uint64_t salt) noexcept nogil:
    """Return a hash that is never 0. It stands for the cells, since no proof rests on it."""
    cdef int i
    for i in range(grid.words):
        salt = mixed(mixed(salt + 1) ^ cells[i])
    return salt | 1


cdef inline size_t slot_of(uint64_t mark, size_t slots) noexcept nogil:
    """Return where a cache keeps a fingerprint."""
    return (mark >> 8) % slots


cdef inline void widen(const Grid* grid, Board* cells, Board* wider) noexcept nogil:
    """Set `wider` to `cells` and the floor beside them."""
    cdef int i
    for i in range(grid.words):
        wider.word[i] = cells.word[i] | neighbours(grid, cells, i) & grid.floor[i]


cdef inline int count_regions(const Grid* grid, Position* position) noexcept nogil:
    cdef Board seen, region
    cdef int i, j, count = 1
    for i in range(grid.words):
        seen.word[i] = position.occupied.word[i] | position.region.word[i]
    for i in range(grid.words):
        while grid.floor[i] & ~seen.word[i]:
            flood(grid, &seen, 64 * i + lowest_bit(grid.floor[i] & ~seen.word[i]), &region)
            count += 1
            for j in range(grid.words):
                seen.word[j] |= region.word[j]
    return count
