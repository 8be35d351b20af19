# How many moves a lone box needs from each spot to each goal, for one search direction.
#
# Memory: 17 bytes a cell, and 8 more for each goal (rounded up to 8 goals) if `table` is built.

from libc.stdint cimport int16_t, int32_t, uint8_t

from sokoban._engine.board.bitboard cimport Cell, Word, bit_of
from sokoban._engine.board.grid cimport BACKWARD, Grid, opposite, step
from sokoban._engine.board.spots cimport (
    Spot, Spots, spot_at, spot_cell, spot_facing, spot_of, spot_side
)
from sokoban._engine.heuristics.simd cimport LANES
from sokoban._engine.storage.memory cimport Memory, allocate, release
from sokoban._engine.successors.rules cimport far_cell, player_side

cdef enum:
    FAR = 16383  # No route. Twice this fits an `int16_t`.
    MAX_TABLE_GOALS = 128
    MAX_TABLE_ROUTES = 1 << 20  # Floor cells times goals: about 20 ms of building.


cdef struct Distances:
    int32_t* nearest  # By spot: 1 + the distance to the nearest goal, or 0 if there is no route.
    uint8_t* directions  # By cell: the moves that leave a box some route to a goal.
    Word* movable  # The same as four bitboards, by word and direction.
    int16_t* table  # By spot and goal. NULL on boards where it would be too large.
    int row_length


cdef struct Graph:
    # A lone box's moves in the other search direction, to be walked out from the goals.
    Spot* successors  # By spot and direction: the next spot, or the same one.
    Spot* queue
    int count


cdef inline const int16_t* distance_row(const Distances* distances, size_t spot) noexcept nogil:
    return distances.table + spot * distances.row_length


cdef inline bint build_distances(
    Distances* distances, const Grid* grid, const Spots* spots, int search_dir, bint with_table,
    Memory* memory,
) noexcept nogil:
    cdef size_t spot_count = 4 * grid.cell_count
    cdef Graph graph
    graph.successors = <Spot*>allocate(memory, 5 * spot_count * sizeof(Spot))
    distances.nearest = <int32_t*>allocate(memory, spot_count * sizeof(int32_t))
    distances.directions = <uint8_t*>allocate(memory, grid.cell_count)
    distances.movable = <Word*>allocate(memory, 4 * max(grid.words, 4) * sizeof(Word))
    if memory.exhausted:
        return False
    graph.queue = graph.successors + 4 * spot_count
    find_nearest(distances, &graph, grid, spots, search_dir)
    if with_table and has_room_for_table(grid):
        build_table(distances, &graph, grid, spots, search_dir, memory)
    release(memory, graph.successors)
    return not memory.exhausted


cdef inline bint has_room_for_table(const Grid* grid) noexcept nogil:
    cdef int goals = grid.box_count
    return goals <= MAX_TABLE_GOALS and goals * grid.floor_count <= MAX_TABLE_ROUTES


cdef inline void queue_goal(
    Graph* graph, const Grid* grid, const Spots* spots, int search_dir, Cell goal
) noexcept nogil:
    """Queue the spots of a goal: the player may end anywhere, but starts in one place."""
    cdef int side
    if search_dir == BACKWARD:
        graph.queue[graph.count] = spot_facing(spots, grid, goal, grid.player)
        graph.count += 1
        return
    for side in range(4):
        if spots.joined[4 * goal + side] and spot_side(spot_of(spots, goal, side)) == side:
            graph.queue[graph.count] = spot_at(goal, side)
            graph.count += 1


cdef inline void find_nearest(
    Distances* distances, Graph* graph, const Grid* grid, const Spots* spots, int search_dir
) noexcept nogil:
    """Search out from all goals at once, and record the graph for `build_table`."""
    cdef int i, direction, side, head = 0
    cdef Spot spot, successor
    cdef Cell cell, entered, far
    graph.count = 0
    for i in range(grid.box_count):
        queue_goal(graph, grid, spots, search_dir, grid.goals[search_dir][i])
    for i in range(graph.count):
        distances.nearest[graph.queue[i]] = 1
    while head < graph.count:
        spot = graph.queue[head]
        head += 1
        cell = spot_cell(spot)
        for direction in range(4):
            graph.successors[4 * spot + direction] = spot
            side = player_side(not search_dir, direction)
            entered, far = step(grid, cell, direction), far_cell(
                grid, not search_dir, cell, direction
            )
            if not spots.joined[spot] >> side & 1 or entered == cell or entered == far:
                continue
            successor = graph.successors[4 * spot + direction] = spot_of(spots, entered, side)
            distances.directions[entered] |= 1 << opposite(direction)
            distances.movable[4 * (entered >> 6) + opposite(direction)] |= bit_of(entered)
            if not distances.nearest[successor]:
                distances.nearest[successor] = distances.nearest[spot] + 1
                graph.queue[graph.count] = successor
                graph.count += 1


cdef inline void build_table(
    Distances* distances, Graph* graph, const Grid* grid, const Spots* spots, int search_dir,
    Memory* memory,
) noexcept nogil:
    cdef int length = (grid.box_count + LANES - 1) // LANES * LANES
    cdef int goal, i, total = 0, size = 4 * grid.cell_count * length
    cdef int16_t* table = <int16_t*>allocate(memory, size * sizeof(int16_t))
    if not table:
        return
    for i in range(size):
        table[i] = FAR
    for goal in range(grid.box_count):
        graph.count = 0
        queue_goal(graph, grid, spots, search_dir, grid.goals[search_dir][goal])
        total += fill_column(table + goal, length, graph)
    if total < FAR:
        distances.table, distances.row_length = table, length
    else:  # A matching might cost `FAR` and pass for impossible.
        release(memory, table)


cdef inline int fill_column(int16_t* column, size_t length, Graph* graph) noexcept nogil:
    """Search out from the queued spots, and return the greatest distance."""
    cdef Spot* queue = graph.queue
    cdef Spot spot, successor
    cdef int i, direction, head = 0, count = graph.count, distance = 0, known
    for i in range(count):
        column[queue[i] * length] = 0
    while head < count:
        spot = queue[head]
        head += 1
        distance = column[spot * length]
        if distance == FAR - 1:
            return FAR
        for direction in range(4):  # Without branches, which would be mispredicted.
            successor = queue[count] = graph.successors[4 * spot + direction]
            known = column[successor * length]
            column[successor * length] = min(known, distance + 1)
            count += known == FAR
    return distance
