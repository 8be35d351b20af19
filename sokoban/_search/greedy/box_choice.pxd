# One errand: which box is fetched for a target, and where a stray is sent.

from libc.stdint cimport int64_t, uint16_t

from sokoban._engine.board.grid cimport ALL_SIDES, BACKWARD
from sokoban._engine.successors.flood cimport sides_in
from sokoban._engine.successors.islands cimport cut_at
from sokoban._engine.successors.macro_moves cimport Routes, add_source, follow_stop, forget_routes
from sokoban._search.greedy.single_box_search cimport deliver
from sokoban._search.greedy.subgoals cimport NO_BOX, Errand, Porter, gap, goes_before

cdef enum:
    UNBOUNDED = 1 << 30
    POCKET_STOPS = 256  # A target that fewer stops lead to lies in a pocket.
    POCKET_SLACK = 4  # Pushes that a box may need to get from its own cell onto those stops.
    PARTNER_SLACK = 8  # Pushes beyond the gap. With more, walls have made the pairing wrong.
    PATIENCE = 100  # The work, for each cell of floor, that the boxes for one target may take.


cdef inline void rescue(Porter* porter, Errand* stray) noexcept nogil:
    """Take a stray to any target, or else move one box that touches it on to another target."""
    cdef const uint16_t* around = porter.routes.islands.around + 8 * stray.cell
    cdef Errand* other
    cdef int place
    stray.is_put_off = True
    if deliver(porter, stray, NULL, UNBOUNDED):
        return
    for place in range(8):
        other = porter.errand_at[around[place]]
        if other and other.is_target and other.box != NO_BOX and not other.was_cleared:
            if deliver(porter, other, NULL, UNBOUNDED):
                other.was_cleared = True
                return


cdef inline void fill(Porter* porter, Errand* target) noexcept nogil:
    """Try the boxes for a target: its partner, and then the nearest first."""
    cdef int64_t end = porter.work + PATIENCE * porter.terrain.grid.floor_count
    cdef Errand* origin
    target.is_put_off = True
    if not porter.is_bold and cut_at(&porter.routes.islands, target.cell).regions > 1:
        return
    if not target.urgency and ask_partner(porter, target):
        return
    cdef int most_pushes = longest_route(porter, target)
    for origin in porter.errands[:porter.errand_count]:
        origin.is_asked = False
    while porter.work < end:
        origin = nearest_box(porter, target, most_pushes)
        if not origin or deliver(porter, origin, target, most_pushes):
            return
        origin.is_asked = True


cdef inline bint ask_partner(Porter* porter, const Errand* target) noexcept nogil:
    cdef Errand* stray = target.partner
    if not stray or stray.box == NO_BOX:
        return False
    return deliver(porter, stray, target, gap(stray.point, target.point) + PARTNER_SLACK)


cdef inline int longest_route(Porter* porter, const Errand* target) noexcept nogil:
    """Bound the routes to a target in a pocket, which spares each box a trace of all the floor."""
    cdef Routes* routes = &porter.routes
    cdef int head = 0, pulls = 0
    forget_routes(routes)
    add_source(routes, target.cell, ALL_SIDES)
    while head < routes.count < POCKET_STOPS:
        follow_stop(routes, &porter.terrain, BACKWARD, head)
        pulls = routes.stops[head].pushes
        head += 1
    porter.work += 20 * head
    return pulls + POCKET_SLACK if head == routes.count else UNBOUNDED


cdef inline Errand* nearest_box(Porter* porter, const Errand* target, int most_gap) noexcept nogil:
    """Return where the nearest box stands that is yet to be asked and may come, or NULL."""
    cdef Errand* origin
    cdef Errand* best = NULL
    cdef int distance
    for origin in porter.errands[:porter.errand_count]:
        if origin.box == NO_BOX or origin.is_asked:
            continue
        # Boxes move up the order of the targets, so that a pass comes to an end.
        if origin.is_target and not (porter.is_bold and goes_before(target, origin)):
            continue
        distance = gap(origin.point, target.point)
        if distance <= most_gap and sides_in(&porter.terrain.grid, &porter.region, origin.cell):
            best, most_gap = origin, distance - 1
    porter.work += 3 * porter.errand_count
    return best
