# One pass along the course: its start, its layers, and the better course that it leaves.

from libc.stdint cimport int64_t
from libc.string cimport memmove

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.box cimport Box, occupy
from sokoban._engine.board.grid cimport BACKWARD, Grid
from sokoban._engine.board.placement cimport place_root
from sokoban._engine.heuristics.matching cimport match_all
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport NodeId, discard_nodes, has_room, make_room
from sokoban._engine.storage.memory cimport Vector, discard, reserve
from sokoban._engine.successors.flood cimport flood
from sokoban._search.vicinity.beam cimport Beam
from sokoban._search.vicinity.expansion cimport admit, expand, reserve_node
from sokoban._search.vicinity.incumbent cimport Leg, leg_at, length_of, player_before, turn_round
from sokoban._search.vicinity.layer cimport Offer, boxes_at, discard_layer, empty_layer, take_offer
from sokoban._search.vicinity.window cimport open_window, slide


cdef inline void start_pass(Beam* beam) noexcept nogil:
    cdef const Grid* grid = &beam.terrain.grid
    cdef int way = beam.course.way
    cdef Cell player = grid.player
    if way == BACKWARD:
        player = player_before(grid, way, leg_at(&beam.course.legs, 0))
    beam.lead.node = beam.lead.time = beam.lead.saving = 0
    empty_layer(&beam.older, 0)
    empty_layer(&beam.newer, 0)
    cdef Box* boxes = reserve_node(beam)
    if not boxes:
        return
    place_root(&beam.terrain, way, player, boxes)
    match_all(&beam.matchings[way], boxes)
    open_window(&beam.window, grid, boxes)
    slide(&beam.window, grid, &beam.course, 0)
    occupy(grid, boxes, grid.box_count, &beam.occupied)
    flood(grid, &beam.occupied, player, &beam.region)
    beam.is_running, beam.was_crowded = True, False
    expand(beam, boxes, player, 0)


cdef inline void advance(Beam* beam, int64_t work) noexcept nogil:
    """Search until the pass is over or the work is spent."""
    cdef int64_t end = beam.work + work
    while beam.is_running and beam.work < end and not beam.memory.exhausted:
        beam.work += beam.work_a_node
        if not has_room(&beam.seen, 1):
            beam.work += make_room(&beam.seen, &beam.memory) // 16
        elif beam.older.waiting and beam.newer.boxes.count < beam.width:
            beam.older.turn += admit(beam, take_offer(&beam.older), False)
        else:
            beam.was_crowded |= beam.older.waiting != 0
            beam.is_running = beam.newer.waiting or beam.lead.time < length_of(&beam.course)
            start_layer(beam)


cdef inline void start_layer(Beam* beam) noexcept nogil:
    """Begin a layer with the lead's next move, whatever its rank."""
    cdef const Grid* grid = &beam.terrain.grid
    cdef const Leg* leg = leg_at(&beam.course.legs, beam.lead.time)
    cdef Offer offer
    beam.older, beam.newer = beam.newer, beam.older
    empty_layer(&beam.newer, beam.trail.count)
    slide(&beam.window, grid, &beam.course, beam.lead.time)
    if beam.lead.time == length_of(&beam.course):
        return
    offer.spent, offer.parent = leg.spent - beam.lead.saving, beam.lead.node - beam.older.first
    offer.moved, offer.direction = 0, leg.direction
    offer.needs_rematch = beam.terrain.distances[beam.course.way].table != NULL
    while boxes_at(&beam.older, offer.parent, grid.box_count)[offer.moved].cell != leg.cell:
        offer.moved += 1
    admit(beam, offer, True)


cdef inline void end_pass(Beam* beam) noexcept nogil:
    """Make the lead's solution the course, and turn it forward."""
    beam.is_running = False
    discard_nodes(&beam.seen, &beam.memory)
    discard_layer(&beam.older, &beam.memory)
    discard_layer(&beam.newer, &beam.memory)
    if beam.trail.count:
        splice(beam)
    discard(&beam.memory, &beam.trail)
    if beam.course.way == BACKWARD:
        turn_round(&beam.course, &beam.terrain.grid)


cdef inline void splice(Beam* beam) noexcept nogil:
    """Put the lead's trail in place of the course's first `lead.time` legs."""
    cdef Vector* legs = &beam.course.legs
    cdef size_t head = 0, tail = legs.count - beam.lead.time, i
    cdef NodeId node = beam.lead.node
    while node:
        node = leg_at(&beam.trail, node).parent
        head += 1
    if not reserve(&beam.memory, legs, head - min(head, beam.lead.time), sizeof(Leg)):
        return
    invariant(beam.lead.saving >= 0)
    memmove(leg_at(legs, head), leg_at(legs, beam.lead.time), tail * sizeof(Leg))
    legs.count = head + tail
    for i in range(head, legs.count):
        leg_at(legs, i).spent -= beam.lead.saving
    node = beam.lead.node
    while node:
        head -= 1
        leg_at(legs, head)[0] = leg_at(&beam.trail, node)[0]
        node = leg_at(legs, head).parent
