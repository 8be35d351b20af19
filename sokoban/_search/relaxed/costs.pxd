# What each move costs in one relaxed game.
#
# The forward and the backward game may share out the reduced costs, so that their bounds add up.
# A *cut* divides the cells: the backward game charges those in it, and the forward game the rest.
# A box that makes a move which the other game charges for leaves the board, at no cost.

from libc.stdint cimport int32_t, uint8_t

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.grid cimport FORWARD, Grid, tile_of
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot, spot_cell, spot_of
from sokoban._engine.storage.heap cimport heap_pop, heap_push, heap_top
from sokoban._engine.storage.memory cimport Memory, Vector, allocate, discard
from sokoban._engine.successors.move_sets cimport (
    Move, entered_cell, move_cell, move_direction, move_of, undoing
)
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.relaxed.potentials cimport (
    NO_ROUTE, Potentials, reduced_cost_of_push, reduced_cost_of_stop
)


cdef struct Costs:
    const Problem* problem
    int search_dir
    uint8_t* in_cut  # By cell: the backward game charges the pushes from it, and a stop on it.
    # These two are less what they bring the box nearer to leaving, which `to_leave` has counted.
    int32_t* of_move  # `NO_ROUTE` if there is no such move.
    int32_t* of_stop  # By spot: to leave from a goal. `NO_ROUTE` elsewhere.
    uint8_t* leaves  # By move.
    int32_t* to_leave  # By spot: the least that a lone box pays.


cdef inline Spot spot_before(const Costs* costs, Move move) noexcept nogil:
    cdef int side = player_side(costs.search_dir, move_direction(move))
    return spot_of(&costs.problem.spots, move_cell(move), side)


cdef inline Spot spot_after(const Costs* costs, Move move) noexcept nogil:
    cdef int side = player_side(costs.search_dir, move_direction(move))
    return spot_of(&costs.problem.spots, entered_cell(&costs.problem.grid, move), side)


cdef inline bint set_costs(
    Costs* costs, const Problem* problem, const Potentials* potentials, int search_dir,
    const char* cut, Memory* memory,
) noexcept nogil:
    """The `cut` has a binary digit for each tile. Return False if memory runs out."""
    cdef int count = 4 * problem.grid.cell_count, i
    costs.problem, costs.search_dir = problem, search_dir
    costs.of_move = <int32_t*>allocate(memory, 3 * count * sizeof(int32_t))
    costs.leaves = <uint8_t*>allocate(memory, count)
    costs.in_cut = <uint8_t*>allocate(memory, problem.grid.cell_count)
    if memory.exhausted:
        return False
    costs.of_stop, costs.to_leave = costs.of_move + count, costs.of_move + 2 * count
    for i in range(problem.grid.cell_count):
        costs.in_cut[i] = cut[tile_of(&problem.grid, i)] == b"1"
    for i in range(count):
        price_move(costs, potentials, i)
        costs.of_stop[i], costs.to_leave[i] = price_of_stop(costs, potentials, i), NO_ROUTE
    find_to_leave(costs, memory)
    for i in range(count):
        if costs.of_stop[i] != NO_ROUTE:
            costs.of_stop[i] -= costs.to_leave[i]
        if costs.of_move[i] != NO_ROUTE:
            costs.of_move[i] = cost_by_way_of(costs, i) - costs.to_leave[spot_before(costs, i)]
    return not memory.exhausted


cdef inline int reduced_cost_of_move(
    const Costs* costs, const Potentials* potentials, Move move
) noexcept nogil:
    """Return that of the push, or of the push that a pull undoes, or else `NO_ROUTE`."""
    cdef const uint8_t* directions = costs.problem.distances[costs.search_dir].directions
    if not directions[move_cell(move)] >> move_direction(move) & 1:
        return NO_ROUTE
    cdef Spot pushed_from = spot_before(costs, move), pushed_to = spot_after(costs, move)
    if costs.search_dir != FORWARD:
        pushed_from, pushed_to = pushed_to, pushed_from
    if potentials.cheapest[pushed_to] == NO_ROUTE:
        return NO_ROUTE
    return reduced_cost_of_push(potentials, pushed_from, pushed_to)


cdef inline void price_move(Costs* costs, const Potentials* potentials, Move move) noexcept nogil:
    cdef Cell pushed_from = move_cell(move)
    if costs.search_dir != FORWARD:
        pushed_from = entered_cell(&costs.problem.grid, move)
    costs.of_move[move] = reduced_cost_of_move(costs, potentials, move)
    if 0 < costs.of_move[move] < NO_ROUTE and costs.in_cut[pushed_from] != costs.search_dir:
        costs.of_move[move], costs.leaves[move] = 0, True


cdef inline int price_of_stop(
    const Costs* costs, const Potentials* potentials, Spot spot
) noexcept nogil:
    if costs.problem.distances[costs.search_dir].nearest[spot] != 1:
        return NO_ROUTE
    if costs.search_dir != FORWARD or costs.in_cut[spot_cell(spot)]:
        return 0
    return reduced_cost_of_stop(potentials, spot)


cdef inline int price_of_root(
    const Costs* costs, const Potentials* potentials, Spot spot
) noexcept nogil:
    """Return what a box that sets out from here pays even alone."""
    cdef bint has_stopped = costs.search_dir != FORWARD and costs.in_cut[spot_cell(spot)]
    return costs.to_leave[spot] + (reduced_cost_of_stop(potentials, spot) if has_stopped else 0)


cdef inline int cost_by_way_of(const Costs* costs, Move move) noexcept nogil:
    if costs.leaves[move]:
        return 0
    return costs.of_move[move] + costs.to_leave[spot_after(costs, move)]


cdef inline void find_to_leave(Costs* costs, Memory* memory) noexcept nogil:
    """Search back from every way to leave, cheapest first (Dijkstra)."""
    cdef const Grid* grid = &costs.problem.grid
    cdef Vector heap = Vector(NULL, 0, 0)
    cdef int i, direction, cost
    cdef Spot spot
    cdef Move move
    for i in range(4 * grid.cell_count):
        if costs.of_stop[i] != NO_ROUTE:
            heap_push(&heap, memory, costs.of_stop[i], i)
        if costs.leaves[i]:
            heap_push(&heap, memory, 0, spot_before(costs, i))
    while heap.count:
        cost = heap_top(&heap).key
        spot = heap_pop(&heap)
        if cost >= costs.to_leave[spot]:
            continue
        costs.to_leave[spot] = cost
        for direction in range(4):
            move = undoing(grid, move_of(spot_cell(spot), direction))
            if costs.of_move[move] != NO_ROUTE and spot_after(costs, move) == spot:
                heap_push(&heap, memory, cost + costs.of_move[move], spot_before(costs, move))
    discard(memory, &heap)
