# All of a position's moves at once: for each direction, a bitboard of the boxes that can go.

from libc.stdint cimport uint32_t

from sokoban._engine.board.bitboard cimport Bits, Cell, Word, lowest_bit, word_count
from sokoban._engine.board.grid cimport FORWARD, Grid, opposite
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.successors.flood cimport shifted

ctypedef uint32_t Move  # 4 * the box's cell + the direction


cdef inline Move move_of(size_t cell, size_t direction) noexcept nogil:
    return 4 * cell + direction


cdef inline int move_cell(Move move) noexcept nogil:
    return move >> 2


cdef inline int move_direction(Move move) noexcept nogil:
    return move & 3


cdef inline Cell entered_cell(const Grid* grid, Move move) noexcept nogil:
    return grid.steps[move]


cdef inline Move undoing(const Grid* grid, Move move) noexcept nogil:
    """Return the pull that takes a push back, or the push that takes a pull back."""
    return move_of(entered_cell(grid, move), opposite(move_direction(move)))


cdef inline void reverse(Move* moves, size_t count) noexcept nogil:
    cdef size_t i
    for i in range(count // 2):
        moves[i], moves[count - 1 - i] = moves[count - 1 - i], moves[i]


cdef inline void find_moves(
    const Problem* problem, int search_dir, Bits* occupied, Bits* region, Bits* moves
) noexcept nogil:
    """Set the four `moves`. Those that strand a lone box are left out."""
    find_moves_of(problem, search_dir, occupied, occupied, region, moves)


cdef inline void find_moves_of(
    const Problem* problem, int search_dir, Bits* movers, Bits* occupied, Bits* region, Bits* moves
) noexcept nogil:
    """Do the same for a box on each of the `movers`, where only the `occupied` cells block."""
    cdef const Grid* grid = &problem.grid
    cdef const Word* movable = problem.distances[search_dir].movable
    cdef Bits room
    cdef int direction, i, words = word_count(region, grid.words)
    if search_dir == FORWARD:
        for direction in range(4):
            for i in range(words):
                moves[direction].word[i] = (
                    movers.word[i] & movable[4 * i + direction]
                    & shifted(grid, region, i, direction)
                    & ~shifted(grid, occupied, i, opposite(direction))
                )
        return
    for direction in range(4):
        for i in range(words):
            room.word[i] = region.word[i] & shifted(grid, region, i, opposite(direction))
        for i in range(words):
            moves[direction].word[i] = (
                movers.word[i] & movable[4 * i + direction]
                & shifted(grid, &room, i, opposite(direction))
            )


cdef inline int list_moves(const Grid* grid, Bits* moves, Move* listed) noexcept nogil:
    """Return how many moves there are. `listed` needs room for one more."""
    cdef Word boxes, top_bit = <Word>1 << 63
    cdef int direction, i, count = 0
    for direction in range(4):
        for i in range(word_count(moves, grid.words)):
            boxes = moves[direction].word[i]
            while True:  # Most words hold one move or none, and take the same branch for both.
                listed[count] = move_of(64 * i + lowest_bit(boxes | top_bit), direction)
                count += boxes != 0
                boxes &= boxes - 1
                if not boxes:
                    break
    return count
