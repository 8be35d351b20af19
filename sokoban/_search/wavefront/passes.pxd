# The passes of the wavefront search, each from both ends until they meet or one runs dry.
#
# A tight level takes one pass, with no limit. In an open room the limit starts near the bound, and
# rises from pass to pass. A solution within a pass's limit loses no position, so the two directions
# meet by the time that their depths add up to its moves. They often meet on one a little over the
# limit too. One more pass then shows whether any is better.

from sokoban._engine.board.bitboard cimport Bits, Cell, clear, toggle, word_count
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._search.wavefront.axes cimport build_axis, distance_along, measure_axes, profile_of
from sokoban._search.wavefront.meeting cimport keep_meeting
from sokoban._search.wavefront.searcher cimport ENDLESS, Wavefront
from sokoban._search.wavefront.spreading cimport spread_layer
from sokoban._search.wavefront.waves cimport (
    Frontier, Placement, Reached, Wave, add_wave, depth_of, end_layer, find_placement, forget_cells,
    placement_at, reserve_edges, waiting,
)

cdef enum:
    FIRST_RISE = 3  # Of the limit, from the first pass to the second.
    MOST_RISE = 24  # Beyond this, the limit is lifted.
    OVERRUN = 4  # How far past its limit a pass looks for a meeting.


cdef inline void start_first_pass(Wavefront* searcher, Bits* scratch) noexcept nogil:
    cdef const Problem* problem = &searcher.problem
    cdef int axis
    if is_frozen_root(searcher, FORWARD, scratch) or is_frozen_root(searcher, BACKWARD, scratch):
        searcher.proved_cost = ENDLESS
        return
    if not measure_axes(searcher.axes, &problem.grid) or not repays_axes(searcher):
        start_pass(searcher, ENDLESS, scratch)
        return
    for axis in range(2):
        build_axis(&searcher.axes[axis], axis, problem, &searcher.memory)
        searcher.work += 12 * searcher.axes[axis].states
    if searcher.memory.exhausted:
        return
    searcher.has_axes, searcher.rise = True, FIRST_RISE
    cdef Placement start = root_placement(searcher, FORWARD, scratch)
    for axis in range(2):
        searcher.proved_cost += distance_along(
            &searcher.axes[axis], FORWARD, start.profiles[axis], problem.grid.player
        )
    start_pass(searcher, searcher.proved_cost + searcher.tuning.first_slack, scratch)


cdef inline bint is_frozen_root(
    const Wavefront* searcher, int search_dir, Bits* boxes
) noexcept nogil:
    cdef const Problem* problem = &searcher.problem
    cdef Cell cell
    root_placement(searcher, search_dir, boxes)
    for cell in problem.grid.goals[not search_dir][:problem.grid.box_count]:
        if is_frozen_off_goal(problem, search_dir, boxes, cell):
            return True
    return False


cdef inline bint repays_axes(const Wavefront* searcher) noexcept nogil:
    cdef const Problem* problem = &searcher.problem
    cdef double placements = 1
    cdef int i, live = 0  # The cells that a box can be moved from in both search directions.
    for i in range(problem.grid.cell_count):
        if problem.distances[FORWARD].directions[i]:
            live += problem.distances[BACKWARD].directions[i] != 0
    for i in range(problem.grid.box_count):
        placements *= (live - i) / (i + 1.0)
    cdef int states = searcher.axes[0].states + searcher.axes[1].states
    return (
        100 * problem.grid.floor_count >= searcher.tuning.open_percent * problem.grid.cell_count
        and max(placements, 0) >= searcher.tuning.placements_a_state * states
    )


cdef inline void take_layer(Wavefront* searcher, Bits* width) noexcept nogil:
    """Take the narrower search direction a move further, and decide how to go on."""
    cdef const Frontier* frontiers = &searcher.frontiers[0]
    cdef int search_dir = waiting(&frontiers[BACKWARD]) < waiting(&frontiers[FORWARD])
    spread_layer(searcher, search_dir, width)
    if searcher.reached.has_met and not searcher.memory.exhausted:
        keep_meeting(searcher, search_dir, width)
    if searcher.memory.exhausted:
        return
    cdef int waves = waiting(&frontiers[search_dir])
    cdef int depths = depth_of(&frontiers[FORWARD]) + depth_of(&frontiers[BACKWARD])
    cdef int covered = min(depths, searcher.limit) if waves else searcher.limit
    searcher.proved_cost = min(max(searcher.proved_cost, covered + 1), searcher.best_cost)
    searcher.has_given_up = searcher.work > searcher.tuning.most_work or (
        not searcher.has_axes and waves * word_count(width, 0) > searcher.tuning.widest_layer
    )
    if searcher.proved_cost < searcher.best_cost and (
        searcher.reached.has_met or not waves or depths > searcher.limit + OVERRUN
    ):
        start_pass(searcher, next_limit(searcher), width)


cdef inline int next_limit(Wavefront* searcher) noexcept nogil:
    """Rise faster while the passes grow by less than half."""
    cdef size_t waves = searcher.frontiers[FORWARD].waves.count
    waves += searcher.frontiers[BACKWARD].waves.count
    if 2 * waves < 3 * searcher.waves_before:
        searcher.rise *= 2
    searcher.waves_before = waves
    if searcher.best_cost < ENDLESS or searcher.rise > MOST_RISE:
        return searcher.best_cost - 1
    return searcher.limit + searcher.rise


cdef inline void start_pass(Wavefront* searcher, int limit, Bits* boxes) noexcept nogil:
    """The player starts on one cell, and may end on any. `boxes` is scratch."""
    cdef const Grid* grid = &searcher.problem.grid
    cdef Reached* reached = &searcher.reached
    cdef Placement placement
    cdef Frontier* frontier
    cdef Bits cells
    cdef int search_dir, i
    cdef size_t number
    for number in range(1, reached.placements.count):
        forget_cells(placement_at(reached, number, boxes), boxes)
    reached.placements.count = max(reached.placements.count, <size_t>1)
    searcher.limit, reached.edges.count, reached.has_met = limit, 1, False
    for search_dir in range(2):
        frontier = &searcher.frontiers[search_dir]
        frontier.waves.count = frontier.layer_ends.count = frontier.head = 0
        if not reserve_edges(reached, frontier, 1, &searcher.memory, boxes):
            return
        placement = root_placement(searcher, search_dir, boxes)
        for i in range(word_count(boxes, 0)):
            cells.word[i] = 0 if search_dir == FORWARD else grid.floor[i] & ~boxes.word[i]
        if search_dir == FORWARD:
            toggle(&cells, grid.player)
        add_wave(
            reached, frontier, search_dir, Wave(find_placement(reached, placement, boxes), 0),
            &cells,
        )
        end_layer(frontier, &searcher.memory)


cdef inline Placement root_placement(
    const Wavefront* searcher, int search_dir, Bits* boxes
) noexcept nogil:
    """Return where a search direction sets out from, and set the `boxes`."""
    cdef const Grid* grid = &searcher.problem.grid
    cdef const Cell* cells = grid.goals[not search_dir]
    cdef Placement placement
    cdef int i
    clear(boxes, 0)
    placement.hash = 0
    for i in range(grid.box_count):
        toggle(boxes, cells[i])
        placement.hash += grid.keys[cells[i]]
    for i in range(2):
        placement.profiles[i] = (
            profile_of(&searcher.axes[i], cells, grid.box_count) if searcher.has_axes else 0
        )
    return placement
