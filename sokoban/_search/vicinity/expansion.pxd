# From a candidate to a node of the beam, and from that to its own candidates.

from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Cell, has
from sokoban._engine.board.box cimport Box, hash_of, move_to_spot, occupy
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport BACKWARD, Grid, step
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport spot_of
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.heuristics.matching cimport DEAD, cost_after, prepare_matching, rematch
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport NodeId, Probe, insert, next_match, start_probe
from sokoban._engine.storage.memory cimport reserve
from sokoban._engine.successors.flood cimport flood
from sokoban._engine.successors.move_sets cimport (
    Move, find_moves, list_moves, move_cell, move_direction
)
from sokoban._engine.successors.rules cimport player_side
from sokoban._engine.successors.walks cimport UNREACHED, measure_walks
from sokoban._search.vicinity.beam cimport Beam, BestNode
from sokoban._search.vicinity.incumbent cimport (
    Transition, cost_of, length_of, player_after, player_before, transition_at
)
from sokoban._search.vicinity.layer cimport Candidate, add_candidate, boxes_at
from sokoban._search.vicinity.window cimport SPAN, count_displaced, fewest_after, time_of

cdef enum:
    TYPICAL_WALK = 4  # Two positions with the same boxes and region are taken to be this far apart.


cdef inline bint insert_candidate(
    Beam* beam, Candidate candidate, bint is_best_node
) noexcept nogil:
    """Add a candidate's position to the newer layer, unless it is dead or known. Return whether."""
    cdef const Problem* problem = &beam.problem
    cdef const Grid* grid = &problem.grid
    cdef int search_dir = beam.incumbent.search_dir, count = grid.box_count
    cdef Box* boxes = reserve_node(beam)
    cdef Transition transition
    if not boxes:
        return False
    memcpy(boxes, boxes_at(&beam.older, candidate.parent, count), count * sizeof(Box))
    transition.spent, transition.parent = candidate.spent, beam.older.first + candidate.parent
    transition.cell, transition.direction = boxes[candidate.moved].cell, candidate.direction
    cdef Cell entered = step(grid, transition.cell, transition.direction)
    cdef Cell player = player_after(grid, search_dir, &transition)
    cdef int side = player_side(search_dir, transition.direction)
    move_to_spot(&boxes[candidate.moved], spot_of(&problem.spots, entered, side))
    occupy(grid, boxes, count, &beam.occupied)
    if is_frozen_off_goal(problem, search_dir, &beam.occupied, entered):
        invariant(not is_best_node)  # The best node is on a solution.
        return False
    flood(grid, &beam.occupied, player, &beam.region)
    cdef uint32_t hash = hash_of(grid, boxes)
    if not is_best_node and is_known(beam, hash, &transition):
        return False
    insert(&beam.seen, hash, beam.trail.count)
    transition_at(&beam.trail, beam.trail.count)[0] = transition
    if candidate.needs_rematch:
        rematch(&beam.matchings[search_dir], boxes, count, candidate.moved)
    expand(beam, boxes, player, transition.spent + beam.incumbent.move_cost)
    return True


cdef inline Box* reserve_node(Beam* beam) noexcept nogil:
    """Return room for the next node's boxes, or NULL."""
    cdef int count = beam.problem.grid.box_count
    if not reserve(&beam.memory, &beam.trail, 1, sizeof(Transition)):
        return NULL
    if not reserve(&beam.memory, &beam.newer.boxes, 1, count * sizeof(Box)):
        return NULL
    return boxes_at(&beam.newer, beam.newer.boxes.count, count)


cdef inline bint is_known(Beam* beam, uint32_t hash, const Transition* transition) noexcept nogil:
    """Return whether the position that `transition` leads to has been reached at no more cost."""
    cdef const Grid* grid = &beam.problem.grid
    cdef Probe probe = start_probe(&beam.seen, hash)
    cdef NodeId match
    cdef const Transition* known
    cdef Cell other, player = player_after(grid, beam.incumbent.search_dir, transition)
    cdef Cost walk
    while match := next_match(&beam.seen, &probe):
        known = transition_at(&beam.trail, match)
        other = player_after(grid, beam.incumbent.search_dir, known)
        walk = 0 if other == player else TYPICAL_WALK * beam.step_cost
        if has(&beam.region, other) and known.spent + walk <= transition.spent:
            return True
    return False


cdef inline void expand(Beam* beam, Box* boxes, Cell player, Cost cost) noexcept nogil:
    """Count the position at hand as the next node, and queue its candidates."""
    cdef const Problem* problem = &beam.problem
    cdef const Grid* grid = &problem.grid
    cdef int search_dir = beam.incumbent.search_dir, i
    beam.expansions += 1
    beam.trail.count += 1
    beam.newer.boxes.count += 1

    # 1. On the incumbent, it may become the best node.
    measure_walks(grid, boxes, player, beam.walks, beam.steps)
    if not count_displaced(&beam.window, boxes, grid.box_count, &beam.displaced):
        for i in range(SPAN):
            if not beam.displaced.by_slot[i]:
                rejoin(beam, cost, time_of(&beam.window, i))

    # 2. Make a candidate of each of its moves.
    prepare_matching(&beam.matchings[search_dir], boxes)
    for i in range(grid.box_count):
        beam.box_at[boxes[i].cell] = i
    find_moves(problem, search_dir, &beam.occupied, &beam.region, beam.moves)
    for i in range(list_moves(grid, beam.moves, beam.listed)):
        candidate_move(beam, boxes, cost, beam.listed[i])


cdef inline void candidate_move(Beam* beam, const Box* boxes, Cost cost, Move move) noexcept nogil:
    cdef int search_dir = beam.incumbent.search_dir, direction = move_direction(move)
    cdef int side = player_side(search_dir, direction)
    cdef Cell cell = move_cell(move), entered = step(&beam.problem.grid, cell, direction)
    cdef int displaced = fewest_after(&beam.window, &beam.displaced, cell, entered)
    cdef bint needs_rematch
    cdef Candidate candidate
    if displaced > beam.most_displaced:
        return
    candidate.parent, candidate.direction = beam.newer.boxes.count - 1, direction
    candidate.moved = beam.box_at[cell]
    candidate.spent = cost + beam.walks[candidate.moved].to_side[side] * beam.step_cost
    cdef int ahead = cost_after(
        &beam.matchings[search_dir], &boxes[candidate.moved],
        spot_of(&beam.problem.spots, entered, side), &needs_rematch,
    )
    candidate.needs_rematch = needs_rematch
    cdef Cost least = candidate.spent + (1 + ahead) * beam.incumbent.move_cost
    # The matching is admissible, so a candidate that fails this cannot beat the best node.
    if ahead != DEAD and least <= cost_of(&beam.incumbent) - beam.best_node.saving:
        rank = candidate.spent + ahead * beam.guess
        add_candidate(&beam.newer, &beam.memory, candidate, displaced, rank)


cdef inline void rejoin(Beam* beam, Cost cost, size_t time) noexcept nogil:
    """Make the newest node the best, if following the incumbent from `time` is no worse."""
    cdef const Grid* grid = &beam.problem.grid
    cdef const Transition* transition = transition_at(&beam.incumbent.transitions, time)
    cdef int walk = 0
    if time < length_of(&beam.incumbent):
        walk = beam.steps[player_before(grid, beam.incumbent.search_dir, transition)]
    elif beam.incumbent.search_dir == BACKWARD:
        walk = beam.steps[grid.player]
    cdef Cost saving = transition.spent - cost - walk * beam.step_cost
    if walk != UNREACHED and saving >= beam.best_node.saving:
        beam.best_node = BestNode(beam.trail.count - 1, time, saving)
