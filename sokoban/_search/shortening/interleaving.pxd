# Shortens a solution by playing its lines in another order: a beam search, a line to a layer.
#
# Two lines keep their order if the box of one starts or ends in the other's path. Every such order
# has room for its pushes, but may shut the player in. So one node of each layer has done exactly
# the given order's first lines, and the result is never longer than that order.

from libc.stdint cimport uint64_t, uint8_t

from sokoban._engine.board.bitboard cimport Bits, Cell, Word, copy, has, lowest_bit, word_count
from sokoban._engine.board.grid cimport Grid, Point, point_at, steps_apart
from sokoban._engine.board.placement cimport move_box
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.memory cimport Memory, allocate, release
from sokoban._engine.work cimport Work
from sokoban._search.shortening.box_lines cimport (
    BLOCKED, Line, Solution, behind, join_lines, play, set_out, start_walk, walk_on
)

cdef enum:
    WINDOW = 63  # A line overtakes fewer than this many others.
    NODE_WORK = 75  # Besides its flood.
    MOST_LOOKAHEAD = 8  # How many of the lines that could be next bear on a node's rank.


cdef struct Task:
    # A line in its place on the board.
    Line line
    Cell start
    Cell end
    Cell stand  # The player's cell before it,
    Cell finish  # and after it.
    Point stand_point
    Point start_point
    Point finish_point
    Point end_point
    uint64_t needs  # Bit `WINDOW - n`: the task `n` places earlier must be done first.


cdef struct Order:
    # Some of the tasks, done in some order.
    int first  # The first that is not done.
    int last  # The one that was done last.
    uint64_t done  # From `first` on.
    int steps  # Of all its walks.
    int rank
    int parent  # Its place in the layer before.


cdef struct Beam:
    Solution* solution
    Task* tasks
    int width
    Order* layer  # The newest. The node in the given order leads, and the rest follow by rank.
    int count


cdef inline void interleave(
    Solution* solution, int width, Work budget, Memory* memory, Bits* scratch
) noexcept nogil:
    """Reorder the lines and measure their walks, unless memory runs out.

    The beam narrows where it would go over its `budget`.
    """
    cdef size_t count = solution.count, words = word_count(scratch, solution.grid.words)
    cdef Task* tasks = <Task*>allocate(memory, count * sizeof(Task))
    cdef Order* orders = <Order*>allocate(memory, (count + 1) * (width + 1) * sizeof(Order))
    cdef Word* boards = <Word*>allocate(memory, 2 * (width + 1) * words * sizeof(Word))
    cdef Beam beam = Beam(solution, tasks, width, orders, 1)
    if not memory.exhausted:
        list_tasks(&beam, scratch)
        search_orders(&beam, budget, boards, scratch)
        read_best_order(&beam)
    release(memory, boards)
    release(memory, orders)
    release(memory, tasks)


cdef inline void list_tasks(Beam* beam, Bits* occupied) noexcept nogil:
    cdef Solution* solution = beam.solution
    cdef const Grid* grid = solution.grid
    cdef Task* task
    cdef int i, gap
    set_out(solution, occupied)
    for i in range(solution.count):
        task = &beam.tasks[i]
        task.line = solution.lines[i]
        task.start = solution.cells[task.line.box]
        task.stand = behind(grid, &task.line, task.start)
        task.finish = play(solution, &task.line, occupied)
        task.end = solution.cells[task.line.box]
        task.stand_point, task.start_point = point_at(grid, task.stand), point_at(grid, task.start)
        task.finish_point, task.end_point = point_at(grid, task.finish), point_at(grid, task.end)
        for gap in range(1, min(i + 1, <int>WINDOW)):
            task.needs |= (
                <uint64_t>(is_barred_by(task, task - gap) | is_barred_by(task - gap, task))
                << (WINDOW - gap)
            )


cdef inline bint is_barred_by(const Task* task, const Task* other) noexcept nogil:
    return is_in_path(task, other.start_point) | is_in_path(task, other.end_point)


cdef inline bint is_in_path(const Task* task, Point point) noexcept nogil:
    cdef int by_point = steps_apart(task.stand_point, point) + steps_apart(point, task.end_point)
    return by_point == task.line.length + 1


cdef inline void search_orders(
    Beam* beam, Work budget, Word* boards, Bits* scratch
) noexcept nogil:
    """`boards` has room for the occupied cells of two layers' nodes."""
    cdef size_t words = word_count(scratch, beam.solution.grid.words), size = beam.width + 1
    cdef Word* older = boards
    cdef Word* newer = boards + size * words
    cdef Cell player = beam.solution.grid.player
    cdef const Order* order
    cdef Bits* occupied
    cdef int depth, place, count
    cdef Work allowed = beam.solution.work + budget // 4
    cdef bint can_spend
    set_out(beam.solution, <Bits*>older)
    for depth in range(beam.solution.count):
        count, beam.count = beam.count, 1
        beam.layer += size
        beam.layer[0].rank = BLOCKED
        allowed += budget * 3 // 4 // beam.solution.count
        for place in range(count):
            can_spend = beam.solution.work <= allowed
            if place and not can_spend:
                break
            order, occupied = beam.layer - size + place, <Bits*>(newer + place * words)
            copy(occupied, <Bits*>(older + order.parent * words), words)
            if depth:
                move_box(occupied, beam.tasks[order.last].start, beam.tasks[order.last].end)
                player = beam.tasks[order.last].finish
            extend_order(beam, order, place, WINDOW if can_spend else 1, player, occupied)
        invariant(beam.layer[0].rank != BLOCKED)
        older, newer = newer, older


cdef inline void extend_order(
    Beam* beam, const Order* order, int place, int window, Cell player, Bits* occupied
) noexcept nogil:
    """Offer each task in the window that can be next, nearest first."""
    cdef const Task* tasks = beam.tasks + order.first
    cdef uint8_t[WINDOW] ready
    cdef Bits layer, unseen
    cdef uint64_t waiting, met
    cdef int i, count = 0, steps = order.steps
    for i in range(min(window, beam.solution.count - order.first)):
        ready[count] = i
        count += not (order.done >> i & 1 | tasks[i].needs >> (WINDOW - i) & ~order.done)
    waiting = (<uint64_t>1 << count) - 1
    beam.solution.work += NODE_WORK
    start_walk(beam.solution, occupied, player, &layer, &unseen)
    while True:
        met = 0
        for i in range(count):
            met |= <uint64_t>has(&layer, tasks[ready[i]].stand) << i
        waiting &= ~met
        while met:
            offer(beam, order, place, ready[lowest_bit(met)], steps, ready, count)
            met &= met - 1
        steps += 1
        beam.solution.work += count
        if beam.count > beam.width and 2 * steps >= beam.layer[beam.width].rank:
            waiting &= not order.done  # Only the given order's next line can still be of use.
        if not waiting or not walk_on(beam.solution, &layer, &unseen):
            return


cdef inline void offer(
    Beam* beam, const Order* parent, int place, int task, int steps, const uint8_t* ready, int count
) noexcept nogil:
    """Rank a node by its steps, and by half the way to the farthest task that it leaves ready."""
    cdef const Task* tasks = beam.tasks + parent.first
    cdef uint64_t done = parent.done | <uint64_t>1 << task
    cdef int i, farthest = 0, leading = lowest_bit(~done)
    cdef Order order = Order(
        parent.first + leading, parent.first + task, done >> leading, steps, 2 * steps, place
    )
    if not order.done and order.last == order.first - 1:
        if order.rank < beam.layer[0].rank:
            beam.layer[0] = order
        return
    for i in range(min(count, <int>MOST_LOOKAHEAD)):
        farthest = max(
            farthest,
            steps_apart(tasks[task].finish_point, tasks[ready[i]].stand_point) * (ready[i] != task),
        )
    order.rank += farthest
    if beam.count <= beam.width or order.rank < beam.layer[beam.width].rank:
        insert_order(beam, &order)


cdef inline void insert_order(Beam* beam, const Order* order) noexcept nogil:
    """It takes the place of a worse order of the same tasks, or else of the worst."""
    cdef Order* layer = beam.layer
    cdef int i = 1
    while i < beam.count and (
        layer[i].done ^ order.done | layer[i].last ^ order.last | layer[i].first ^ order.first
    ):
        i += 1
    if i == beam.count:
        beam.count = min(beam.count + 1, beam.width + 1)
        i = beam.count - 1
    elif order.rank >= layer[i].rank:
        return
    while i > 1 and order.rank < layer[i - 1].rank:
        layer[i] = layer[i - 1]
        i -= 1
    layer[i] = order[0]


cdef inline void read_best_order(Beam* beam) noexcept nogil:
    cdef Line* lines = beam.solution.lines
    cdef const Order* layer = beam.layer
    cdef const Order* order = layer + (beam.count > 1 and layer[1].steps < layer[0].steps)
    cdef int depth
    for depth in range(beam.solution.count - 1, -1, -1):
        layer -= beam.width + 1
        lines[depth] = beam.tasks[order.last].line
        lines[depth].walk = order.steps - layer[order.parent].steps
        order = layer + order.parent
    join_lines(beam.solution)
