# The order of the subgoals.
#
# A pass sets out from the start, and goes round the subgoals until a bold round delivers nothing.
# What it leaves undone is more urgent in the next pass, and so comes before whatever blocked it.

from libc.stdint cimport INT64_MAX, int64_t, uint16_t

from sokoban._engine.board.bitboard cimport MAX_CELLS
from sokoban._engine.board.box cimport occupy
from sokoban._engine.board.grid cimport FORWARD, Grid, Point, point_at, steps_apart
from sokoban._engine.board.placement cimport place_root
from sokoban._engine.successors.flood cimport flood
from sokoban._engine.successors.islands cimport place_boxes
from sokoban._search.greedy.box_choice cimport fill, rescue
from sokoban._search.greedy.subgoals cimport NO_BOX, GreedySolver, Subgoal, goes_before, is_undone


cdef inline void start_pass(GreedySolver* solver) noexcept nogil:
    cdef const Grid* grid = &solver.problem.grid
    cdef Subgoal* subgoal
    cdef int box
    solver.player, solver.pushes.count, solver.strays = grid.player, 0, 0
    place_root(&solver.problem, FORWARD, grid.player, solver.boxes)
    occupy(grid, solver.boxes, grid.box_count, &solver.occupied)
    flood(grid, &solver.occupied, grid.player, &solver.region)
    place_boxes(&solver.routes.islands, solver.boxes, grid.box_count)
    for subgoal in solver.subgoals[:solver.subgoal_count]:
        subgoal.box, subgoal.was_cleared = NO_BOX, False
    for box in range(grid.box_count):
        subgoal = solver.subgoal_at[solver.boxes[box].cell]
        subgoal.box = box
        solver.strays += not subgoal.is_target
    solver.work += 100 * grid.words + 50 * grid.box_count
    start_round(solver, is_bold=False)


cdef inline void start_round(GreedySolver* solver, bint is_bold) noexcept nogil:
    cdef Subgoal* subgoal
    solver.is_bold, solver.has_delivered = is_bold, False
    for subgoal in solver.subgoals[:solver.subgoal_count]:
        subgoal.is_put_off = False


cdef inline void end_pass(GreedySolver* solver) noexcept nogil:
    cdef Subgoal* subgoal
    for subgoal in solver.subgoals[:solver.subgoal_count]:
        subgoal.urgency += is_undone(subgoal)
    solver.fruitless_passes += 1
    if solver.strays < solver.fewest_strays:
        solver.fewest_strays, solver.fruitless_passes = solver.strays, 0


cdef inline void take_step(GreedySolver* solver) noexcept nogil:
    """Try one subgoal, or else begin the next round or pass."""
    cdef Subgoal* subgoal = next_subgoal(solver)
    if subgoal and subgoal.is_target:
        fill(solver, first_of_cluster(solver, subgoal))
    elif subgoal:
        rescue(solver, subgoal)
    elif solver.has_delivered or not solver.is_bold:
        start_round(solver, is_bold=not solver.has_delivered)
    else:
        end_pass(solver)
        start_pass(solver)


cdef inline bint is_due(const Subgoal* subgoal) noexcept nogil:
    """A stray waits to be fetched for a target, unless some pass has left it behind."""
    return is_undone(subgoal) and not subgoal.is_put_off and (subgoal.is_target or subgoal.urgency)


cdef inline Subgoal* next_subgoal(GreedySolver* solver) noexcept nogil:
    """Return the most urgent subgoal that is due, and of those the nearest; or NULL."""
    cdef Point player = point_at(&solver.problem.grid, solver.player)
    cdef Subgoal* subgoal
    cdef Subgoal* best = NULL
    cdef int64_t rank, least = INT64_MAX
    for subgoal in solver.subgoals[:solver.subgoal_count]:
        if is_due(subgoal):
            rank = steps_apart(player, subgoal.point) - <int64_t>subgoal.urgency * MAX_CELLS
            if rank < least:
                best, least = subgoal, rank
    solver.work += 3 * solver.subgoal_count
    return best


cdef inline Subgoal* first_of_cluster(GreedySolver* solver, Subgoal* target) noexcept nogil:
    """Go on to a touching target that goes before this one, for as long as there is one."""
    cdef const uint16_t* around
    cdef Subgoal* before = NULL
    cdef Subgoal* other
    cdef int place
    while target != before:
        before, around = target, solver.routes.islands.around + 8 * target.cell
        for place in range(8):
            other = solver.subgoal_at[around[place]]
            if other and other.is_target and is_due(other) and goes_before(other, target):
                target = other
    return target
