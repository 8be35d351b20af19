# The cheapest route of one box, the stray, among the pushes of the others, which keep their order.
#
# It is a shortest path in space and time, found one push of the others at a time. Before each, the
# stray may be pushed anywhere. Then the places where it would bar that push are dropped.
#
# Memory: the islands, 72 bytes a cell, and 16 bytes for each push of the stray that is tried.

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t

from sokoban._engine.board.bitboard cimport Cell, lowest_bit
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport FORWARD, Grid, opposite, opposites, step
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot, spot_at, spot_cell, spot_side
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.memory cimport Memory, Vector, allocate, reserve
from sokoban._engine.successors.islands cimport Cut, Islands, cut_at, place_boxes, start_islands
from sokoban._engine.successors.move_sets cimport Move, move_of
from sokoban._engine.successors.walks cimport UNREACHED, measure_steps
from sokoban._engine.work cimport Work

cdef enum:
    NO_WAY = 1 << 30


cdef struct Event:
    # A push of the stray, or else a run of the others that is left out.
    NodeId previous
    uint32_t time  # How many pushes of the others come before it.
    uint32_t left_out
    Move push


cdef struct Label:
    int32_t cost
    NodeId event  # The last on the way there.


cdef struct Place:
    # The stray on one cell.
    Label waiting  # With the player where the others' last push ended.
    Label moving[4]  # With the player at a side: the first of those that are joined.
    Cut cut
    uint8_t is_open  # The player can get here, and `moving` and `cut` are up to date.
    uint8_t waiting_side
    uint8_t queued  # By side.
    uint16_t weight  # What a push from here costs.


cdef struct Route:
    Memory* memory
    const Problem* problem
    Box* others
    Islands islands
    Place* places  # By cell.
    uint16_t* steps  # By cell: of the player's walk there, as if there were no stray.
    Spot* queue
    int queue_end
    Vector events
    uint32_t time
    Work work


cdef inline bint start_route(Route* route, const Problem* problem, Memory* memory) noexcept nogil:
    cdef int cells = problem.grid.cell_count
    route.memory, route.problem = memory, problem
    route.others = <Box*>allocate(memory, problem.grid.box_count * sizeof(Box))
    route.places = <Place*>allocate(memory, cells * sizeof(Place))
    route.steps = <uint16_t*>allocate(memory, (2 * cells + 1) * sizeof(uint16_t))
    route.queue = <Spot*>allocate(memory, (4 * cells + 1) * sizeof(Spot))
    return start_islands(&route.islands, &problem.grid, memory)


cdef inline Event* event_at(const Route* route, NodeId event) noexcept nogil:
    return <Event*>route.events.items + event


cdef inline NodeId add_event(Route* route, Event event) noexcept nogil:
    if not reserve(route.memory, &route.events, 1, sizeof(Event)):
        return 0
    event_at(route, route.events.count)[0] = event
    route.events.count += 1
    return route.events.count - 1


cdef inline void measure_from(Route* route, Cell player) noexcept nogil:
    cdef const Grid* grid = &route.problem.grid
    measure_steps(grid, route.others, grid.box_count - 1, player, route.steps)


cdef inline int side_toward_player(const Route* route, Cell cell) noexcept nogil:
    """Return the first of the stray's sides that `steps` begin on. No shortest walk crosses it."""
    cdef const Cut* cut = &route.places[cell].cut
    cdef int side = lowest_bit(cut.free_sides)
    while cut.regions > 1 and not (
        cut.free_sides >> side & 1
        and route.steps[step(&route.problem.grid, cell, side)] < route.steps[cell]
    ):
        side += 1
    return lowest_bit(cut.joined[side])


cdef inline void open_places(Route* route, Cell player, int run_cost) noexcept nogil:
    """Let the stray set out from wherever it waits within the player's reach."""
    cdef const Grid* grid = &route.problem.grid
    cdef Place* place
    cdef int cell, side
    place_boxes(&route.islands, route.others, grid.box_count - 1)
    measure_from(route, player)
    route.queue_end = 0
    route.work += 300 + 20 * grid.box_count + 2 * grid.cell_count
    for cell in range(grid.cell_count):
        place = &route.places[cell]
        place.is_open = route.steps[cell] != UNREACHED and not route.islands.pieces[cell]
        if not place.is_open:
            continue
        route.work += 24
        place.cut = cut_at(&route.islands, cell)
        for side in range(4):
            place.moving[side].cost = NO_WAY
        if place.waiting.cost < NO_WAY:
            side = place.waiting_side = side_toward_player(route, cell)
            offer(route, cell, side, Label(place.waiting.cost + run_cost, place.waiting.event))


cdef inline Label* moving_label(const Route* route, Cell cell, int side) noexcept nogil:
    return &route.places[cell].moving[lowest_bit(route.places[cell].cut.joined[side])]


cdef inline void offer(Route* route, Cell cell, int side, Label label) noexcept nogil:
    cdef Place* place = &route.places[cell]
    side = lowest_bit(place.cut.joined[side])
    if label.cost >= place.moving[side].cost:
        return
    place.moving[side] = label
    if not place.queued >> side & 1:
        place.queued |= 1 << side
        route.queue[route.queue_end] = spot_at(cell, side)
        route.queue_end = next_in_queue(route, route.queue_end)


cdef inline int next_in_queue(const Route* route, int index) noexcept nogil:
    return 0 if index == 4 * route.problem.grid.cell_count else index + 1


cdef inline void push_stray(Route* route) noexcept nogil:
    """Lower the labels by every push that the stray can make now (Bellman, Ford and Moore)."""
    cdef const Grid* grid = &route.problem.grid
    cdef const uint8_t* live = route.problem.distances[FORWARD].directions
    cdef Place* place
    cdef Label label
    cdef unsigned directions
    cdef int head = 0, cell, side, direction, entered
    while head != route.queue_end:
        cell, side = spot_cell(route.queue[head]), spot_side(route.queue[head])
        head = next_in_queue(route, head)
        place = &route.places[cell]
        place.queued ^= 1 << side
        directions = live[cell] & opposites(place.cut.joined[side]) & place.cut.free_sides
        route.work += 18
        while directions:
            direction = lowest_bit(directions)
            directions &= directions - 1
            entered, label = step(grid, cell, direction), place.moving[side]
            label.cost += place.weight
            if label.cost < moving_label(route, entered, opposite(direction)).cost:
                label.event = add_event(
                    route, Event(label.event, route.time, 0, move_of(cell, direction))
                )
                offer(route, entered, opposite(direction), label)


cdef inline Label best_label(const Route* route, Cell cell) noexcept nogil:
    cdef const Place* place = &route.places[cell]
    cdef Label best = place.waiting
    cdef int side
    for side in range(4 * place.is_open):
        if place.moving[side].cost < best.cost:
            best = place.moving[side]
    return best


cdef inline void walk_to(Route* route, Cell player) noexcept nogil:
    """Leave the stray waiting wherever it lets the player walk to this cell."""
    cdef Place* place
    cdef int cell, side
    measure_from(route, player)
    route.places[player].is_open, route.places[player].waiting.cost = False, NO_WAY
    for cell in range(route.problem.grid.cell_count):
        place = &route.places[cell]
        if place.is_open:
            side = side_toward_player(route, cell)
            if side != place.waiting_side or place.moving[side].cost < place.waiting.cost:
                place.waiting = place.moving[side]
