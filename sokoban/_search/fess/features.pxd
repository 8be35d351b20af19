# What a lane sees in a position, and how it ranks what it sees.

from libc.stdint cimport int64_t

from sokoban._engine.board.bitboard cimport Cell, has
from sokoban._engine.board.box cimport Box, box_spot
from sokoban._engine.board.grid cimport Grid, is_goal
from sokoban._engine.board.placement cimport move_box
from sokoban._engine.board.spots cimport Spot, spot_of
from sokoban._engine.heuristics.matching cimport prepare_matching
from sokoban._engine.successors.islands cimport place_boxes
from sokoban._engine.successors.macro_moves cimport Stop
from sokoban._search.fess.chase cimport distance_after
from sokoban._search.fess.context cimport Workshop
from sokoban._search.fess.packing_order cimport (
    Stage, compare_with_plan, is_next, progress_at, stage_after, strays_at
)
from sokoban._search.fess.position cimport MAX_BOXES, Position, count_regions, holds
from sokoban._search.fess.subsearch cimport CHASE, PACK, SCATTER, UNPACK, Lane

cdef enum:
    PROGRESS_BITS = 9
    REGION_BITS = 6
    LOOP_BITS = 6
    STRAY_BITS = 8
    DISTANCE_BITS = 15
    RANK_BITS = PROGRESS_BITS + REGION_BITS + LOOP_BITS + STRAY_BITS + DISTANCE_BITS
    AXIS_BITS = 10  # For each feature of a point in feature space.
    # In a chase, how many pushes one more region and one more box out of place are worth.
    REGION_PUSHES = 6
    BOX_PUSHES = 4


cdef struct Features:
    int progress  # The more the better. For the others, the less.
    int regions
    int loops  # Ways round islands of walls that boxes close.
    int strays  # Boxes where they should not stay.
    int distance


cdef inline Features measure(Workshop* shop, Lane* lane) noexcept nogil:
    """Place the position in hand, return its features, and prepare for `measure_move`."""
    cdef const Grid* grid = &shop.terrain.grid
    cdef Position* position = &shop.position
    cdef Features features = Features(0, count_regions(grid, position), 0, 0, 0)
    cdef int i
    place_boxes(&shop.routes.islands, position.boxes, position.count)
    features.loops = shop.routes.islands.closed_loops
    shop.work += 60 * (position.count + features.regions * grid.words)
    if lane.aim == CHASE:
        prepare_matching(&lane.chase.matching, position.boxes)
        shop.work += position.count * position.count * (position.count + 32) // 16
        features.distance = lane.chase.matching.cost
        for i in range(position.count):
            features.progress += has(&lane.chase.cells, position.boxes[i].cell)
        return features
    features.distance = (1 << DISTANCE_BITS) - 1
    for i in range(position.count):
        features.distance -= remoteness(shop, lane, box_spot(&position.boxes[i]))
    if lane.aim == PACK:
        compare_with_plan(&lane.plan, grid, &position.occupied)
        features.progress = progress_at(lane.plan.reached, grid, &position.occupied)
        features.strays = strays_at(lane.plan.reached, grid, &position.occupied)
    else:
        features.progress = grid.box_count - position.count
        for i in range(position.count):
            features.strays += is_goal(grid, not lane.way, position.boxes[i].cell)
    return features


cdef inline int remoteness(const Workshop* shop, const Lane* lane, Spot spot) noexcept nogil:
    """Packing keeps the other boxes away from its goals; other lanes, from where they begin."""
    return shop.terrain.distances[lane.way if lane.aim == PACK else not lane.way].nearest[spot]


cdef inline Features measure_move(
    Workshop* shop, const Lane* lane, Features features, const Box* box, const Stop* stop
) noexcept nogil:
    """Return what the measured `features` become when the traced box goes to a stop."""
    cdef const Grid* grid = &shop.terrain.grid
    cdef Spot spot = spot_of(&shop.terrain.spots, stop.cell, stop.side)
    features.regions += stop.regions - shop.routes.stops[0].regions
    features.loops += stop.loops - shop.routes.stops[0].loops
    if lane.aim == CHASE:
        features.progress += holds(lane.chase.cells.word, stop.cell)
        features.progress -= holds(lane.chase.cells.word, box.cell)
        features.distance = distance_after(&lane.chase, box, spot)
        return features
    features.distance += remoteness(shop, lane, box_spot(box)) - remoteness(shop, lane, spot)
    if lane.aim == PACK:
        measure_packing(shop, lane, &features, box.cell, stop.cell)
    else:
        features.strays += is_goal(grid, not lane.way, stop.cell)
        features.strays -= is_goal(grid, not lane.way, box.cell)
    return features


cdef inline void measure_packing(
    Workshop* shop, const Lane* lane, Features* features, Cell left, Cell entered
) noexcept nogil:
    cdef const Stage* stage = stage_after(&lane.plan, left, entered)
    cdef Position* position = &shop.position
    if stage == lane.plan.reached:
        features.progress += is_next(stage, entered) - is_next(stage, left)
        features.strays += holds(stage.doomed, entered) - holds(stage.doomed, left)
        return
    move_box(&position.occupied, left, entered)
    features.progress = progress_at(stage, &shop.terrain.grid, &position.occupied)
    features.strays = strays_at(stage, &shop.terrain.grid, &position.occupied)
    move_box(&position.occupied, entered, left)


cdef inline void append(int64_t* key, int feature, int bits) noexcept nogil:
    """Add a feature that breaks the ties of those already in `key`."""
    key[0] = key[0] << bits | max(0, min(feature, (1 << bits) - 1))


cdef inline int64_t rank_of(const Lane* lane, const Features* features) noexcept nogil:
    """Return a number of `RANK_BITS` that is less for a better position."""
    cdef int64_t rank = 0
    if lane.aim != SCATTER:
        append(&rank, MAX_BOXES - 1 - features.progress, PROGRESS_BITS)
    if lane.aim == CHASE:
        return features.distance + REGION_PUSHES * features.regions + BOX_PUSHES * rank
    append(&rank, features.regions, REGION_BITS)
    if lane.aim == UNPACK:
        append(&rank, features.strays, STRAY_BITS)
    append(&rank, features.loops, LOOP_BITS)
    if lane.aim == PACK:
        append(&rank, features.strays, STRAY_BITS)
    append(&rank, features.distance, DISTANCE_BITS)
    return rank


cdef inline int64_t point_of(const Lane* lane, const Features* features) noexcept nogil:
    """Return the features that tell one niche from another."""
    cdef int64_t point = features.progress
    append(&point, features.regions, AXIS_BITS)
    if lane.aim != SCATTER:
        append(&point, features.strays, AXIS_BITS)
    if lane.aim == UNPACK or lane.aim == SCATTER:
        append(&point, features.loops, AXIS_BITS)
    return point
