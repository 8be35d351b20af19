# The unpacking game, which yields a packing order. A box vanishes as soon as it could be taken to
# half of its homes, which are the goals that it could reach alone. Played backward, from the
# targets, the game gives the packing order. Played forward, it gives the order in which the start
# comes apart.

from libc.stdint cimport uint16_t

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.grid cimport ALL_SIDES, Grid, is_goal
from sokoban._engine.storage.memory cimport allocate
from sokoban._engine.successors.islands cimport place_boxes
from sokoban._engine.successors.macro_moves cimport (
    ALL_STOPS, add_source, follow_routes, forget_routes, trace_box
)
from sokoban._search.fess.context cimport Context
from sokoban._search.fess.position cimport MAX_BOXES, Position, lay_out

cdef enum:
    FREE_ENOUGH = 50  # Per cent of a box's homes.


cdef inline void count_homes(Context* context, int search_dir) noexcept nogil:
    cdef const Grid* grid = &context.problem.grid
    cdef int i, cell
    if context.homes[search_dir]:
        return
    context.homes[search_dir] = <uint16_t*>allocate(
        context.memory, grid.cell_count * sizeof(uint16_t)
    )
    place_boxes(&context.routes.islands, NULL, 0)
    for i in range(grid.box_count if context.homes[search_dir] else 0):
        if not is_goal(grid, not search_dir, grid.goals[search_dir][i]):
            forget_routes(&context.routes)
            add_source(&context.routes, grid.goals[search_dir][i], ALL_SIDES)
            follow_routes(&context.routes, &context.problem, not search_dir, ALL_STOPS)
            context.work += 20 * grid.floor_count
            for cell in range(grid.cell_count):
                context.homes[search_dir][cell] += context.routes.reached[cell] != 0


cdef inline int freedom_of(Context* context, int search_dir, int box) noexcept nogil:
    """Return what per cent of its homes a box of the placed position can be taken to."""
    cdef const Grid* grid = &context.problem.grid
    cdef int i, count = 0
    cdef Cell cell
    if not context.position.boxes[box].sides:
        return 0
    trace_box(&context.routes, &context.problem, search_dir, context.position.boxes, box, ALL_STOPS)
    context.work += 100 + 20 * context.routes.count
    for i in range(grid.box_count):
        cell = grid.goals[search_dir][i]
        count += context.routes.reached[cell] != 0 and not is_goal(grid, not search_dir, cell)
    return 100 * count // max(1, context.homes[search_dir][context.position.boxes[box].cell])


cdef inline bint drop_freest_boxes(Context* context, int search_dir) noexcept nogil:
    """Return whether any box of the placed position was free enough to vanish."""
    cdef Position* position = &context.position
    cdef int[MAX_BOXES] freedom
    cdef int i, most = 0, count = 0
    for i in range(position.count):
        freedom[i] = freedom_of(context, search_dir, i)
        most = max(most, freedom[i])
    if most < FREE_ENOUGH:
        return False
    for i in range(position.count):
        if freedom[i] < most:
            position.boxes[count] = position.boxes[i]
            count += 1
    position.count = count
    lay_out(position, &context.problem.grid)
    return True
