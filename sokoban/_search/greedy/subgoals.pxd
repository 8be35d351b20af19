# The solver's position, and its subgoals: to fill each target, and to clear each other cell that a
# box starts on. A box that is off the targets is a stray.
#
# Memory: about 100 bytes a cell, 170 a box, and 4 a push.

from libc.stdint cimport INT32_MAX, int64_t

from sokoban._engine.board.bitboard cimport Cell, WideBits
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport ALL_SIDES, BACKWARD, FORWARD, Grid, Point, is_goal, point_at
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.storage.memory cimport Memory, Vector, allocate
from sokoban._engine.successors.islands cimport place_boxes
from sokoban._engine.successors.macro_moves cimport (
    ALL_STOPS, Routes, add_source, follow_routes, start_routes
)
from sokoban._engine.work cimport Work

cdef enum:
    NO_BOX = -1


cdef struct Subgoal:
    Cell cell
    Point point
    bint is_target
    Subgoal* partner  # Of a target that starts empty: the stray that it asks first.
    int box  # The one that stands there, or `NO_BOX`.
    int depth  # Of a target: the pushes that it lies from the nearest stray.
    int urgency  # How many passes have left it undone.
    bint is_put_off  # Until the next round, or until a box near it leaves.
    bint was_cleared  # In this pass, its box has made way for a stray.
    bint is_asked  # Its box has been tried for the target that is being filled.


cdef struct GreedySolver:
    Memory memory
    Problem problem
    Routes routes
    Vector queue  # A heap of stops.
    Work work
    int64_t deliveries

    Subgoal* subgoals
    int subgoal_count
    Subgoal** subgoal_at  # By cell, and last of all the shore.

    # The pairing.
    int next_to_pair
    int unsettled  # How many subgoals are yet to be looked at since the last swap.

    # The pass.
    Box* boxes
    Cell player
    WideBits occupied
    WideBits region
    Vector pushes
    int strays
    bint is_bold  # It may part the floor, and take a box off one target for another.
    bint has_delivered  # In this round.

    int fewest_strays  # That a pass has left.
    int fruitless_passes  # Since that one.


cdef inline bint is_undone(const Subgoal* subgoal) noexcept nogil:
    return subgoal.is_target == (subgoal.box == NO_BOX)


cdef inline bint goes_before(const Subgoal* target, const Subgoal* other) noexcept nogil:
    if target.urgency != other.urgency:
        return target.urgency > other.urgency
    return target.depth > other.depth


cdef inline bint start_solver(GreedySolver* solver) noexcept nogil:
    """Return False if memory runs out."""
    cdef Memory* memory = &solver.memory
    cdef const Grid* grid = &solver.problem.grid
    start_routes(&solver.routes, grid, memory)
    solver.boxes = <Box*>allocate(memory, grid.box_count * sizeof(Box))
    solver.subgoals = <Subgoal*>allocate(memory, 2 * grid.box_count * sizeof(Subgoal))
    solver.subgoal_at = <Subgoal**>allocate(memory, (grid.cell_count + 1) * sizeof(Subgoal*))
    if memory.exhausted:
        return False
    solver.fewest_strays = INT32_MAX
    list_subgoals(solver)
    measure_depths(solver)
    solver.work += 150 * grid.cell_count
    return True


cdef inline void list_subgoals(GreedySolver* solver) noexcept nogil:
    cdef const Grid* grid = &solver.problem.grid
    cdef Subgoal* subgoal
    cdef int cell
    for cell in range(grid.cell_count):
        if grid.goal_dirs[cell]:
            subgoal = solver.subgoal_at[cell] = &solver.subgoals[solver.subgoal_count]
            subgoal.cell, subgoal.is_target = cell, is_goal(grid, FORWARD, cell)
            subgoal.point, subgoal.depth = point_at(grid, cell), INT32_MAX
            solver.subgoal_count += 1


cdef inline void measure_depths(GreedySolver* solver) noexcept nogil:
    """Follow the routes of all the strays at once, round the boxes that start on targets."""
    cdef const Grid* grid = &solver.problem.grid
    cdef const Cell* starts = grid.goals[BACKWARD]
    cdef Routes* routes = &solver.routes
    cdef Subgoal* subgoal
    cdef int i, count = 0
    for i in range(grid.box_count):
        solver.boxes[count].cell = starts[i]
        count += is_goal(grid, FORWARD, starts[i])
    place_boxes(&routes.islands, solver.boxes, count)
    for i in range(grid.box_count):
        if not is_goal(grid, FORWARD, starts[i]):
            add_source(routes, starts[i], ALL_SIDES)
    follow_routes(routes, &solver.problem, FORWARD, ALL_STOPS)
    for i in range(routes.count):
        subgoal = solver.subgoal_at[routes.stops[i].cell]
        if subgoal:
            subgoal.depth = min(subgoal.depth, routes.stops[i].pushes)
