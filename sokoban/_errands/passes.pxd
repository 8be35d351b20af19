# The order of the errands.
#
# A pass sets out from the start, and goes round the errands until a bold round delivers nothing.
# What it leaves undone is more urgent in the next pass, and so comes before whatever blocked it.

from libc.stdint cimport INT64_MAX, int64_t, uint16_t

from sokoban._engine.bitboard cimport MAX_CELLS
from sokoban._engine.box cimport occupy
from sokoban._engine.flood cimport flood, sides_in
from sokoban._engine.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.placement cimport place_root
from sokoban._errands.haul cimport deliver
from sokoban._errands.porter cimport NO_BOX, Errand, Porter, gap, goes_before, is_undone
from sokoban._features.board cimport ALL_SIDES
from sokoban._features.islands cimport cut_at, place_boxes
from sokoban._features.routes cimport Routes, add_source, follow_stop, forget_routes

cdef enum:
    UNBOUNDED = 1 << 30
    POCKET_STOPS = 256  # A target that fewer stops lead to lies in a pocket.
    POCKET_SLACK = 4  # Pushes that a box may need to get from its own cell onto those stops.
    PATIENCE = 100  # The work, for each cell of floor, that the boxes for one target may take.


cdef inline void start_pass(Porter* porter) noexcept nogil:
    cdef const Grid* grid = &porter.terrain.grid
    cdef Errand* errand
    cdef int box
    porter.player, porter.pushes.count, porter.strays = grid.player, 0, 0
    place_root(&porter.terrain, FORWARD, grid.player, porter.boxes)
    occupy(grid, porter.boxes, grid.box_count, &porter.occupied)
    flood(grid, &porter.occupied, grid.player, &porter.region)
    place_boxes(&porter.routes.islands, porter.boxes, grid.box_count)
    for errand in porter.errands[:porter.errand_count]:
        errand.box = NO_BOX
    for box in range(grid.box_count):
        errand = porter.errand_at[porter.boxes[box].cell]
        errand.box = box
        porter.strays += not errand.is_target
    porter.work += 100 * grid.words + 50 * grid.box_count
    start_round(porter, is_bold=False)


cdef inline void start_round(Porter* porter, bint is_bold) noexcept nogil:
    cdef Errand* errand
    porter.is_bold, porter.has_delivered = is_bold, False
    for errand in porter.errands[:porter.errand_count]:
        errand.is_put_off = False


cdef inline void end_pass(Porter* porter) noexcept nogil:
    cdef Errand* errand
    for errand in porter.errands[:porter.errand_count]:
        errand.urgency += is_undone(errand)
    porter.fruitless_passes += 1
    if porter.strays < porter.fewest_strays:
        porter.fewest_strays, porter.fruitless_passes = porter.strays, 0


cdef inline void take_step(Porter* porter) noexcept nogil:
    """Try one errand, or else begin the next round or pass."""
    cdef Errand* errand = next_errand(porter)
    if errand and errand.is_target:
        fill(porter, first_of_cluster(porter, errand))
    elif errand:
        errand.is_put_off = True
        deliver(porter, errand, NULL, UNBOUNDED)
    elif porter.has_delivered or not porter.is_bold:
        start_round(porter, is_bold=not porter.has_delivered)
    else:
        end_pass(porter)
        start_pass(porter)


cdef inline bint is_due(const Errand* errand) noexcept nogil:
    """A stray waits to be fetched for a target, unless some pass has left it behind."""
    return is_undone(errand) and not errand.is_put_off and (errand.is_target or errand.urgency)


cdef inline Errand* next_errand(Porter* porter) noexcept nogil:
    """Return the most urgent errand that is due, and of those the nearest; or NULL."""
    cdef const Grid* grid = &porter.terrain.grid
    cdef Errand* errand
    cdef Errand* best = NULL
    cdef int64_t rank, least = INT64_MAX
    for errand in porter.errands[:porter.errand_count]:
        if is_due(errand):
            rank = gap(grid, porter.player, errand.cell) - <int64_t>errand.urgency * MAX_CELLS
            if rank < least:
                best, least = errand, rank
    porter.work += 3 * porter.errand_count
    return best


cdef inline Errand* first_of_cluster(Porter* porter, Errand* target) noexcept nogil:
    """Go on to a touching target that goes before this one, for as long as there is one."""
    cdef const uint16_t* around
    cdef Errand* before = NULL
    cdef Errand* other
    cdef int place
    while target != before:
        before, around = target, porter.routes.islands.around + 8 * target.cell
        for place in range(8):
            other = porter.errand_at[around[place]]
            if other and other.is_target and is_due(other) and goes_before(other, target):
                target = other
    return target


cdef inline void fill(Porter* porter, Errand* target) noexcept nogil:
    """Try the boxes for a target, nearest first."""
    cdef int64_t end = porter.work + PATIENCE * porter.terrain.grid.floor_count
    cdef Errand* origin
    target.is_put_off = True
    if not porter.is_bold and cut_at(&porter.routes.islands, target.cell).regions > 1:
        return
    cdef int most_pushes = longest_route(porter, target)
    for origin in porter.errands[:porter.errand_count]:
        origin.is_asked = False
    while porter.work < end:
        origin = nearest_box(porter, target, most_pushes)
        if not origin or deliver(porter, origin, target, most_pushes):
            return
        origin.is_asked = True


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
    cdef const Grid* grid = &porter.terrain.grid
    cdef Errand* origin
    cdef Errand* best = NULL
    cdef int distance
    for origin in porter.errands[:porter.errand_count]:
        if origin.box == NO_BOX or origin.is_asked:
            continue
        # A box only ever moves up the order of the targets, so every pass comes to an end.
        if origin.is_target and not (porter.is_bold and goes_before(target, origin)):
            continue
        distance = gap(grid, origin.cell, target.cell)
        if distance <= most_gap and sides_in(grid, &porter.region, origin.cell):
            best, most_gap = origin, distance - 1
    porter.work += 3 * porter.errand_count
    return best
