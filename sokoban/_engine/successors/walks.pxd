# How many steps the player needs to reach each side of each box.

from libc.stdint cimport uint16_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport (
    NARROW_CELLS, Bits, Cell, Word, clear, lowest_bit, toggle, word_count
)
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport Grid, step
from sokoban._engine.successors.flood cimport neighbours

cdef enum:
    UNREACHED = 0xFFFF


cdef struct Walks:
    uint16_t to_side[4]  # Meaningful for the box's `sides` alone.


cdef inline void measure_walks(
    const Grid* grid, const Box* boxes, Cell player, Walks* walks, uint16_t* scratch
) noexcept nogil:
    """`scratch` has room for twice the cells, and one."""
    measure_steps(grid, boxes, grid.box_count, player, scratch)
    read_walks(grid, boxes, scratch, walks)


cdef inline void measure_steps(
    const Grid* grid, const Box* boxes, int box_count, Cell player, uint16_t* steps
) noexcept nogil:
    """Set the length of the walk to each cell, with 0 for the boxes' own. The rest is scratch."""
    cdef Cell* queue = steps + grid.cell_count
    cdef int i, side, known, further, head = 0, count = 1
    cdef Cell cell, beside
    memset(steps, 0xFF, grid.cell_count * sizeof(uint16_t))
    for i in range(box_count):
        steps[boxes[i].cell] = 0
    queue[0], steps[player] = player, 0
    while head < count:
        cell = queue[head]
        head += 1
        further = steps[cell] + 1
        for side in range(4):  # Without branches, which would be mispredicted.
            beside = queue[count] = step(grid, cell, side)
            known = steps[beside]
            steps[beside] = min(known, further)
            count += known == UNREACHED


cdef inline void flood_and_measure(
    const Grid* grid, const Box* boxes, Bits* occupied, Cell player, Bits* region, Walks* walks,
    uint16_t* steps,
) noexcept nogil:
    """Do the same a layer at a time, which is quicker on a narrow board, and set `region`.

    `steps` has room for twice `NARROW_CELLS`. Only the cells beside boxes are measured.
    """
    cdef Bits layer, before, beside, unseen
    cdef Word is_growing = 1
    cdef int i, distance = 0, words = word_count(region, grid.words)
    clear(&layer, words)
    toggle(&layer, player)
    for i in range(words):
        beside.word[i] = neighbours(grid, occupied, i)
        unseen.word[i] = grid.floor[i] & ~occupied.word[i]
    while is_growing:
        for _ in range(2):
            before, is_growing = layer, 0
            for i in range(words):
                unseen.word[i] ^= before.word[i]
                note_distance(steps + 64 * i, before.word[i] & beside.word[i], distance)
                layer.word[i] = neighbours(grid, &before, i) & unseen.word[i]
                is_growing |= layer.word[i]
            distance += 1
    for i in range(words):
        region.word[i] = grid.floor[i] & ~(occupied.word[i] | unseen.word[i])
    read_walks(grid, boxes, steps, walks)


cdef inline void note_distance(uint16_t* steps, Word cells, int distance) noexcept nogil:
    for _ in range(2):  # There are seldom more. A write for a missing one lands past the board.
        steps[lowest_bit(cells | <Word>1 << 63) + NARROW_CELLS * (cells == 0)] = distance
        cells &= cells - 1
    while cells:
        steps[lowest_bit(cells)] = distance
        cells &= cells - 1


cdef inline void read_walks(
    const Grid* grid, const Box* boxes, const uint16_t* steps, Walks* walks
) noexcept nogil:
    cdef int i, side
    for i in range(grid.box_count):
        for side in range(4):
            walks[i].to_side[side] = steps[step(grid, boxes[i].cell, side)]
