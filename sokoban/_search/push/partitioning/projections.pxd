# The projections of a level, and their distance tables, for one search direction.
#
# There is one for each goal: the player, and the one box that will end there. It pays the goal's
# part of every step, so it sees the walks to the box and round it. A move of its box pays
# `BOX_MOVE` too.
#
# A solution is a path in each projection, and pays no part of a step twice. So the cheapest
# matching of boxes to goals, plus the rise in potential, is admissible. One step changes each term
# by no more than its part, so it is consistent too.
#
# Memory: 2 bytes for each cell, live cell and goal.

from libc.stdint cimport INT32_MAX, int16_t, int64_t, uint16_t, uint8_t

from sokoban._engine.board.bitboard cimport Cell, count_bits, lowest_bit
from sokoban._engine.board.grid cimport FORWARD, Grid, is_floor, opposite, step
from sokoban._engine.board.placement cimport is_end
from sokoban._engine.deadlocks.pattern_database cimport PatternDatabase, is_live
from sokoban._engine.heuristics.simd cimport LANES, Lanes
from sokoban._engine.storage.memory cimport Memory, allocate
from sokoban._engine.work cimport Work
from sokoban._search.push.partitioning.partition cimport (
    BOX_MOVE, MAX_PARTITION_BOXES, Partition, Parts, allocate_partition
)

cdef enum:
    CEILING = 32000  # Of a distance. To cut them off keeps the bound admissible and consistent.
    NO_BOX = 0  # The column of every cell that no box can be on.


cdef struct BoxMove:
    # The columns of the box that a step may move. Both are `NO_BOX` if there is no such move.
    uint16_t before
    uint16_t after


cdef struct Projections:
    const Grid* grid
    int search_dir
    Partition costs
    uint16_t* columns  # By cell.
    BoxMove* box_moves  # By the player's cell and direction.
    size_t row_length
    int16_t* to_goals  # By the player's cell, the goal and the box's column.
    int16_t* wall_row  # What a step into a wall leads to.
    uint8_t* is_stale  # By cell: a row beside it has changed.
    int last_potential  # The least where the player may end.


cdef inline int64_t table_bytes(const PatternDatabase* pdb) noexcept nogil:
    cdef const Grid* grid = &pdb.problem.grid
    cdef int64_t row_bytes = (pdb.live_count // LANES + 1) * sizeof(Lanes)
    return row_bytes * grid.cell_count * grid.box_count


cdef inline void start_projections(
    Projections* projections, const PatternDatabase* pdb, int search_dir, Memory* memory
) noexcept nogil:
    cdef const Grid* grid = &pdb.problem.grid
    cdef int count = grid.cell_count, cell, i
    projections.grid, projections.search_dir = grid, search_dir
    projections.row_length = (pdb.live_count // LANES + 1) * LANES
    projections.columns = <uint16_t*>allocate(memory, count * sizeof(uint16_t))
    projections.box_moves = <BoxMove*>allocate(memory, 4 * count * sizeof(BoxMove))
    projections.to_goals = <int16_t*>allocate(memory, table_bytes(pdb))
    projections.wall_row = <int16_t*>allocate(memory, projections.row_length * sizeof(int16_t))
    projections.is_stale = <uint8_t*>allocate(memory, count)
    allocate_partition(&projections.costs, grid, memory)
    if memory.exhausted:
        return
    for cell in range(count):
        projections.columns[cell] = 1 + pdb.live_index[cell] if is_live(pdb, cell) else NO_BOX
    for i in range(<int>projections.row_length):
        projections.wall_row[i] = CEILING
    for i in range(4 * count):
        projections.box_moves[i] = box_move_of(projections, i // 4, i % 4)


cdef inline BoxMove box_move_of(
    const Projections* projections, Cell player, int direction
) noexcept nogil:
    cdef const Grid* grid = projections.grid
    cdef Cell ahead = step(grid, player, direction)
    cdef Cell left = step(grid, player, opposite(direction)), entered = player
    if projections.search_dir == FORWARD:
        left, entered = ahead, step(grid, ahead, direction)
    cdef BoxMove move = BoxMove(projections.columns[left], projections.columns[entered])
    if ahead == player or left == entered or NO_BOX in (move.before, move.after):
        return BoxMove(NO_BOX, NO_BOX)
    return move


cdef inline int16_t* row_of(const Projections* projections, size_t player, int goal) noexcept nogil:
    return projections.to_goals + (
        (player * projections.grid.box_count + goal) * projections.row_length
    )


cdef inline Work fill_tables(Projections* projections, int tolerance) noexcept nogil:
    """Work out every distance under the `costs`, and return the work that it took.

    Gains below `tolerance`, a power of 2, are not passed on. Only with 1 is the bound admissible.
    """
    cdef const Grid* grid = projections.grid
    cdef int cell, goal
    cdef Work rows = 0
    projections.last_potential = INT32_MAX // 2
    for cell in range(grid.cell_count):
        if is_end(grid, projections.search_dir, cell):
            projections.last_potential = min(
                projections.last_potential, projections.costs.potentials[cell]
            )
    for goal in range(grid.box_count):
        rows += fill_goal(projections, goal, tolerance)
    return rows * (20 + projections.row_length // 3) + 100 * grid.cell_count


cdef inline int fill_goal(Projections* projections, int goal, int tolerance) noexcept nogil:
    """Sweep to and fro until no row changes (Bellman and Ford). Return how many rows that took."""
    cdef const Grid* grid = projections.grid
    cdef Cell home = grid.goals[projections.search_dir][goal]
    cdef int16_t* row
    cdef int cell, direction, i, rows = 0, rows_before = -1, first = 0, onward = 1
    cdef size_t column, length = projections.row_length
    for cell in range(grid.cell_count):
        row = row_of(projections, cell, goal)
        for column in range(length):
            row[column] = CEILING
        if cell != home and (projections.search_dir == FORWARD or cell == grid.player):
            row[projections.columns[home]] = 0
        projections.is_stale[cell] = is_floor(grid, cell)
    while rows != rows_before:
        rows_before = rows
        for i in range(grid.cell_count):
            cell = first + i * onward
            if projections.is_stale[cell]:
                rows += 1
                if relax_row(projections, cell, goal) >= tolerance:
                    for direction in range(4):
                        projections.is_stale[step(grid, cell, direction)] = True
                projections.is_stale[cell] = False
        first, onward = grid.cell_count - 1 - first, -onward
    return rows


cdef inline int relax_row(Projections* projections, Cell player, int goal) noexcept nogil:
    """Try the player's four steps, with the box on every cell at once. Return the gains, ORed."""
    cdef const Parts* costs = &projections.costs.steps[4 * player]
    cdef int16_t* row = row_of(projections, player, goal)
    cdef const int16_t* beside[4]
    cdef int16_t[4] cost
    cdef int16_t least, gains = 0
    cdef BoxMove move
    cdef int direction
    cdef size_t column, length = projections.row_length // LANES * LANES
    for direction in range(4):
        beside[direction] = row_of(projections, step(projections.grid, player, direction), goal)
        cost[direction] = costs[direction].part[goal]
        if beside[direction] == row:
            beside[direction] = projections.wall_row
    row[projections.columns[player]] = 0  # The box is never under the player: no gain is counted.
    for column in range(length):
        least = min(
            row[column],
            <int16_t>(beside[0][column] + cost[0]), <int16_t>(beside[1][column] + cost[1]),
            <int16_t>(beside[2][column] + cost[2]), <int16_t>(beside[3][column] + cost[3]),
        )
        gains |= row[column] - least
        row[column] = least
    row[projections.columns[player]] = CEILING
    for direction in range(4):
        move = projections.box_moves[4 * player + direction]
        least = min(
            row[move.before],
            <int16_t>(
                beside[direction][move.after] + cost[direction] + costs[direction].part[BOX_MOVE]
            ),
        )
        gains |= row[move.before] - least
        row[move.before] = least
    return gains


cdef inline int projected_cost(
    const Projections* projections, const Cell* boxes, Cell player, uint8_t* goals
) noexcept nogil:
    """Return the bound in units of `STEP_COST`. Unless `goals` is NULL, give each box its own."""
    cdef int[1 << MAX_PARTITION_BOXES] cheapest  # By set of goals: for as many of the first boxes.
    cdef int[MAX_PARTITION_BOXES][MAX_PARTITION_BOXES] costs
    cdef int count = projections.grid.box_count, box, goal, least
    cdef int cost = projections.last_potential - projections.costs.potentials[player]
    cdef const int16_t* rows = row_of(projections, player, 0)
    cdef unsigned taken, rest, everything = (1 << count) - 1
    for box in range(count):
        for goal in range(count):
            costs[box][goal] = rows[goal * projections.row_length + projections.columns[boxes[box]]]
    cheapest[0] = 0
    for taken in range(1, everything + 1):
        box, rest, least = count_bits(taken) - 1, taken, INT32_MAX
        while rest:
            goal = lowest_bit(rest)
            rest &= rest - 1
            least = min(least, cheapest[taken ^ 1 << goal] + costs[box][goal])
        cheapest[taken] = least
    taken = everything
    for box in range(count - 1 if goals else -1, -1, -1):
        for goal in range(count):
            rest = taken & ~(1 << goal)
            if rest != taken and cheapest[taken] == cheapest[rest] + costs[box][goal]:
                goals[box], taken = goal, rest
                break
    return cost + cheapest[everything]
