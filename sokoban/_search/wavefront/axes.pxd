# A bound on moves from the two axes: the level as its rows see it, and as its columns do.
#
# Along one axis, a position is the player's line and a *profile*: how many boxes are on each line.
# Boxes there bar neither the player nor one another. A real move is a move along one axis and
# changes nothing along the other, so the two exact distances add up to an admissible bound.
#
# Memory: 12 bytes for each profile and line.

from libc.stdint cimport int16_t, uint16_t, uint8_t

from sokoban._engine.board.bitboard cimport NARROW_CELLS, Cell
from sokoban._engine.board.grid cimport FORWARD, Grid, Point, point_at
from sokoban._engine.board.placement cimport is_end
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot
from sokoban._engine.heuristics.distances cimport FAR, Graph, fill_column
from sokoban._engine.storage.memory cimport Memory, allocate, release

cdef enum:
    MAX_STATES = 0xFFFF
    NO_PROFILE = MAX_STATES

ctypedef uint16_t Profile  # Its rank times the lines, so that adding the player's gives a state.


cdef struct Axis:
    int lines
    int states
    uint8_t line_of[NARROW_CELLS]
    Profile* shifts  # By profile and line, then back or onward: the profile once a box has gone so.
    int16_t* distances[2]  # By search direction and state. `FAR` if there is no route.
    int16_t* least_distances[2]  # By search direction and profile, with the player on any line.


cdef inline int axis_of(int direction) noexcept nogil:
    return direction & 1


cdef inline int is_onward(int direction) noexcept nogil:
    return direction >> 1


cdef inline int choose(int count, int chosen) noexcept nogil:
    """Return the binomial coefficient, or else some number above `MAX_STATES`."""
    cdef int i, ways = count >= chosen
    for i in range(min(chosen, count - chosen)):
        if ways <= MAX_STATES:
            ways = ways * (count - i) // (i + 1)
    return ways


cdef inline bint measure_axes(Axis* axes, const Grid* grid) noexcept nogil:
    """Return whether their tables would be small enough. Axis 0 has the rows for its lines."""
    cdef Axis* axis
    cdef int i
    axes[0].lines, axes[1].lines = grid.cell_count // grid.stride, grid.stride
    for i in range(2):
        axis = &axes[i]
        axis.states = min(choose(axis.lines - 1 + grid.box_count, grid.box_count), MAX_STATES)
        axis.states *= axis.lines
    return max(axes[0].states, axes[1].states) < MAX_STATES


cdef inline Profile profile_of(const Axis* axis, const Cell* boxes, int count) noexcept nogil:
    """Rank the boxes' lines in the combinatorial number system."""
    cdef uint8_t[NARROW_CELLS] counts
    cdef int line, i, rank = 0, ranked = 0
    for line in range(axis.lines):
        counts[line] = 0
    for i in range(count):
        counts[axis.line_of[boxes[i]]] += 1
    for line in range(axis.lines):
        for _ in range(counts[line]):
            ranked += 1
            rank += choose(line + ranked - 1, ranked)
    return rank * axis.lines


cdef inline Profile shifted_profile(
    const Axis* axis, size_t profile, size_t box, size_t direction
) noexcept nogil:
    return axis.shifts[2 * (profile + axis.line_of[box]) + is_onward(direction)]


cdef inline int distance_along(
    const Axis* axis, int search_dir, size_t profile, size_t player
) noexcept nogil:
    """Return one axis's part of the bound, which is `FAR` for a dead position."""
    return axis.distances[search_dir][profile + axis.line_of[player]]


cdef inline int placement_bound(
    const Axis* axes, int search_dir, const Profile* profiles
) noexcept nogil:
    """Return a bound that holds wherever the player is."""
    return (
        axes[0].least_distances[search_dir][profiles[0]]
        + axes[1].least_distances[search_dir][profiles[1]]
    )


cdef inline void build_axis(
    Axis* axis, int number, const Problem* problem, Memory* memory
) noexcept nogil:
    cdef const Grid* grid = &problem.grid
    cdef Graph graph
    cdef Point point
    cdef int cell, search_dir
    graph.successors = <Spot*>allocate(memory, (5 * axis.states + NARROW_CELLS) * sizeof(Spot))
    axis.shifts = <Profile*>allocate(memory, 2 * axis.states * sizeof(Profile))
    for search_dir in range(2):
        axis.distances[search_dir] = <int16_t*>allocate(memory, 2 * axis.states * sizeof(int16_t))
    if memory.exhausted:
        return
    graph.queue = graph.successors + 4 * axis.states
    for cell in range(grid.cell_count):
        point = point_at(grid, cell)
        axis.line_of[cell] = point.column if number else point.row
    list_shifts(axis, grid.box_count)
    for search_dir in range(2):
        list_successors(axis, number, problem, not search_dir, graph.successors)
        fill_distances(axis, grid, search_dir, &graph)
    release(memory, graph.successors)


cdef inline void list_shifts(Axis* axis, int count) noexcept nogil:
    """Go through the profiles in order of rank, as the boxes' lines in rising order."""
    cdef int[NARROW_CELLS + 1] lines
    cdef int i, box, line, profile, after
    for i in range(2 * axis.states):
        axis.shifts[i] = NO_PROFILE
    for i in range(count):
        lines[i] = 0
    lines[count] = axis.lines - 1
    for i in range(axis.states // axis.lines):
        profile = i * axis.lines
        for box in range(count):
            if (line := lines[box]) < lines[box + 1]:
                after = profile + choose(line + box, box) * axis.lines
                axis.shifts[2 * (profile + line) + 1] = after
                axis.shifts[2 * (after + line + 1)] = profile
        for box in range(count):
            if lines[box] < lines[box + 1]:
                lines[box] += 1
                break
            lines[box] = 0


cdef inline void list_successors(
    const Axis* axis, int number, const Problem* problem, int search_dir, Spot* successors
) noexcept nogil:
    """Give each state its two steps and its two moves of a box, or itself in their place."""
    cdef uint8_t[NARROW_CELLS] directions  # By line: the moves that a box may make somewhere on it.
    cdef int cell, line, onward, step, box, rank, state, after
    cdef int lines = axis.lines, profiles = axis.states // axis.lines
    cdef bint can_step, can_move
    for line in range(axis.lines):
        directions[line] = 0
    for cell in range(problem.grid.cell_count):
        directions[axis.line_of[cell]] |= problem.distances[search_dir].directions[cell]
    for line in range(axis.lines):
        for onward in range(2):
            step = 2 * onward - 1
            box = line + step if search_dir == FORWARD else line - step
            can_step = 0 <= line + step < axis.lines
            can_move = 0 <= box < axis.lines and directions[box] >> (2 * onward + number) & 1
            for rank in range(profiles):
                state = rank * lines + line
                after = axis.shifts[2 * (state - line + box) + onward] if can_move else NO_PROFILE
                successors[4 * state + onward] = state + step * can_step
                successors[4 * state + 2 + onward] = (
                    state if after == NO_PROFILE else after + line + step
                )


cdef inline void fill_distances(
    Axis* axis, const Grid* grid, int search_dir, Graph* graph
) noexcept nogil:
    cdef Profile goals = profile_of(axis, grid.goals[search_dir], grid.box_count)
    cdef int16_t* distances = axis.distances[search_dir]
    cdef int16_t least
    cdef int i, line
    for i in range(axis.states):
        distances[i] = FAR
    graph.count = 0
    for i in range(grid.cell_count):
        if is_end(grid, search_dir, i):
            graph.queue[graph.count] = goals + axis.line_of[i]
            graph.count += 1
    fill_column(distances, 1, graph)
    axis.least_distances[search_dir] = distances + axis.states
    for i in range(axis.states // axis.lines):
        least = FAR
        for line in range(axis.lines):
            least = min(least, distances[i * axis.lines + line])
        axis.least_distances[search_dir][i * axis.lines] = least
