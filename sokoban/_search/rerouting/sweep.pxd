# One sweep through a solution, which takes a box out and puts it back by its cheapest route.
#
# A run is a stretch of pushes of one box. Boxes are alike, so a stray that stands where a run ends
# may take that box's part: the run is left out, and that box is the stray from then on.

from libc.stdint cimport uint32_t, uint8_t

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.grid cimport BACKWARD, Grid, opposite, step
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.memory cimport Memory, Vector, reserve
from sokoban._engine.successors.move_sets cimport Move, entered_cell, move_cell, move_direction
from sokoban._search.rerouting.route cimport (
    NO_WAY, Event, Label, Place, Route, add_event, best_label, event_at, measure_from, offer,
    open_places, push_stray, side_toward_player, walk_to,
)

cdef enum:
    PUSH_COST = 64  # Before its toll.
    PAUSE_INTERVAL = 4  # Along a straight line of another box, the stray may move only so often.


cdef struct Kept:
    # A push of one of the other boxes.
    Move push
    bint follows_stray


cdef struct Exchange:
    Label label
    Cell player


cdef struct Sweep:
    Memory memory
    Problem problem
    Route route
    Vector solution  # Of moves.
    Vector kept
    int run_cost  # It stands for the walk to each run.
    bint is_running
    Cell target  # Of the stray.
    Cell player  # After the others' last push.

    # The run at hand.
    Cell run_origin
    uint32_t run_end
    Exchange exchanges[4]
    int exchange_count


cdef inline Kept* kept_at(const Sweep* sweep, size_t time) noexcept nogil:
    return <Kept*>sweep.kept.items + time


cdef inline void start_sweep(Sweep* sweep, int stray, const uint8_t* tolls) noexcept nogil:
    """The `tolls` are by cell, and add to the cost of each push from there."""
    cdef const Grid* grid = &sweep.problem.grid
    cdef const Cell* origins = grid.goals[BACKWARD]
    cdef Route* route = &sweep.route
    cdef int i
    for i in range(grid.box_count - 1):
        route.others[i].cell = origins[i + (i >= stray)]
    for i in range(grid.cell_count):
        route.places[i].waiting.cost, route.places[i].weight = NO_WAY, PUSH_COST + tolls[i]
    route.events.count = route.time = sweep.run_end = sweep.exchange_count = 0
    route.places[origins[stray]].waiting = Label(0, add_event(route, Event(0, 0, 0, 0)))
    sweep.player = grid.player
    sweep.is_running = take_out(sweep, origins[stray])


cdef inline bint take_out(Sweep* sweep, Cell stray) noexcept nogil:
    """Keep the pushes of the other boxes, which stay legal. Return False if memory runs out."""
    cdef bint follows_stray = False
    cdef Move push
    sweep.kept.count = 0
    if not reserve(&sweep.memory, &sweep.kept, sweep.solution.count, sizeof(Kept)):
        return False
    for push in (<Move*>sweep.solution.items)[:sweep.solution.count]:
        if move_cell(push) == stray:
            stray, follows_stray = entered_cell(&sweep.problem.grid, push), True
        else:
            kept_at(sweep, sweep.kept.count)[0] = Kept(push, follows_stray)
            sweep.kept.count += 1
            follows_stray = False
    sweep.target = stray
    return True


cdef inline void advance(Sweep* sweep) noexcept nogil:
    """Play the next push of the others, or end the sweep."""
    cdef const Grid* grid = &sweep.problem.grid
    cdef Route* route = &sweep.route
    if route.time == sweep.kept.count:
        move_stray(sweep)
        put_back(sweep, best_label(route, sweep.target))
        sweep.is_running = False
        return
    cdef const Kept* kept = kept_at(sweep, route.time)
    cdef Cell cell = move_cell(kept.push), entered = entered_cell(grid, kept.push)
    cdef Cell behind = step(grid, cell, opposite(move_direction(kept.push)))
    cdef bint starts_run = route.time == sweep.run_end
    cdef bint pauses = kept.follows_stray or route.time % PAUSE_INTERVAL == 0
    if starts_run or pauses or behind != sweep.player:
        move_stray(sweep)
        if starts_run:
            start_run(sweep)
        walk_to(route, behind)
    cdef int box = 0
    while route.others[box].cell != cell:
        box += 1
    route.others[box].cell, sweep.player = entered, cell
    route.places[entered].waiting.cost = NO_WAY
    route.time += 1
    route.work += 20 + box


cdef inline void move_stray(Sweep* sweep) noexcept nogil:
    open_places(&sweep.route, sweep.player, sweep.run_cost)
    if sweep.route.time == sweep.run_end:
        end_run(sweep)
    push_stray(&sweep.route)


cdef inline void start_run(Sweep* sweep) noexcept nogil:
    """Note each way in which the stray can stand where this run will end."""
    cdef const Grid* grid = &sweep.problem.grid
    cdef Route* route = &sweep.route
    cdef Cell end = move_cell(kept_at(sweep, route.time).push)
    cdef int side, saving = sweep.run_cost
    sweep.run_origin, sweep.exchange_count = end, 0
    while sweep.run_end < sweep.kept.count and move_cell(kept_at(sweep, sweep.run_end).push) == end:
        saving += route.places[end].weight
        end = entered_cell(grid, kept_at(sweep, sweep.run_end).push)
        sweep.run_end += 1
    cdef const Place* place = &route.places[end]
    if not place.is_open:
        add_exchange(sweep, place.waiting, saving, sweep.player)
    for side in range(4 * place.is_open):
        add_exchange(sweep, place.moving[side], saving, step(grid, end, side))


cdef inline void add_exchange(Sweep* sweep, Label label, int saving, Cell player) noexcept nogil:
    cdef Exchange* exchange = sweep.exchanges + sweep.exchange_count
    cdef uint32_t time = sweep.route.time
    if label.cost < NO_WAY:
        label.event = add_event(&sweep.route, Event(label.event, time, sweep.run_end - time, 0))
        label.cost -= saving
        exchange.label, exchange.player = label, player
        sweep.exchange_count += 1


cdef inline void end_run(Sweep* sweep) noexcept nogil:
    """Go on from each exchange whose player is in the region where the run would have left it."""
    cdef Route* route = &sweep.route
    cdef Place* origin = &route.places[sweep.run_origin]
    cdef const Exchange* exchange
    cdef int i
    for i in range(sweep.exchange_count):
        exchange = &sweep.exchanges[i]
        if not route.places[exchange.player].is_open:
            continue
        if origin.is_open:
            measure_from(route, exchange.player)
            offer(
                route, sweep.run_origin, side_toward_player(route, sweep.run_origin), exchange.label
            )
        elif exchange.label.cost < origin.waiting.cost:
            origin.waiting = exchange.label


cdef inline void put_back(Sweep* sweep, Label label) noexcept nogil:
    """Make the solution of the kept pushes and a label's events, from the last to the first."""
    cdef const Event* event = event_at(&sweep.route, label.event)
    cdef size_t time = sweep.kept.count, count = time
    if sweep.memory.exhausted:
        return
    invariant(label.cost < NO_WAY)  # The old route is still open.
    while event != event_at(&sweep.route, 0):
        count += 1 if not event.left_out else -<size_t>event.left_out
        event = event_at(&sweep.route, event.previous)
    cdef size_t extra = count - min(count, sweep.solution.count)
    if not reserve(&sweep.memory, &sweep.solution, extra, sizeof(Move)):
        return
    cdef Move* pushes = <Move*>sweep.solution.items
    sweep.solution.count, event = count, event_at(&sweep.route, label.event)
    while count:
        if time > event.time + event.left_out:
            time, count = time - 1, count - 1
            pushes[count] = kept_at(sweep, time).push
            continue
        if not event.left_out:
            count -= 1
            pushes[count] = event.push
        time, event = event.time, event_at(&sweep.route, event.previous)
