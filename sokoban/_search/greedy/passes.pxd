# The order of the errands.
#
# A pass sets out from the start, and goes round the errands until a bold round delivers nothing.
# What it leaves undone is more urgent in the next pass, and so comes before whatever blocked it.

from libc.stdint cimport INT64_MAX, int64_t, uint16_t

from sokoban._engine.board.bitboard cimport MAX_CELLS
from sokoban._engine.board.box cimport occupy
from sokoban._engine.board.grid cimport FORWARD, Grid, Point, point_at
from sokoban._engine.board.placement cimport place_root
from sokoban._engine.successors.flood cimport flood
from sokoban._engine.successors.islands cimport place_boxes
from sokoban._search.greedy.box_choice cimport fill, rescue
from sokoban._search.greedy.subgoals cimport NO_BOX, Errand, Porter, gap, goes_before, is_undone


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
        errand.box, errand.was_cleared = NO_BOX, False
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
        rescue(porter, errand)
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
    cdef Point player = point_at(&porter.terrain.grid, porter.player)
    cdef Errand* errand
    cdef Errand* best = NULL
    cdef int64_t rank, least = INT64_MAX
    for errand in porter.errands[:porter.errand_count]:
        if is_due(errand):
            rank = gap(player, errand.point) - <int64_t>errand.urgency * MAX_CELLS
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
