# A spot is a box's cell together with the side of it that the player is on.
#
# A box in a doorway parts the board, so its sides differ. Sides that the player can walk
# between, with no other box about, are one spot: they lie in one block (biconnected component).

from libc.stdint cimport int32_t, uint32_t, uint8_t

from sokoban._engine.board.bitboard cimport Cell, lowest_bit
from sokoban._engine.board.grid cimport Grid, opposite, step
from sokoban._engine.storage.memory cimport Memory, allocate, release

ctypedef uint32_t Spot  # 4 * cell + the first of its sides


cdef struct Visit:
    # A cell in the depth-first tree of the floor. Its subtree has the orders up to `last`.
    int32_t order  # From 1.
    int32_t last
    int32_t lowest  # The lowest order that the subtree touches.
    int32_t block  # Of the edge to its parent.
    uint8_t parent_side
    uint8_t next_side


cdef struct Spots:
    Visit* visits  # By cell.
    uint8_t* joined  # By cell and side: the sides that make one spot with it; none at a wall.


cdef inline Spot spot_at(size_t cell, size_t side) noexcept nogil:
    return 4 * cell + side


cdef inline int spot_cell(Spot spot) noexcept nogil:
    return spot >> 2


cdef inline int spot_side(Spot spot) noexcept nogil:
    return spot & 3


cdef inline Spot spot_of(const Spots* spots, size_t cell, size_t side) noexcept nogil:
    """Return the spot of a side that is floor."""
    return spot_at(cell, lowest_bit(spots.joined[spot_at(cell, side)]))


cdef inline Spot spot_facing(
    const Spots* spots, const Grid* grid, Cell cell, Cell player
) noexcept nogil:
    """Return the spot of a box on `cell`, with the player on any other cell."""
    cdef int order = spots.visits[player].order, side
    cdef const Visit* child
    for side in range(4):
        child = &spots.visits[step(grid, cell, side)]
        if (
            child.order > spots.visits[cell].order
            and child.parent_side == opposite(side)
            and child.order <= order <= child.last
        ):
            return spot_of(spots, cell, side)
    return spot_of(spots, cell, spots.visits[cell].parent_side)


cdef inline bint build_spots(Spots* spots, const Grid* grid, Memory* memory) noexcept nogil:
    cdef Cell* in_order = <Cell*>allocate(memory, grid.floor_count * sizeof(Cell))
    spots.visits = <Visit*>allocate(memory, grid.cell_count * sizeof(Visit))
    spots.joined = <uint8_t*>allocate(memory, 4 * grid.cell_count)
    if memory.exhausted:
        return False
    cdef int i, count = visit_floor(spots.visits, grid, in_order)
    for i in range(1, count):
        name_block(spots.visits, grid, in_order[i])
    for i in range(count):
        join_sides(spots, grid, in_order[i])
    release(memory, in_order)
    return True


cdef inline int visit_floor(Visit* visits, const Grid* grid, Cell* in_order) noexcept nogil:
    """Build the depth-first tree from the player's cell, and return its size."""
    cdef Cell cell = grid.player, beside
    cdef Visit* visit
    cdef int count = 1, side
    visits[cell].order = visits[cell].lowest = 1
    in_order[0] = cell
    while True:
        visit = &visits[cell]
        if visit.next_side == 4:
            visit.last = count
            if cell == grid.player:
                return count
            cell = step(grid, cell, visit.parent_side)
            visits[cell].lowest = min(visits[cell].lowest, visit.lowest)
            continue
        side = visit.next_side
        visit.next_side += 1
        beside = step(grid, cell, side)
        if visits[beside].order:
            visit.lowest = min(visit.lowest, visits[beside].order)
        else:
            cell = in_order[count] = beside
            count += 1
            visits[cell].order = visits[cell].lowest = count
            visits[cell].parent_side = opposite(side)


cdef inline void name_block(Visit* visits, const Grid* grid, Cell cell) noexcept nogil:
    cdef Visit* visit = &visits[cell]
    cdef Visit* parent = &visits[step(grid, cell, visit.parent_side)]
    visit.block = visit.order if visit.lowest >= parent.order else parent.block


cdef inline void join_sides(Spots* spots, const Grid* grid, Cell cell) noexcept nogil:
    cdef const Visit* visit = &spots.visits[cell]
    cdef const Visit* beside
    cdef int[4] blocks
    cdef int side, other
    cdef unsigned joined
    for side in range(4):
        # An edge lies in the block of its deeper end.
        beside = &spots.visits[step(grid, cell, side)]
        blocks[side] = beside.block if beside.order > visit.order else visit.block
        if beside == visit:
            blocks[side] = -1
    for side in range(4):
        joined = 0
        for other in range(4):
            joined |= (blocks[other] == blocks[side]) << other
        spots.joined[4 * cell + side] = joined if blocks[side] >= 0 else 0
