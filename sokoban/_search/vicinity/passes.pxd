# One pass along the incumbent: its start, its layers, and the better solution that it leaves.

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.box cimport Box, occupy
from sokoban._engine.board.grid cimport BACKWARD, Grid
from sokoban._engine.board.placement cimport place_root
from sokoban._engine.heuristics.matching cimport match_all
from sokoban._engine.storage.hash_set cimport has_room, make_room
from sokoban._engine.successors.flood cimport flood
from sokoban._engine.successors.move_sets cimport Move, move_of, reverse, undoing
from sokoban._engine.work cimport Work
from sokoban._search.vicinity.beam cimport Beam
from sokoban._search.vicinity.expansion cimport expand, insert_candidate, reserve_node
from sokoban._search.vicinity.incumbent cimport (
    Transition, length_of, moved_box, player_before, transition_at
)
from sokoban._search.vicinity.layer cimport Candidate, boxes_at, empty_layer, take_candidate
from sokoban._search.vicinity.window cimport AHEAD, open_window, slide_to


cdef inline void start_pass(Beam* beam) noexcept nogil:
    cdef const Grid* grid = &beam.problem.grid
    cdef int search_dir = beam.incumbent.search_dir
    cdef Cell player = grid.player
    if search_dir == BACKWARD:
        player = player_before(grid, search_dir, transition_at(&beam.incumbent.transitions, 0))
    cdef Box* boxes = reserve_node(beam)
    if not boxes:
        return
    place_root(&beam.problem, search_dir, player, boxes)
    match_all(&beam.matchings[search_dir], boxes)
    open_window(&beam.window, grid, boxes)
    slide_to(&beam.window, grid, &beam.incumbent, AHEAD)
    occupy(grid, boxes, grid.box_count, &beam.occupied)
    flood(grid, &beam.occupied, player, &beam.region)
    beam.is_running = True
    expand(beam, boxes, player, 0)


cdef inline void go_on(Beam* beam, Work end) noexcept nogil:
    """Search until the pass is over or the work comes to `end`."""
    cdef Candidate candidate
    while beam.is_running and beam.work < end and not beam.memory.exhausted:
        beam.work += beam.work_a_node
        if not has_room(&beam.seen, 1):
            beam.work += make_room(&beam.seen, &beam.memory)
        elif beam.older.waiting and beam.newer.boxes.count < beam.width:
            candidate = take_candidate(&beam.older)
            beam.older.turn += insert_candidate(beam, candidate, False)
        else:
            beam.was_crowded |= beam.older.waiting != 0
            beam.is_running = beam.newer.waiting or beam.best_node.time < length_of(&beam.incumbent)
            start_layer(beam)


cdef inline void start_layer(Beam* beam) noexcept nogil:
    """Begin a layer with the best node's next move, whatever its rank."""
    cdef const Grid* grid = &beam.problem.grid
    cdef const Transition* transition = transition_at(
        &beam.incumbent.transitions, beam.best_node.time
    )
    cdef Candidate candidate
    beam.older, beam.newer = beam.newer, beam.older
    empty_layer(&beam.newer, beam.trail.count)
    slide_to(&beam.window, grid, &beam.incumbent, beam.best_node.time + AHEAD)
    if beam.best_node.time == length_of(&beam.incumbent):
        return
    candidate.spent, candidate.parent = (
        transition.spent - beam.best_node.saving, beam.best_node.node - beam.older.first
    )
    candidate.direction = transition.direction
    candidate.needs_rematch = beam.problem.distances[beam.incumbent.search_dir].table != NULL
    candidate.moved = moved_box(boxes_at(&beam.older, candidate.parent, grid.box_count), transition)
    insert_candidate(beam, candidate, True)


cdef inline size_t list_best(const Beam* beam, Move* pushes) noexcept nogil:
    """Count the pushes of the best node's solution, and write them unless `pushes` is NULL."""
    cdef const Transition* transition = transition_at(&beam.trail, beam.best_node.node)
    cdef size_t count = 0, time, i
    while transition != transition_at(&beam.trail, 0):
        if pushes:
            pushes[count] = move_of(transition.cell, transition.direction)
        transition, count = transition_at(&beam.trail, transition.parent), count + 1
    if not pushes:
        return count + length_of(&beam.incumbent) - beam.best_node.time
    reverse(pushes, count)
    for time in range(beam.best_node.time, length_of(&beam.incumbent)):
        transition = transition_at(&beam.incumbent.transitions, time)
        pushes[count], count = move_of(transition.cell, transition.direction), count + 1
    if beam.incumbent.search_dir == BACKWARD:
        reverse(pushes, count)
        for i in range(count):
            pushes[i] = undoing(&beam.problem.grid, pushes[i])
    return count
