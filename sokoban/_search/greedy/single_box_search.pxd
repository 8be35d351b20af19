# One delivery: the route of a box to a target, and what it changes.

from sokoban._engine.board.bitboard cimport Cell, has
from sokoban._engine.board.grid cimport FORWARD, Grid, is_goal, point_at, step, steps_apart
from sokoban._engine.board.placement cimport move_box
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.heap cimport heap_pop, heap_push
from sokoban._engine.successors.flood cimport flood, sides_in
from sokoban._engine.successors.islands cimport lift_box, lower_box, place_boxes
from sokoban._engine.successors.macro_moves cimport (
    Routes, Stop, add_pushes, add_source, follow_stop, forget_routes
)
from sokoban._search.greedy.subgoals cimport NO_BOX, GreedySolver, Subgoal

cdef enum:
    NEARBY = 3  # A box that leaves may have been in the way of the subgoals within this gap.


cdef inline bint deliver(
    GreedySolver* solver, Subgoal* origin, const Subgoal* target, int most_pushes
) noexcept nogil:
    """Take a box to `target`, or if that is NULL to the nearest empty one. Return whether."""
    cdef const Grid* grid = &solver.problem.grid
    cdef Routes* routes = &solver.routes
    forget_routes(routes)
    lift_box(&routes.islands, origin.box)
    add_source(routes, origin.cell, sides_in(grid, &solver.region, origin.cell))
    cdef const Stop* last = find_route(solver, target, most_pushes)
    lower_box(&routes.islands, origin.box)
    solver.work += 10 * grid.box_count + 50 * routes.count
    if not last or not add_pushes(routes, grid, last, &solver.pushes, &solver.memory):
        return False
    move_solver(solver, origin, last)
    return True


cdef inline const Stop* find_route(
    GreedySolver* solver, const Subgoal* target, int most_pushes
) noexcept nogil:
    """Return the route's last stop, or NULL. With a target it is A*, which dives in open floor."""
    cdef const Grid* grid = &solver.problem.grid
    cdef Routes* routes = &solver.routes
    cdef const Stop* stop
    cdef int queued = 0, pushes
    cdef NodeId nearest
    solver.queue.count = 0
    while True:
        for stop in routes.stops[queued:routes.count]:
            pushes = stop.pushes + (
                steps_apart(point_at(grid, stop.cell), target.point) if target else 0
            )
            if pushes <= most_pushes:
                heap_push(&solver.queue, &solver.memory, pushes, stop - routes.stops)
        queued = routes.count
        if not solver.queue.count:
            return NULL
        nearest = heap_pop(&solver.queue)
        stop = &routes.stops[nearest]
        if target and stop.cell == target.cell:
            return stop if may_stay(solver, stop) else NULL
        if not target and is_empty_target(solver, stop.cell) and may_stay(solver, stop):
            return stop
        follow_stop(routes, &solver.problem, FORWARD, nearest)


cdef inline bint is_empty_target(GreedySolver* solver, Cell cell) noexcept nogil:
    return is_goal(&solver.problem.grid, FORWARD, cell) and not has(&solver.occupied, cell)


cdef inline bint may_stay(GreedySolver* solver, const Stop* stop) noexcept nogil:
    """Return whether the traced box would neither part the floor here nor freeze a stray."""
    cdef const Problem* problem = &solver.problem
    cdef Cell origin = solver.routes.stops[0].cell
    if stop.regions > 1 and not solver.is_bold:
        return False
    move_box(&solver.occupied, origin, stop.cell)
    cdef bint freezes = is_frozen_off_goal(problem, FORWARD, &solver.occupied, stop.cell)
    move_box(&solver.occupied, stop.cell, origin)
    return not freezes


cdef inline void move_solver(
    GreedySolver* solver, Subgoal* origin, const Stop* last
) noexcept nogil:
    """Bring the position and the subgoals up to the end of the traced route."""
    cdef const Grid* grid = &solver.problem.grid
    cdef Subgoal* subgoal
    solver.boxes[origin.box].cell, solver.player = last.cell, step(grid, last.cell, last.side)
    move_box(&solver.occupied, origin.cell, last.cell)
    if solver.routes.stops[0].regions == last.regions == 1:  # It parts the floor at neither end.
        move_box(&solver.region, last.cell, origin.cell)
    else:
        flood(grid, &solver.occupied, solver.player, &solver.region)
        solver.work += 100 * grid.words
    place_boxes(&solver.routes.islands, solver.boxes, grid.box_count)

    invariant(solver.subgoal_at[last.cell].is_target)
    solver.subgoal_at[last.cell].box, origin.box = origin.box, NO_BOX
    solver.strays -= not origin.is_target
    for subgoal in solver.subgoals[:solver.subgoal_count]:
        if subgoal.is_put_off and steps_apart(subgoal.point, origin.point) <= NEARBY:
            subgoal.is_put_off = False
    solver.has_delivered = True
    solver.deliveries += 1
    solver.work += 20 * grid.box_count
