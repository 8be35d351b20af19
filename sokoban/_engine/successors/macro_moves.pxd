# Macro moves: everywhere that one box can be taken while the others stand still.

from libc.stdint cimport int32_t, uint8_t

from sokoban._engine.board.bitboard cimport Cell, lowest_bit
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport FORWARD, Grid, opposite, opposites, step
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.storage.memory cimport Memory, Vector, allocate, reserve
from sokoban._engine.successors.islands cimport (
    Cut, Islands, cut_at, lift_box, lower_box, start_islands
)
from sokoban._engine.successors.move_sets cimport Move, move_of
from sokoban._engine.successors.rules cimport player_side

cdef enum:
    ALL_STOPS = 1 << 30


cdef struct Stop:
    # A cell that the box can reach, with the player in one region.
    int32_t previous  # The stop before it on a shortest route. A source names itself.
    int32_t pushes
    Cell cell
    uint8_t side  # Where the player arrives.
    uint8_t sides  # Where the player can walk from there.
    uint8_t free_sides
    uint8_t regions  # As in `Cut`.
    uint8_t loops


cdef struct Routes:
    Islands islands  # The obstacles.
    int count
    Stop* stops
    uint8_t* reached  # By cell: the sides of its stops.


cdef inline bint start_routes(Routes* routes, const Grid* grid, Memory* memory) noexcept nogil:
    routes.stops = <Stop*>allocate(memory, 4 * grid.floor_count * sizeof(Stop))
    routes.reached = <uint8_t*>allocate(memory, grid.cell_count)
    return start_islands(&routes.islands, grid, memory)


cdef inline void forget_routes(Routes* routes) noexcept nogil:
    cdef int i
    for i in range(routes.count):
        routes.reached[routes.stops[i].cell] = 0
    routes.count = 0


cdef inline void add_stop(
    Routes* routes, Cell cell, int side, int previous, int pushes
) noexcept nogil:
    cdef Cut cut = cut_at(&routes.islands, cell)
    cdef Stop* stop = &routes.stops[routes.count]
    stop.cell, stop.previous, stop.pushes, stop.side = cell, previous, pushes, side
    stop.sides, stop.free_sides = cut.joined[side], cut.free_sides
    stop.regions, stop.loops = cut.regions, cut.loops
    routes.reached[cell] |= stop.sides
    routes.count += 1


cdef inline void add_source(Routes* routes, Cell cell, unsigned sides) noexcept nogil:
    """Set out from a free cell, with the player on any of `sides`."""
    cdef int side
    sides &= routes.islands.rings[routes.islands.filled[cell]].free_sides
    for side in range(4):
        if (sides & ~routes.reached[cell]) >> side & 1:
            add_stop(routes, cell, side, routes.count, 0)


cdef inline bint add_pushes(
    const Routes* routes, const Grid* grid, const Stop* stop, Vector* solution, Memory* memory
) noexcept nogil:
    """Append the forward route that ends at `stop`. Return False if memory runs out."""
    if not reserve(memory, solution, stop.pushes, sizeof(Move)):
        return False
    cdef Move* pushes = <Move*>solution.items + solution.count
    solution.count += stop.pushes
    while stop.pushes:
        pushes[stop.pushes - 1] = move_of(step(grid, stop.cell, stop.side), opposite(stop.side))
        stop = &routes.stops[stop.previous]
    return True


cdef inline unsigned exits_of(
    const Routes* routes, const Problem* problem, int search_dir, const Stop* stop
) noexcept nogil:
    """Return the directions in which a box can leave a stop."""
    cdef unsigned directions = problem.distances[search_dir].directions[stop.cell], filled
    cdef int direction
    if search_dir == FORWARD:
        return directions & opposites(stop.sides) & stop.free_sides
    for direction in range(4):
        filled = routes.islands.filled[step(&problem.grid, stop.cell, direction)]
        directions &= ~((filled >> 2 * direction & 1) << direction)
    return directions & stop.sides


cdef inline void follow_stop(
    Routes* routes, const Problem* problem, int search_dir, int previous
) noexcept nogil:
    """Add the new stops that are one move beyond this one."""
    cdef const Stop* stop = &routes.stops[previous]
    cdef unsigned directions = exits_of(routes, problem, search_dir, stop)
    cdef int direction, side
    cdef Cell entered
    while directions:
        direction = lowest_bit(directions)
        directions &= directions - 1
        entered, side = step(
            &problem.grid, stop.cell, direction
        ), player_side(search_dir, direction)
        if not routes.reached[entered] >> side & 1:
            add_stop(routes, entered, side, previous, stop.pushes + 1)


cdef inline void follow_routes(
    Routes* routes, const Problem* problem, int search_dir, int most_stops
) noexcept nogil:
    """Add about so many stops, nearest first."""
    cdef int head = 0
    while head < routes.count < most_stops:
        follow_stop(routes, problem, search_dir, head)
        head += 1


cdef inline void trace_box(
    Routes* routes, const Problem* problem, int search_dir, const Box* boxes, int box,
    int most_stops,
) noexcept nogil:
    """Find the routes of one placed box that the player touches. Stop 0 is where it stands."""
    forget_routes(routes)
    lift_box(&routes.islands, box)
    add_source(routes, boxes[box].cell, boxes[box].sides)
    follow_routes(routes, problem, search_dir, most_stops)
    lower_box(&routes.islands, box)
