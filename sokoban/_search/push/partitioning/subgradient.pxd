# Where the cheapest paths of the projections go, which is the subgradient of the bound.

from libc.stdint cimport INT32_MAX, int16_t, int32_t, uint8_t

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.placement cimport is_end
from sokoban._engine.storage.memory cimport Memory, allocate
from sokoban._search.push.partitioning.partition cimport (
    BOX_MOVE, FINE, MAX_PARTITION_BOXES, PARTS, Parts
)
from sokoban._search.push.partitioning.projections cimport (
    CEILING, BoxMove, Projections, projected_cost, row_of
)

cdef enum:
    ONE_USE = FINE // 4  # It fades by a quarter at a time, so a steady use comes to `FINE`.
    MOST_BOX_MOVES = 100  # In one path. Moves that cost nothing may lead in a circle.
    UNREACHED = -2


cdef struct Subgradient:
    Parts* uses  # By cell and direction: how often the paths of late have taken the step.
    int32_t* endings  # By cell: likewise how often the player has ended there, less begun.
    int32_t* scratch  # Two numbers a cell.


cdef inline void start_subgradient(
    Subgradient* subgradient, const Grid* grid, Memory* memory
) noexcept nogil:
    subgradient.uses = <Parts*>allocate(memory, 4 * grid.cell_count * sizeof(Parts))
    subgradient.endings = <int32_t*>allocate(memory, grid.cell_count * sizeof(int32_t))
    subgradient.scratch = <int32_t*>allocate(memory, 2 * grid.cell_count * sizeof(int32_t))


cdef inline void fade_subgradient(Subgradient* subgradient, const Grid* grid) noexcept nogil:
    cdef int16_t* uses = <int16_t*>subgradient.uses
    cdef int i
    for i in range(4 * grid.cell_count * PARTS):
        uses[i] = uses[i] * 3 >> 2
    for i in range(grid.cell_count):
        subgradient.endings[i] = subgradient.endings[i] * 3 // 4


cdef inline void trace_paths(
    Subgradient* subgradient, const Projections* projections
) noexcept nogil:
    """Count the steps of the paths that make up the bound, from the cheapest place to set out."""
    cdef const Grid* grid = projections.grid
    cdef const Cell* boxes = grid.goals[not projections.search_dir]
    cdef uint8_t[MAX_PARTITION_BOXES] goals
    cdef int cell, cost, i, least = INT32_MAX, first = grid.player, last = grid.player
    for cell in range(grid.cell_count):
        if is_end(grid, not projections.search_dir, cell):
            cost = projected_cost(projections, boxes, cell, NULL)
            if cost < least:
                least, first = cost, cell
        if projections.costs.potentials[cell] == projections.last_potential:
            last = cell if is_end(grid, projections.search_dir, cell) else last
    subgradient.endings[first] -= ONE_USE
    subgradient.endings[last] += ONE_USE
    projected_cost(projections, boxes, first, goals)
    for i in range(grid.box_count):
        trace_goal(subgradient, projections, goals[i], projections.columns[boxes[i]], first)


cdef inline void count_use(Subgradient* subgradient, int player_step, int part) noexcept nogil:
    cdef int16_t* uses = &subgradient.uses[player_step].part[part]
    uses[0] = min(uses[0] + ONE_USE, 4 * FINE)


cdef inline void trace_goal(
    Subgradient* subgradient, const Projections* projections, int goal, int column, Cell player
) noexcept nogil:
    cdef int box_move
    for _ in range(MOST_BOX_MOVES):
        box_move = trace_walk(subgradient, projections, goal, column, player)
        if box_move < 0:
            return
        count_use(subgradient, box_move, goal)
        count_use(subgradient, box_move, BOX_MOVE)
        player, column = projections.grid.steps[box_move], projections.box_moves[box_move].after


cdef inline int trace_walk(
    Subgradient* subgradient, const Projections* projections, int goal, int column, Cell player
) noexcept nogil:
    """Count a cheapest path's steps up to its next move of a box. Return that step, or -1.

    Many steps cost nothing, so this is a breadth-first search for the fewest.
    """
    cdef const Grid* grid = projections.grid
    cdef int32_t* came_by = subgradient.scratch
    cdef int32_t* queue = came_by + grid.cell_count
    cdef int cell, taken, distance, head = 0, count = 1, box_move = -1
    cdef bint is_home = column == projections.columns[grid.goals[projections.search_dir][goal]]
    cdef Cell ahead
    for cell in range(grid.cell_count):
        came_by[cell] = UNREACHED
    queue[0], came_by[player] = player, -1
    while box_move < 0:
        if head == count:
            return -1
        cell = queue[head]
        head += 1
        distance = row_of(projections, cell, goal)[column]
        if distance == CEILING:
            return -1
        if is_home and (projections.search_dir == FORWARD or cell == grid.player):
            break
        for taken in range(4 * cell, 4 * cell + 4):
            ahead = grid.steps[taken]
            if distance >= distance_by_box_move(projections, goal, column, taken):
                box_move = taken
            elif came_by[ahead] == UNREACHED and distance >= (
                projections.costs.steps[taken].part[goal]
                + row_of(projections, ahead, goal)[column]
            ):
                queue[count], came_by[ahead] = ahead, taken
                count += 1
    while came_by[cell] >= 0:
        count_use(subgradient, came_by[cell], goal)
        cell = came_by[cell] // 4
    return box_move


cdef inline int distance_by_box_move(
    const Projections* projections, int goal, int column, int taken
) noexcept nogil:
    """Return the distance by way of a step that moves the box, or `CEILING` if this cannot."""
    cdef const int16_t* costs = projections.costs.steps[taken].part
    cdef BoxMove move = projections.box_moves[taken]
    if move.before != column:
        return CEILING
    cdef const int16_t* after = row_of(projections, projections.grid.steps[taken], goal)
    return costs[goal] + costs[BOX_MOVE] + after[move.after]
