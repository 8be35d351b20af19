# Taking the waves of a layer one move further.
#
# Whether a wave touches a box, and whether that box may go, is unpredictable. So waves go through
# three stages in batches, and each stage appends to a list without a branch.

from libc.stdint cimport uint32_t

from sokoban._engine.board.bitboard cimport (
    Bits, Cell, Word, clear, has, lowest_bit, toggle, word_count
)
from sokoban._engine.board.grid cimport FORWARD, Grid, opposite, step
from sokoban._engine.board.placement cimport move_box
from sokoban._engine.heuristics.distances cimport FAR
from sokoban._engine.storage.hash_set cimport prefetch, prefetch_hash
from sokoban._engine.storage.memory cimport allocate, reserve
from sokoban._engine.successors.flood cimport neighbours, shifted
from sokoban._engine.successors.move_sets cimport (
    Move, entered_cell, move_cell, move_direction, move_of
)
from sokoban._engine.successors.rules cimport far_cell, player_side
from sokoban._search.wavefront.axes cimport (
    Axis, axis_of, distance_along, placement_bound, shifted_profile
)
from sokoban._search.wavefront.searcher cimport Candidate, MoveGroup, Wavefront
from sokoban._search.wavefront.waves cimport (
    Edge, Frontier, Placement, Reached, Wave, add_wave, edge_at, boxes_of, cells_of, depth_of,
    end_layer, find_placement, placement_at, reserve_edges, waiting, wave_at, wave_bytes,
)

cdef enum:
    BATCH = 64


cdef inline void start_spreading(Wavefront* searcher) noexcept nogil:
    cdef size_t most_moves = BATCH * 4 * searcher.problem.grid.box_count + 1
    searcher.groups = <MoveGroup*>allocate(&searcher.memory, most_moves * sizeof(MoveGroup))
    searcher.candidates = <Candidate*>allocate(&searcher.memory, most_moves * sizeof(Candidate))


cdef inline void spread_layer(Wavefront* searcher, int search_dir, Bits* width) noexcept nogil:
    cdef Frontier* frontier = &searcher.frontiers[search_dir]
    cdef size_t waves, groups, candidates
    while waves := min(waiting(frontier), <size_t>BATCH):
        if not reserve(&searcher.memory, &frontier.waves, waves, wave_bytes(width)):
            return
        groups = walk(searcher, search_dir, waves, width)
        candidates = list_candidates(searcher, search_dir, groups, width)
        if not reserve_edges(&searcher.reached, frontier, candidates, &searcher.memory, width):
            return
        arrive(searcher, search_dir, candidates, width)
        searcher.work += 100 + 6 * (word_count(width, 0) * waves + groups + 3 * candidates)
    end_layer(frontier, &searcher.memory)


cdef inline const Axis* axes_of(Wavefront* searcher) noexcept nogil:
    return &searcher.axes[0] if searcher.has_axes else NULL


cdef inline int most_ahead(const Wavefront* searcher, int search_dir) noexcept nogil:
    """Return the highest bound that a position of the next layer may have."""
    return min(searcher.limit - depth_of(&searcher.frontiers[search_dir]), <int>FAR) - 1


cdef inline size_t walk(
    Wavefront* searcher, int search_dir, size_t count, Bits* width
) noexcept nogil:
    """Add the waves that are a step further. List the boxes that they touch, and count them."""
    cdef Grid grid = searcher.problem.grid  # Copies stay in registers.
    cdef Reached reached = searcher.reached
    cdef Frontier frontier = searcher.frontiers[search_dir]
    cdef const Word* movable = searcher.problem.distances[search_dir].movable
    cdef const Axis* axes = axes_of(searcher)
    cdef MoveGroup* group = searcher.groups
    cdef const Placement* placement
    cdef const Wave* wave
    cdef Bits boxes, cells, beside
    cdef Word touched, goes_on = ~<Word>0
    cdef int i, side, direction, most = most_ahead(searcher, search_dir)
    cdef size_t number
    for number in range(frontier.head, frontier.head + count):
        prefetch(placement_at(&reached, wave_at(&frontier, number, width).placement, width))
    for number in range(frontier.head, frontier.head + count):
        wave = wave_at(&frontier, number, width)
        placement = placement_at(&reached, wave.placement, width)
        cells, boxes = cells_of(wave, width)[0], boxes_of(placement, width)[0]
        if axes:
            goes_on = -<Word>(placement_bound(axes, search_dir, placement.profiles) <= most)
        for i in range(word_count(width, 0)):
            beside.word[i] = neighbours(&grid, &cells, i) & grid.floor[i] & ~boxes.word[i] & goes_on
            for side in range(4):
                direction = player_side(search_dir, side)
                touched = boxes.word[i] & movable[4 * i + direction] & shifted(
                    &grid, &cells, i, opposite(side)
                )
                group.boxes, group.wave = touched, wave[0]
                group.first_move = move_of(64 * i, direction)
                group += touched != 0
        add_wave(&reached, &frontier, search_dir, wave[0], &beside)
    frontier.head += count
    searcher.reached.has_met, searcher.frontiers[search_dir] = reached.has_met, frontier
    return group - searcher.groups


cdef inline size_t list_candidates(
    Wavefront* searcher, int search_dir, size_t count, Bits* width
) noexcept nogil:
    """List the groups' moves that are legal and within the limit, and count them."""
    cdef Grid grid = searcher.problem.grid
    cdef Reached reached = searcher.reached
    cdef const Axis* axes = axes_of(searcher)
    cdef Candidate* candidate = searcher.candidates
    cdef const Placement* source
    cdef MoveGroup group
    cdef size_t move, cell, entered, far, player, axis, along
    cdef int ahead = 0, most = most_ahead(searcher, search_dir)
    cdef uint32_t hash
    cdef bint is_barred
    for group in searcher.groups[:count]:
        source = placement_at(&reached, group.wave.placement, width)
        while True:
            move = group.first_move + move_of(lowest_bit(group.boxes), 0)
            cell, entered = move_cell(move), entered_cell(&grid, move)
            far = far_cell(&grid, search_dir, cell, move_direction(move))
            is_barred = has(boxes_of(source, width), entered) | has(boxes_of(source, width), far)
            candidate.edge = Edge(group.wave.edge, move)
            candidate.source, candidate.placement = group.wave.placement, source[0]
            hash = candidate.placement.hash = source.hash + grid.keys[entered] - grid.keys[cell]
            prefetch_hash(&reached.index, hash)
            if axes:
                axis, player = axis_of(move_direction(move)), cell if search_dir == FORWARD else far
                along = candidate.placement.profiles[axis] = shifted_profile(
                    &axes[axis], source.profiles[axis], cell, move_direction(move)
                )
                ahead = distance_along(&axes[axis], search_dir, along, player) + distance_along(
                    &axes[axis ^ 1], search_dir, source.profiles[axis ^ 1], player
                )
            candidate += (ahead <= most) & ~is_barred
            group.boxes &= group.boxes - 1
            if not group.boxes:
                break
    return candidate - searcher.candidates


cdef inline void arrive(
    Wavefront* searcher, int search_dir, size_t count, Bits* width
) noexcept nogil:
    """Start a wave for each candidate that leads somewhere new."""
    cdef const Grid* grid = &searcher.problem.grid
    cdef Reached reached = searcher.reached
    cdef Frontier frontier = searcher.frontiers[search_dir]
    cdef Candidate candidate
    cdef Bits boxes, player
    cdef Wave wave
    cdef Move move
    cdef Cell entered
    for candidate in searcher.candidates[:count]:
        move = candidate.edge.move
        entered = entered_cell(grid, move)
        boxes = boxes_of(placement_at(&reached, candidate.source, width), width)[0]
        move_box(&boxes, move_cell(move), entered)
        clear(&player, 0)
        toggle(&player, step(grid, entered, player_side(search_dir, move_direction(move))))
        wave = Wave(find_placement(&reached, candidate.placement, &boxes), reached.edges.count)
        edge_at(&reached, wave.edge)[0] = candidate.edge
        reached.edges.count += add_wave(&reached, &frontier, search_dir, wave, &player)
    searcher.nodes += reached.edges.count - searcher.reached.edges.count
    searcher.reached, searcher.frontiers[search_dir] = reached, frontier
