# A position is a list of boxes. The player's region is known by the sides of them that it touches.

from libc.stdint cimport uint16_t, uint32_t, uint8_t

from sokoban._engine.board.bitboard cimport Bits, Cell, clear, toggle
from sokoban._engine.board.grid cimport Grid
from sokoban._engine.board.spots cimport Spot, spot_at, spot_cell, spot_side
from sokoban._engine.successors.flood cimport flood, sides_in


cdef struct Box:
    Cell cell
    uint8_t sides  # Those that the player can walk to.
    uint8_t spot_side  # Changes only when this box moves: no other move takes the player past it.
    uint8_t goal[2]  # By search direction: its place in the cheapest matching.
    uint16_t moves  # The directions that were tried, once the position has been expanded.


cdef inline Spot box_spot(const Box* box) noexcept nogil:
    return spot_at(box.cell, box.spot_side)


cdef inline void move_to_spot(Box* box, Spot spot) noexcept nogil:
    box.cell, box.spot_side = spot_cell(spot), spot_side(spot)


cdef inline uint32_t hash_of(const Grid* grid, const Box* boxes) noexcept nogil:
    cdef uint32_t hash = 0
    cdef int i
    for i in range(grid.box_count):
        hash += grid.keys[boxes[i].cell]
    return hash


cdef inline void occupy(const Grid* grid, const Box* boxes, int count, Bits* cells) noexcept nogil:
    """Set `cells` to those that hold the boxes."""
    cdef int i
    clear(cells, grid.words)
    for i in range(count):
        toggle(cells, boxes[i].cell)


cdef inline void find_sides(
    const Grid* grid, Box* boxes, int count, Bits* occupied, Cell player, Bits* region
) noexcept nogil:
    """Set the player's `region`, and every box's `sides`."""
    cdef int i
    flood(grid, occupied, player, region)
    for i in range(count):
        boxes[i].sides = sides_in(grid, region, boxes[i].cell)
