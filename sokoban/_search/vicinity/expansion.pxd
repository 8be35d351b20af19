# From an offer to a node of the beam, and from that to its own offers.

from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Cell, has
from sokoban._engine.board.box cimport Box, hash_of, move_to_spot, occupy
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport BACKWARD, Grid, step
from sokoban._engine.board.problem cimport Terrain
from sokoban._engine.board.spots cimport spot_of
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.heuristics.matching cimport DEAD, cost_after, prepare_matching, rematch
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport fill_slot, first_slot, free_slot, next_slot
from sokoban._engine.storage.memory cimport reserve
from sokoban._engine.successors.flood cimport flood
from sokoban._engine.successors.move_sets cimport Move, find_moves, list_moves
from sokoban._engine.successors.rules cimport player_side
from sokoban._engine.successors.walks cimport UNREACHED, measure_walks
from sokoban._search.vicinity.beam cimport Beam
from sokoban._search.vicinity.incumbent cimport (
    Leg, cost_of, leg_at, length_of, player_after, player_before
)
from sokoban._search.vicinity.layer cimport Offer, add_offer, boxes_at
from sokoban._search.vicinity.window cimport SPAN, Strays, count_strays, fewest_after, time_of

cdef enum:
    TYPICAL_WALK = 4  # Two positions with the same boxes and region are taken to be this far apart.


cdef inline bint admit(Beam* beam, Offer offer, bint is_lead) noexcept nogil:
    """Add an offer's position to the newer layer, unless it is dead or known. Return whether."""
    cdef const Terrain* terrain = &beam.terrain
    cdef const Grid* grid = &terrain.grid
    cdef int way = beam.course.way, count = grid.box_count
    cdef Box* boxes = reserve_node(beam)
    cdef Leg leg
    if not boxes:
        return False
    memcpy(boxes, boxes_at(&beam.older, offer.parent, count), count * sizeof(Box))
    leg.spent, leg.parent = offer.spent, beam.older.first + offer.parent
    leg.cell, leg.direction = boxes[offer.moved].cell, offer.direction
    cdef Cell entered = step(grid, leg.cell, leg.direction)
    cdef Cell player = player_after(grid, way, &leg)
    cdef int side = player_side(way, leg.direction)
    move_to_spot(&boxes[offer.moved], spot_of(&terrain.spots, entered, side))
    occupy(grid, boxes, count, &beam.occupied)
    if is_frozen_off_goal(grid, &terrain.distances[way], way, &beam.occupied, entered):
        invariant(not is_lead)  # The lead is on a solution.
        return False
    flood(grid, &beam.occupied, player, &beam.region)
    cdef uint32_t hash = hash_of(grid, boxes)
    if not is_lead and is_known(beam, hash, &leg):
        return False
    fill_slot(&beam.seen, free_slot(&beam.seen, hash), hash, beam.trail.count)
    leg_at(&beam.trail, beam.trail.count)[0] = leg
    if offer.needs_rematch:
        rematch(&beam.matchings[way], boxes, count, offer.moved)
    expand(beam, boxes, player, leg.spent + beam.course.move_cost)
    return True


cdef inline Box* reserve_node(Beam* beam) noexcept nogil:
    """Return room for the next node's boxes, or NULL."""
    cdef int count = beam.terrain.grid.box_count
    if not reserve(&beam.memory, &beam.trail, 1, sizeof(Leg)):
        return NULL
    if not reserve(&beam.memory, &beam.newer.boxes, 1, count * sizeof(Box)):
        return NULL
    return boxes_at(&beam.newer, beam.newer.boxes.count, count)


cdef inline bint is_known(Beam* beam, uint32_t hash, const Leg* leg) noexcept nogil:
    """Return whether the position that `leg` leads to has been reached at no more cost."""
    cdef const Grid* grid = &beam.terrain.grid
    cdef size_t slot = first_slot(&beam.seen, hash)
    cdef const Leg* known
    cdef Cell other, player = player_after(grid, beam.course.way, leg)
    cdef Cost walk
    while beam.seen.slots[slot].node:
        if beam.seen.slots[slot].hash == hash:
            known = leg_at(&beam.trail, beam.seen.slots[slot].node)
            other = player_after(grid, beam.course.way, known)
            walk = 0 if other == player else TYPICAL_WALK * beam.step_cost
            if has(&beam.region, other) and known.spent + walk <= leg.spent:
                return True
        slot = next_slot(&beam.seen, slot)
    return False


cdef inline void expand(Beam* beam, Box* boxes, Cell player, Cost cost) noexcept nogil:
    """Count the position at hand as the next node, and queue its offers."""
    cdef const Terrain* terrain = &beam.terrain
    cdef const Grid* grid = &terrain.grid
    cdef int way = beam.course.way, i
    cdef Strays strays
    beam.expansions += 1
    beam.trail.count += 1
    beam.newer.boxes.count += 1

    # 1. On the course, it may take the lead.
    measure_walks(grid, boxes, player, beam.walks, beam.steps)
    if not count_strays(&beam.window, boxes, grid.box_count, &strays):
        for i in range(SPAN):
            if not strays.by_slot[i]:
                rejoin(beam, cost, time_of(&beam.window, i))

    # 2. Offer each of its moves.
    prepare_matching(&beam.matchings[way], boxes)
    for i in range(grid.box_count):
        beam.box_at[boxes[i].cell] = i
    find_moves(terrain, way, &beam.occupied, &beam.region, beam.moves)
    for i in range(list_moves(grid, beam.moves, beam.listed)):
        offer_move(beam, boxes, cost, &strays, beam.listed[i])


cdef inline void offer_move(
    Beam* beam, const Box* boxes, Cost cost, const Strays* strays, Move move
) noexcept nogil:
    cdef int way = beam.course.way, direction = move & 3, side = player_side(way, direction)
    cdef Cell cell = move >> 2, entered = step(&beam.terrain.grid, cell, direction)
    cdef int fewest = fewest_after(&beam.window, strays, cell, entered)
    cdef bint needs_rematch
    cdef Offer offer
    if fewest > beam.most_strays:
        return
    offer.parent, offer.direction = beam.newer.boxes.count - 1, direction
    offer.moved = beam.box_at[cell]
    offer.spent = cost + beam.walks[offer.moved].to_side[side] * beam.step_cost
    cdef int ahead = cost_after(
        &beam.matchings[way], &boxes[offer.moved], spot_of(&beam.terrain.spots, entered, side),
        &needs_rematch,
    )
    offer.needs_rematch = needs_rematch
    cdef Cost least = offer.spent + (1 + ahead) * beam.course.move_cost
    # The matching never overestimates, so an offer that fails this cannot beat the lead.
    if ahead != DEAD and least <= cost_of(&beam.course) - beam.lead.saving:
        add_offer(&beam.newer, &beam.memory, offer, fewest, offer.spent + ahead * beam.guess)


cdef inline void rejoin(Beam* beam, Cost cost, size_t time) noexcept nogil:
    """Give the newest node the lead, if going on along the course from `time` is no worse."""
    cdef const Grid* grid = &beam.terrain.grid
    cdef const Leg* leg = leg_at(&beam.course.legs, time)
    cdef int walk = 0
    if time < length_of(&beam.course):
        walk = beam.steps[player_before(grid, beam.course.way, leg)]
    elif beam.course.way == BACKWARD:
        walk = beam.steps[grid.player]
    cdef Cost saving = leg.spent - cost - walk * beam.step_cost
    if walk != UNREACHED and saving >= beam.lead.saving:
        beam.lead.node, beam.lead.time, beam.lead.saving = beam.trail.count - 1, time, saving
