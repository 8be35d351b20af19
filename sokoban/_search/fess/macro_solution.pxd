# A solution as a list of macro moves, and how it is shortened.
#
# A search that is rewarded for novelty makes many moves that prove idle. So wherever a box moves
# twice, it tries to go the whole way at once, at the time of either move.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memmove

from sokoban._engine.board.bitboard cimport Cell, lowest_bit
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, step
from sokoban._engine.storage.memory cimport Vector, append
from sokoban._engine.successors.islands cimport lift_box, lower_box, place_boxes
from sokoban._engine.successors.macro_moves cimport (
    Routes, Stop, add_pushes, add_source, follow_stop, forget_routes
)
from sokoban._search.fess.context cimport Context, Meeting, take_root
from sokoban._search.fess.position cimport Position, copy_boxes, lay_out
from sokoban._search.fess.tree cimport MacroMove, Node, boxes_of

cdef enum:
    ILLEGAL = 1 << 30
    MAX_WINDOW = 128  # Macro moves from one move of a box to its next, and one more.
    WINDOW_CELLS = 1 << 20  # That times the floor, so that no step is long on a huge board.


cdef struct Macro:
    Cell start
    Cell end
    uint8_t side  # Of the box, where the player can walk afterwards.


cdef struct MacroSolution:
    Vector macros
    size_t next  # The macro move to shorten next,
    Position position  # and the position before it.
    int passes
    Vector pushes


cdef inline Macro* macros_of(const MacroSolution* solution) noexcept nogil:
    return <Macro*>solution.macros.items


cdef inline void list_macros(
    MacroSolution* solution, Context* context, const Meeting* meeting
) noexcept nogil:
    """Join the two halves of the meeting."""
    cdef size_t i, count
    add_half(solution, context, meeting, FORWARD)
    cdef Macro* macros = macros_of(solution)
    count = solution.macros.count
    for i in range(count // 2):
        macros[i], macros[count - 1 - i] = macros[count - 1 - i], macros[i]
    add_half(solution, context, meeting, BACKWARD)


cdef inline void list_opening(
    MacroSolution* solution, Context* context, const Node* node
) noexcept nogil:
    """List the pushes from the start to a node, unshortened."""
    cdef Meeting meeting = Meeting([node, NULL], MacroMove(0, 0, 0), -1)
    solution.passes = context.tuning.merging_passes
    list_macros(solution, context, &meeting)
    while not context.memory.exhausted and go_through(solution, context):
        pass
    solution.macros.count = solution.passes = 0


cdef inline void add_half(
    MacroSolution* solution, Context* context, const Meeting* meeting, int search_dir
) noexcept nogil:
    """Add the macro moves from the meeting back to the root of one search direction."""
    cdef const Node* node = meeting.ends[search_dir]
    if search_dir == meeting.bridge_search_dir:
        add_macro(solution, context, node, meeting.bridge)
    while node and node.parent:
        add_macro(solution, context, node.parent, node.move)
        node = node.parent


cdef inline void add_macro(
    MacroSolution* solution, Context* context, const Node* parent, MacroMove move
) noexcept nogil:
    cdef const Box* box = &boxes_of(parent)[move.box]
    cdef Macro macro = Macro(box.cell, move.cell, move.side)
    if parent.search_dir == BACKWARD:
        macro = Macro(move.cell, box.cell, lowest_bit(box.sides))
    append(context.memory, &solution.macros, &macro, sizeof(Macro))


cdef inline const Stop* play_macro(
    Context* context, Position* position, Macro macro
) noexcept nogil:
    """Return the last stop of the macro move's shortest route, or NULL if it has none."""
    cdef Routes* routes = &context.routes
    cdef const Stop* stop = routes.stops
    cdef int box = 0
    while position.boxes[box].cell != macro.start:
        box += 1
    lay_out(position, &context.problem.grid)
    place_boxes(&routes.islands, position.boxes, position.count)
    forget_routes(routes)
    lift_box(&routes.islands, box)
    add_source(routes, macro.start, position.boxes[box].sides)
    while stop < routes.stops + routes.count and not (
        stop.cell == macro.end and stop.sides >> macro.side & 1
    ):
        follow_stop(routes, &context.problem, FORWARD, stop - routes.stops)
        stop += 1
    lower_box(&routes.islands, box)
    context.work += 300 + 40 * (position.count + context.problem.grid.words) + 15 * routes.count
    if stop == routes.stops + routes.count:
        return NULL
    position.boxes[box].cell = macro.end
    position.player = step(&context.problem.grid, macro.end, macro.side)
    return stop


cdef inline int count_pushes(
    Context* context, const Position* start, const Macro* macros, int count
) noexcept nogil:
    cdef const Stop* stop
    cdef int i, pushes = 0
    copy_boxes(&context.position, start)
    for i in range(count):
        stop = play_macro(context, &context.position, macros[i])
        if not stop:
            return ILLEGAL
        pushes += stop.pushes
    return pushes


cdef inline bint go_through(MacroSolution* solution, Context* context) noexcept nogil:
    """Take one step of a pass, and return whether any is left. The last one lists the pushes."""
    cdef bint is_last = solution.passes == context.tuning.merging_passes
    cdef const Stop* stop
    if solution.next == solution.macros.count:
        solution.next = 0
        solution.passes += 1
        return not is_last
    if solution.next == 0:
        take_root(context, FORWARD, context.problem.grid.player)
        copy_boxes(&solution.position, &context.position)
    if is_last or not merge_next(solution, context):
        stop = play_macro(context, &solution.position, macros_of(solution)[solution.next])
        solution.next += 1
        if is_last:
            add_pushes(
                &context.routes, &context.problem.grid, stop, &solution.pushes, context.memory
            )
    return True


cdef inline bint merge_next(MacroSolution* solution, Context* context) noexcept nogil:
    """Return whether the next macro move could be made one with the same box's following one."""
    cdef Macro* macros = macros_of(solution) + solution.next
    cdef Macro[MAX_WINDOW] merged
    cdef int left = solution.macros.count - solution.next, later = 1, count, pushes, is_early
    cdef int reach = min(left, MAX_WINDOW - 1, WINDOW_CELLS // context.problem.grid.floor_count)
    while later < reach and macros[later].start != macros[0].end:
        later += 1
    if later == reach:
        return False
    # One macro move more makes sure that the player ends in the same region.
    cdef int window = min(left, later + 2)
    for is_early in range(2):
        count = merge_macros(macros, window, later, is_early, merged)
        pushes = count_pushes(context, &solution.position, merged, count)
        if pushes != ILLEGAL and pushes <= count_pushes(
            context, &solution.position, macros, window
        ):
            memcpy(macros, merged, count * sizeof(Macro))
            memmove(macros + count, macros + window, (left - window) * sizeof(Macro))
            solution.macros.count -= window - count
            return True
    return False


cdef inline int merge_macros(
    const Macro* macros, int window, int later, bint is_early, Macro* merged
) noexcept nogil:
    """Copy a window with moves 0 and `later` made one, and return how many that leaves."""
    cdef int i, count = 0
    for i in range(window):
        if i != 0 and i != later:
            merged[count] = macros[i]
            count += 1
        elif is_early == (i == 0) and macros[0].start != macros[later].end:
            merged[count] = macros[later]
            merged[count].start = macros[0].start
            count += 1
    return count
