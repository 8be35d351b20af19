# One delivery: the route of a box to a target, and what it changes.

from sokoban._engine.board.bitboard cimport Cell, has
from sokoban._engine.board.grid cimport FORWARD, Grid, is_goal, point_at, step
from sokoban._engine.board.placement cimport move_box
from sokoban._engine.board.problem cimport Terrain
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.heap cimport heap_pop, heap_push
from sokoban._engine.storage.memory cimport reserve
from sokoban._engine.successors.flood cimport flood, sides_in
from sokoban._engine.successors.islands cimport lift_box, lower_box, place_boxes
from sokoban._engine.successors.macro_moves cimport (
    Routes, Stop, add_source, follow_stop, forget_routes, last_push
)
from sokoban._engine.successors.move_sets cimport Move
from sokoban._search.greedy.subgoals cimport NO_BOX, Errand, Porter, gap

cdef enum:
    NEARBY = 3  # A box that leaves may have been in the way of the errands within this gap.


cdef inline bint deliver(
    Porter* porter, Errand* origin, const Errand* target, int most_pushes
) noexcept nogil:
    """Take a box to `target`, or if that is NULL to the nearest empty one. Return whether."""
    cdef const Grid* grid = &porter.terrain.grid
    cdef Routes* routes = &porter.routes
    forget_routes(routes)
    lift_box(&routes.islands, origin.box)
    add_source(routes, origin.cell, sides_in(grid, &porter.region, origin.cell))
    cdef const Stop* last = find_route(porter, target, most_pushes)
    lower_box(&routes.islands, origin.box)
    porter.work += 10 * grid.box_count + 50 * routes.count
    if not last or not add_pushes(porter, last):
        return False
    move_porter(porter, origin, last)
    return True


cdef inline const Stop* find_route(
    Porter* porter, const Errand* target, int most_pushes
) noexcept nogil:
    """Return the route's last stop, or NULL. With a target it is A*, which dives in open floor."""
    cdef const Grid* grid = &porter.terrain.grid
    cdef Routes* routes = &porter.routes
    cdef const Stop* stop
    cdef int queued = 0, pushes
    cdef NodeId nearest
    porter.queue.count = 0
    while True:
        for stop in routes.stops[queued:routes.count]:
            pushes = stop.pushes + (gap(point_at(grid, stop.cell), target.point) if target else 0)
            if pushes <= most_pushes:
                heap_push(&porter.queue, &porter.memory, pushes, stop - routes.stops)
        queued = routes.count
        if not porter.queue.count:
            return NULL
        nearest = heap_pop(&porter.queue)
        stop = &routes.stops[nearest]
        if target and stop.cell == target.cell:
            return stop if may_stay(porter, stop) else NULL
        if not target and is_empty_target(porter, stop.cell) and may_stay(porter, stop):
            return stop
        follow_stop(routes, &porter.terrain, FORWARD, nearest)


cdef inline bint is_empty_target(Porter* porter, Cell cell) noexcept nogil:
    return is_goal(&porter.terrain.grid, FORWARD, cell) and not has(&porter.occupied, cell)


cdef inline bint may_stay(Porter* porter, const Stop* stop) noexcept nogil:
    """Return whether the traced box would neither part the floor here nor freeze a stray."""
    cdef const Terrain* terrain = &porter.terrain
    cdef Cell origin = porter.routes.stops[0].cell
    if stop.regions > 1 and not porter.is_bold:
        return False
    move_box(&porter.occupied, origin, stop.cell)
    cdef bint freezes = is_frozen_off_goal(
        &terrain.grid, &terrain.distances[FORWARD], FORWARD, &porter.occupied, stop.cell
    )
    move_box(&porter.occupied, stop.cell, origin)
    return not freezes


cdef inline bint add_pushes(Porter* porter, const Stop* stop) noexcept nogil:
    """Record the route that ends at `stop`. Return False if memory runs out."""
    cdef const Grid* grid = &porter.terrain.grid
    if not reserve(&porter.memory, &porter.pushes, stop.pushes, sizeof(Move)):
        return False
    cdef Move* pushes = <Move*>porter.pushes.items + porter.pushes.count
    porter.pushes.count += stop.pushes
    while stop.pushes:
        pushes[stop.pushes - 1] = last_push(grid, stop)
        stop = &porter.routes.stops[stop.previous]
    return True


cdef inline void move_porter(Porter* porter, Errand* origin, const Stop* last) noexcept nogil:
    """Bring the position and the errands up to the end of the traced route."""
    cdef const Grid* grid = &porter.terrain.grid
    cdef Errand* errand
    porter.boxes[origin.box].cell, porter.player = last.cell, step(grid, last.cell, last.side)
    move_box(&porter.occupied, origin.cell, last.cell)
    if porter.routes.stops[0].regions == last.regions == 1:  # It parts the floor at neither end.
        move_box(&porter.region, last.cell, origin.cell)
    else:
        flood(grid, &porter.occupied, porter.player, &porter.region)
        porter.work += 100 * grid.words
    place_boxes(&porter.routes.islands, porter.boxes, grid.box_count)

    invariant(porter.errand_at[last.cell].is_target)
    porter.errand_at[last.cell].box, origin.box = origin.box, NO_BOX
    porter.strays -= not origin.is_target
    for errand in porter.errands[:porter.errand_count]:
        if errand.is_put_off and gap(errand.point, origin.point) <= NEARBY:
            errand.is_put_off = False
    porter.has_delivered = True
    porter.deliveries += 1
    porter.work += 20 * grid.box_count
