# The unpacking game, which yields a plan. A box vanishes as soon as it could be taken to half of
# its homes, which are the goals that it could reach alone. Played backward, from the targets, the
# game gives the packing order. Played forward, it gives the order in which the start comes apart.

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.grid cimport ALL_SIDES, Grid, is_goal
from sokoban._engine.successors.islands cimport place_boxes
from sokoban._engine.successors.macro_moves cimport (
    add_source, follow_routes, forget_routes, trace_box
)
from sokoban._search.fess.context cimport Workshop
from sokoban._search.fess.position cimport MAX_BOXES, Position, lay_out

cdef enum:
    FREE_ENOUGH = 50  # Per cent of a box's homes.


cdef inline void count_homes(Workshop* shop, int way) noexcept nogil:
    cdef const Grid* grid = &shop.terrain.grid
    cdef int i, cell
    place_boxes(&shop.routes.islands, NULL, 0)
    for i in range(grid.box_count):
        if not is_goal(grid, not way, grid.goals[way][i]):
            forget_routes(&shop.routes)
            add_source(&shop.routes, grid.goals[way][i], ALL_SIDES)
            follow_routes(&shop.routes, &shop.terrain, not way)
            for cell in range(grid.cell_count):
                shop.homes[way][cell] += shop.routes.reached[cell] != 0


cdef inline int freedom_of(Workshop* shop, int way, int box) noexcept nogil:
    """Return what per cent of its homes a box of the placed position can be taken to."""
    cdef const Grid* grid = &shop.terrain.grid
    cdef int i, count = 0
    cdef Cell cell
    if not shop.position.boxes[box].sides:
        return 0
    trace_box(&shop.routes, &shop.terrain, way, shop.position.boxes, box)
    shop.work += 100 + 20 * shop.routes.count
    for i in range(grid.box_count):
        cell = grid.goals[way][i]
        count += shop.routes.reached[cell] != 0 and not is_goal(grid, not way, cell)
    return 100 * count // max(1, shop.homes[way][shop.position.boxes[box].cell])


cdef inline bint drop_freest_boxes(Workshop* shop, int way) noexcept nogil:
    """Return whether any box of the placed position was free enough to vanish."""
    cdef Position* position = &shop.position
    cdef int[MAX_BOXES] freedom
    cdef int i, most = 0, count = 0
    for i in range(position.count):
        freedom[i] = freedom_of(shop, way, i)
        most = max(most, freedom[i])
    if most < FREE_ENOUGH:
        return False
    for i in range(position.count):
        if freedom[i] < most:
            position.boxes[count] = position.boxes[i]
            count += 1
    position.count = count
    lay_out(position, &shop.terrain.grid)
    return True
