# The rules of one push, and of its mirror image, one pull.
#
#     push to the right    @$-  ->  -@$
#     pull to the right    $@-  ->  -$@

from sokoban._engine.board.bitboard cimport Bits, Cell, has
from sokoban._engine.board.grid cimport FORWARD, Grid, opposite, opposites, step
from sokoban._engine.successors.flood cimport sides_in


cdef inline int player_side(int search_dir, int direction) noexcept nogil:
    """Return the side of a box that the player moves it from, and stays on. Its own inverse."""
    return opposite(direction) if search_dir == FORWARD else direction


cdef inline Cell far_cell(
    const Grid* grid, int search_dir, Cell cell, int direction
) noexcept nogil:
    """Return the cell that a move needs clear, besides the one that the box enters."""
    if search_dir == FORWARD:
        return step(grid, cell, opposite(direction))
    return step(grid, step(grid, cell, direction), direction)


cdef inline unsigned open_directions(
    const Grid* grid, int search_dir, Bits* boxes, Cell cell, unsigned sides
) noexcept nogil:
    """Return the directions that no box bars, for a player who can reach these sides.

    Walls may still bar them: mask the result with the directions that `Distances` allows.
    """
    cdef unsigned barred = 0
    cdef int direction
    if search_dir == FORWARD:
        return opposites(sides) & ~sides_in(grid, boxes, cell)
    for direction in range(4):
        barred |= has(boxes, far_cell(grid, search_dir, cell, direction)) << direction
    return sides & ~barred
