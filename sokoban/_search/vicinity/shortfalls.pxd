# By how much the matching falls short of what the incumbent goes on to pay, at each position of
# the window.
#
# The matching does not see that a box must be parked, so by it alone a position that puts off such
# moves looks better than one that has made them. With the shortfall of the nearest position added,
# following the incumbent leaves a rank as it is, and only a real difference changes it.

from libc.string cimport memcpy

from sokoban._engine.board.box cimport Box, move_to_spot
from sokoban._engine.board.cost cimport FIRST_MEASURE, Cost
from sokoban._engine.board.grid cimport Grid, step
from sokoban._engine.board.spots cimport spot_of
from sokoban._engine.heuristics.matching cimport Matching, prepare_matching, rematch
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.vicinity.beam cimport Beam
from sokoban._search.vicinity.incumbent cimport (
    Transition, cost_of, length_of, moved_box, transition_at
)
from sokoban._search.vicinity.window cimport AHEAD, SPAN, open_window, slide


cdef inline void start_window(Beam* beam, const Box* boxes) noexcept nogil:
    """The `boxes` are those of the incumbent's first position, matched."""
    cdef int slot
    memcpy(beam.newest_boxes, boxes, beam.problem.grid.box_count * sizeof(Box))
    open_window(&beam.window, &beam.problem.grid, boxes)
    cdef Cost shortfall = newest_shortfall(beam, 0)
    for slot in range(SPAN):
        beam.shortfalls[slot] = shortfall
    advance_window(beam)


cdef inline void advance_window(Beam* beam) noexcept nogil:
    """Keep the window ahead of the best node."""
    cdef const Transition* transition
    while beam.window.newest < min(beam.best_node.time + AHEAD, length_of(&beam.incumbent)):
        transition = transition_at(&beam.incumbent.transitions, beam.window.newest)
        play_on(beam, transition)
        slide(&beam.window, &beam.problem.grid, &beam.incumbent)
        beam.shortfalls[beam.window.newest % SPAN] = newest_shortfall(
            beam, transition.spent + beam.incumbent.move_cost
        )
        beam.work += beam.work_a_node // 2


cdef inline void play_on(Beam* beam, const Transition* transition) noexcept nogil:
    cdef const Grid* grid = &beam.problem.grid
    cdef int search_dir = beam.incumbent.search_dir
    cdef int moved = moved_box(beam.newest_boxes, transition)
    cdef int side = player_side(search_dir, transition.direction)
    cdef int entered = step(grid, transition.cell, transition.direction)
    move_to_spot(&beam.newest_boxes[moved], spot_of(&beam.problem.spots, entered, side))
    if beam.problem.distances[search_dir].table:
        rematch(&beam.matchings[search_dir], beam.newest_boxes, grid.box_count, moved)


cdef inline Cost newest_shortfall(Beam* beam, Cost spent) noexcept nogil:
    """It leaves out the second measure, whose ties are better broken by what is spent alone."""
    cdef Matching* matching = &beam.matchings[beam.incumbent.search_dir]
    prepare_matching(matching, beam.newest_boxes)
    cdef Cost left = cost_of(&beam.incumbent) // FIRST_MEASURE - spent // FIRST_MEASURE
    return left * FIRST_MEASURE - matching.cost * beam.guess
