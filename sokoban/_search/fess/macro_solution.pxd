# A solution as a list of macro moves, and how it is shortened.
#
# A search that is rewarded for novelty makes many moves that prove idle. So wherever a box moves
# twice, it tries to go the whole way at once, at the time of either move.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memmove

from sokoban._engine.board.bitboard cimport Cell, lowest_bit
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, step
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.memory cimport Vector, reserve
from sokoban._engine.successors.islands cimport place_boxes
from sokoban._engine.successors.macro_moves cimport Stop, trace_box
from sokoban._search.fess.context cimport Workshop, take_root
from sokoban._search.fess.position cimport Position, copy_boxes, lay_out
from sokoban._search.fess.tree cimport MacroMove, Node, boxes_of, node_at

cdef enum:
    ILLEGAL = 1 << 30
    MAX_WINDOW = 128  # Legs from one move of a box to its next, and one more.
    PASSES = 3


cdef struct Leg:
    Cell start
    Cell end
    uint8_t side  # Of the box, where the player can walk afterwards.


cdef struct Itinerary:
    Vector legs
    size_t next  # The leg to shorten next,
    Position position  # and the position before it.
    int passes


cdef inline Leg* legs_of(const Itinerary* itinerary) noexcept nogil:
    return <Leg*>itinerary.legs.items


cdef inline void list_legs(Itinerary* itinerary, Workshop* shop) noexcept nogil:
    """Join the two halves of the meeting."""
    cdef size_t i, count
    add_half(itinerary, shop, FORWARD)
    cdef Leg* legs = legs_of(itinerary)
    count = itinerary.legs.count
    for i in range(count // 2):
        legs[i], legs[count - 1 - i] = legs[count - 1 - i], legs[i]
    add_half(itinerary, shop, BACKWARD)


cdef inline void add_half(Itinerary* itinerary, Workshop* shop, int way) noexcept nogil:
    """Add the legs from the meeting back to the root of one way."""
    cdef const Node* node = node_at(&shop.tree, shop.meeting.ends[way])
    if way == shop.meeting.bridge_way:
        add_leg(itinerary, shop, shop.meeting.ends[way], shop.meeting.bridge)
    while node.parent:
        add_leg(itinerary, shop, node.parent, node.move)
        node = node_at(&shop.tree, node.parent)


cdef inline void add_leg(
    Itinerary* itinerary, Workshop* shop, NodeId parent, MacroMove move
) noexcept nogil:
    cdef const Box* box = &boxes_of(&shop.tree, node_at(&shop.tree, parent))[move.box]
    if not reserve(shop.memory, &itinerary.legs, 1, sizeof(Leg)):
        return
    cdef Leg* leg = &legs_of(itinerary)[itinerary.legs.count]
    itinerary.legs.count += 1
    if node_at(&shop.tree, parent).way == FORWARD:
        leg.start, leg.end, leg.side = box.cell, move.cell, move.side
    else:
        leg.start, leg.end, leg.side = move.cell, box.cell, lowest_bit(box.sides)


cdef inline const Stop* play_leg(Workshop* shop, Position* position, Leg leg) noexcept nogil:
    """Return the last stop of the leg's shortest route, or NULL if it has none."""
    cdef const Stop* stop
    cdef int box = 0, i
    while position.boxes[box].cell != leg.start:
        box += 1
    lay_out(position, &shop.terrain.grid)
    place_boxes(&shop.routes.islands, position.boxes, position.count)
    trace_box(&shop.routes, &shop.terrain, FORWARD, position.boxes, box)
    shop.work += 300 + 40 * position.count + 15 * shop.routes.count
    for i in range(shop.routes.count):
        stop = &shop.routes.stops[i]
        if stop.cell == leg.end and stop.sides >> leg.side & 1:
            position.boxes[box].cell = leg.end
            position.player = step(&shop.terrain.grid, leg.end, leg.side)
            return stop
    return NULL


cdef inline int count_pushes(
    Workshop* shop, const Position* start, const Leg* legs, int count
) noexcept nogil:
    cdef const Stop* stop
    cdef int i, pushes = 0
    copy_boxes(&shop.position, start)
    for i in range(count):
        stop = play_leg(shop, &shop.position, legs[i])
        if not stop:
            return ILLEGAL
        pushes += stop.pushes
    return pushes


cdef inline bint shorten(Itinerary* itinerary, Workshop* shop) noexcept nogil:
    """Take one step. Return False once there is no more to do."""
    if itinerary.next == itinerary.legs.count:
        itinerary.next = 0
        itinerary.passes += 1
        return itinerary.passes < PASSES
    if itinerary.next == 0:
        take_root(shop, FORWARD, shop.terrain.grid.player)
        copy_boxes(&itinerary.position, &shop.position)
    if not merge_next(itinerary, shop):
        play_leg(shop, &itinerary.position, legs_of(itinerary)[itinerary.next])
        itinerary.next += 1
    return True


cdef inline bint merge_next(Itinerary* itinerary, Workshop* shop) noexcept nogil:
    """Return whether the next leg could be made one with the same box's following leg."""
    cdef Leg* legs = legs_of(itinerary) + itinerary.next
    cdef Leg[MAX_WINDOW] merged
    cdef int left = itinerary.legs.count - itinerary.next, later = 1, count, pushes, is_early
    while later < min(left, MAX_WINDOW - 1) and legs[later].start != legs[0].end:
        later += 1
    if later == min(left, MAX_WINDOW - 1):
        return False
    # One leg more makes sure that the player ends in the same region.
    cdef int window = min(left, later + 2)
    for is_early in range(2):
        count = merge_legs(legs, window, later, is_early, merged)
        pushes = count_pushes(shop, &itinerary.position, merged, count)
        if pushes != ILLEGAL and pushes <= count_pushes(shop, &itinerary.position, legs, window):
            memcpy(legs, merged, count * sizeof(Leg))
            memmove(legs + count, legs + window, (left - window) * sizeof(Leg))
            itinerary.legs.count -= window - count
            return True
    return False


cdef inline int merge_legs(
    const Leg* legs, int window, int later, bint is_early, Leg* merged
) noexcept nogil:
    """Copy a window with legs 0 and `later` made one, and return how many legs that leaves."""
    cdef int i, count = 0
    for i in range(window):
        if i != 0 and i != later:
            merged[count] = legs[i]
            count += 1
        elif is_early == (i == 0) and legs[0].start != legs[later].end:
            merged[count] = legs[later]
            merged[count].start = legs[0].start
            count += 1
    return count
