# What a sub-search sees in a position, and how it ranks what it sees.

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
from sokoban._search.fess.context cimport Context
from sokoban._search.fess.packing_order cimport (
    Stage, compare_with_packing_order, is_next, progress_at, stage_after, strays_at
)
from sokoban._search.fess.position cimport MAX_BOXES, Position, count_regions, holds
from sokoban._search.fess.subsearch cimport CHASE, PACK, SCATTER, UNPACK, SubSearch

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


cdef inline Features measure(Context* context, SubSearch* subsearch) noexcept nogil:
    """Place the position in hand, return its features, and prepare for `measure_move`."""
    cdef const Grid* grid = &context.problem.grid
    cdef Position* position = &context.position
    cdef Features features = Features(0, count_regions(grid, position), 0, 0, 0)
    cdef int i
    place_boxes(&context.routes.islands, position.boxes, position.count)
    features.loops = context.routes.islands.closed_loops
    context.work += 60 * (position.count + features.regions * grid.words)
    if subsearch.feature_set == CHASE:
        prepare_matching(&subsearch.chase.matching, position.boxes)
        context.work += position.count * position.count * (position.count + 32) // 16
        features.distance = subsearch.chase.matching.cost
        for i in range(position.count):
            features.progress += has(&subsearch.chase.cells, position.boxes[i].cell)
        return features
    features.distance = (1 << DISTANCE_BITS) - 1
    for i in range(position.count):
        features.distance -= remoteness(context, subsearch, box_spot(&position.boxes[i]))
    if subsearch.feature_set == PACK:
        compare_with_packing_order(&subsearch.packing_order, grid, &position.occupied)
        features.progress = progress_at(subsearch.packing_order.reached, grid, &position.occupied)
        features.strays = strays_at(subsearch.packing_order.reached, grid, &position.occupied)
    else:
        features.progress = grid.box_count - position.count
        for i in range(position.count):
            features.strays += is_goal(grid, not subsearch.search_dir, position.boxes[i].cell)
    return features


cdef inline int remoteness(
    const Context* context, const SubSearch* subsearch, Spot spot
) noexcept nogil:
    """Packing keeps the other boxes away from its goals; the rest, from where they begin."""
    cdef int search_dir = subsearch.search_dir ^ (subsearch.feature_set != PACK)
    return context.problem.distances[search_dir].nearest[spot]


cdef inline Features measure_move(
    Context* context, const SubSearch* subsearch, Features features, const Box* box,
    const Stop* stop,
) noexcept nogil:
    """Return what the measured `features` become when the traced box goes to a stop."""
    cdef const Grid* grid = &context.problem.grid
    cdef Spot spot = spot_of(&context.problem.spots, stop.cell, stop.side)
    features.regions += stop.regions - context.routes.stops[0].regions
    features.loops += stop.loops - context.routes.stops[0].loops
    if subsearch.feature_set == CHASE:
        features.progress += holds(subsearch.chase.cells.word, stop.cell)
        features.progress -= holds(subsearch.chase.cells.word, box.cell)
        features.distance = distance_after(&subsearch.chase, box, spot)
        return features
    features.distance += remoteness(context, subsearch, box_spot(box))
    features.distance -= remoteness(context, subsearch, spot)
    if subsearch.feature_set == PACK:
        measure_packing(context, subsearch, &features, box.cell, stop.cell)
    else:
        features.strays += is_goal(grid, not subsearch.search_dir, stop.cell)
        features.strays -= is_goal(grid, not subsearch.search_dir, box.cell)
    return features


cdef inline void measure_packing(
    Context* context, const SubSearch* subsearch, Features* features, Cell left, Cell entered
) noexcept nogil:
    cdef const Stage* stage = stage_after(&subsearch.packing_order, left, entered)
    cdef Position* position = &context.position
    if stage == subsearch.packing_order.reached:
        features.progress += is_next(stage, entered) - is_next(stage, left)
        features.strays += holds(stage.doomed, entered) - holds(stage.doomed, left)
        return
    move_box(&position.occupied, left, entered)
    features.progress = progress_at(stage, &context.problem.grid, &position.occupied)
    features.strays = strays_at(stage, &context.problem.grid, &position.occupied)
    move_box(&position.occupied, entered, left)


cdef inline void append(int64_t* key, int feature, int bits) noexcept nogil:
    """Add a feature that breaks the ties of those already in `key`."""
    key[0] = key[0] << bits | max(0, min(feature, (1 << bits) - 1))


cdef inline int64_t rank_of(const SubSearch* subsearch, const Features* features) noexcept nogil:
    """Return a number of `RANK_BITS` that is less for a better position."""
    cdef int64_t rank = 0
    if subsearch.feature_set != SCATTER:
        append(&rank, MAX_BOXES - 1 - features.progress, PROGRESS_BITS)
    if subsearch.feature_set == CHASE:
        return features.distance + REGION_PUSHES * features.regions + BOX_PUSHES * rank
    append(&rank, features.regions, REGION_BITS)
    if subsearch.feature_set == UNPACK:
        append(&rank, features.strays, STRAY_BITS)
    append(&rank, features.loops, LOOP_BITS)
    if subsearch.feature_set == PACK:
        append(&rank, features.strays, STRAY_BITS)
    append(&rank, features.distance, DISTANCE_BITS)
    return rank


cdef inline int64_t point_of(const SubSearch* subsearch, const Features* features) noexcept nogil:
    """Return the features that tell one feature cell from another."""
    cdef int64_t point = features.progress
    append(&point, features.regions, AXIS_BITS)
    if subsearch.feature_set != SCATTER:
        append(&point, features.strays, AXIS_BITS)
    if subsearch.feature_set == UNPACK or subsearch.feature_set == SCATTER:
        append(&point, features.loops, AXIS_BITS)
    return point
