# What a sub-search sees in a position, and how it ranks what it sees.

from libc.stdint cimport int64_t

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.box cimport Box, box_spot
from sokoban._engine.board.grid cimport Grid, is_goal
from sokoban._engine.board.placement cimport move_box
from sokoban._engine.board.spots cimport Spot, spot_of
from sokoban._engine.heuristics.matching cimport prepare_matching
from sokoban._engine.successors.islands cimport place_boxes
from sokoban._engine.successors.macro_moves cimport Stop
from sokoban._search.fess.context cimport Context
from sokoban._search.fess.front_to_front cimport distance_after, is_placed
from sokoban._search.fess.packing_order cimport (
    Stage, compare_with_packing_order, is_next, progress_at, stage_after
)
from sokoban._search.fess.position cimport Position, count_regions
from sokoban._search.fess.subsearch cimport FRONT_TO_FRONT, PACK, UNPACK, Settings, SubSearch

cdef enum:
    AXIS_BITS = 12  # For each feature of a point in feature space.


cdef struct Features:
    int progress  # Boxes that are in place, or have vanished.
    int regions
    int loops  # Ways round islands of walls that boxes close.
    int unmoved  # Boxes that are still where one began.
    int distance


cdef inline Features measure(Context* context, SubSearch* subsearch) noexcept nogil:
    """Place the position in hand, return its features, and prepare for `measure_move`."""
    cdef const Grid* grid = &context.problem.grid
    cdef const Settings* settings = &subsearch.settings
    cdef Position* position = &context.position
    cdef Features features = Features(0, count_regions(grid, position), 0, 0, 0)
    cdef int i, misplaced
    place_boxes(&context.routes.islands, position.boxes, position.count)
    features.loops = context.routes.islands.closed_loops
    context.work += 80 * position.count + 60 * features.regions * grid.words
    for i in range(position.count):
        features.unmoved += is_goal(grid, not settings.search_dir, position.boxes[i].cell)
    if settings.feature_set == FRONT_TO_FRONT:
        prepare_matching(&subsearch.front.matching, position.boxes)
        features.distance = subsearch.front.matching.cost
        for i in range(position.count):
            features.progress += is_placed(&subsearch.front, position.boxes[i].cell)
        misplaced = position.count - features.progress if subsearch.front.distances.table else 0
        context.work += misplaced * (misplaced + 32) * (position.count + 16) // 16
        return features
    for i in range(position.count):
        features.distance += distance_at(context, settings, box_spot(&position.boxes[i]))
    if settings.feature_set == PACK:
        compare_with_packing_order(&subsearch.packing_order, grid, &position.occupied)
        features.progress = progress_at(subsearch.packing_order.reached, grid, &position.occupied)
    else:
        features.progress = grid.box_count - position.count
    return features


cdef inline int distance_at(
    const Context* context, const Settings* settings, Spot spot
) noexcept nogil:
    cdef int toward = settings.search_dir ^ settings.measures_from_root
    return context.problem.distances[toward].nearest[spot]


cdef inline Features measure_move(
    Context* context, const SubSearch* subsearch, Features features, const Box* box,
    const Stop* stop,
) noexcept nogil:
    """Return what the measured `features` become when the traced box goes to a stop."""
    cdef const Grid* grid = &context.problem.grid
    cdef const Settings* settings = &subsearch.settings
    cdef Spot spot = spot_of(&context.problem.spots, stop.cell, stop.side)
    features.regions += stop.regions - context.routes.stops[0].regions
    features.loops += stop.loops - context.routes.stops[0].loops
    features.unmoved += is_goal(grid, not settings.search_dir, stop.cell)
    features.unmoved -= is_goal(grid, not settings.search_dir, box.cell)
    if settings.feature_set == FRONT_TO_FRONT:
        features.progress += is_placed(&subsearch.front, stop.cell)
        features.progress -= is_placed(&subsearch.front, box.cell)
        features.distance = distance_after(&subsearch.front, box, spot)
        return features
    features.distance += distance_at(context, settings, spot)
    features.distance -= distance_at(context, settings, box_spot(box))
    if settings.feature_set == PACK:
        measure_packing(context, subsearch, &features, box.cell, stop.cell)
    return features


cdef inline void measure_packing(
    Context* context, const SubSearch* subsearch, Features* features, Cell left, Cell entered
) noexcept nogil:
    cdef const Stage* stage = stage_after(&subsearch.packing_order, left, entered)
    cdef Position* position = &context.position
    if stage == subsearch.packing_order.reached:
        features.progress += is_next(stage, entered) - is_next(stage, left)
        return
    move_box(&position.occupied, left, entered)
    features.progress = progress_at(stage, &context.problem.grid, &position.occupied)
    move_box(&position.occupied, entered, left)


cdef inline int64_t rank_of(const SubSearch* subsearch, const Features* features) noexcept nogil:
    """The less, the better."""
    return (
        subsearch.weights.progress * features.progress
        + subsearch.weights.regions * features.regions
        + subsearch.weights.loops * features.loops
        + subsearch.weights.unmoved * features.unmoved
        + subsearch.weights.distance * features.distance
    )


cdef inline int64_t point_of(const Settings* settings, const Features* features) noexcept nogil:
    """Return the features that tell one feature cell from another."""
    if settings.feature_set == FRONT_TO_FRONT:  # It is one queue.
        return 0
    cdef int64_t point = features.progress << AXIS_BITS | features.regions
    point = point << AXIS_BITS | (features.unmoved if settings.feature_set == UNPACK else 0)
    return point << AXIS_BITS | (features.loops if settings.feature_set != PACK else 0)
