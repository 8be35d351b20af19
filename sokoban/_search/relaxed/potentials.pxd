# Potentials on the targets, which let each box be costed alone.
#
# Every solution fills each target once. So its pushes equal the matching's cost plus the sum of
# each box's reduced cost: how much dearer its route and target are than its cheapest. The
# potentials are the matching's dual, under which every box's matched target is among its cheapest.

from libc.stdint cimport int16_t, int32_t

from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.placement cimport place_root
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot, spot_cell
from sokoban._engine.heuristics.distances cimport FAR, distance_row
from sokoban._engine.heuristics.matching cimport (
    DEAD, Matching, match_all, prepare_matching, start_matching
)
from sokoban._engine.storage.memory cimport Memory, allocate

cdef enum:
    NO_ROUTE = 1 << 28


cdef struct Potentials:
    int least_pushes  # The matching's cost, or `DEAD`.
    int32_t* of_target  # By cell; `NO_ROUTE` off the targets.
    int32_t* cheapest  # By spot: the least that a route and its target come to.


cdef inline int reduced_cost_of_push(
    const Potentials* potentials, Spot before, Spot after
) noexcept nogil:
    return 1 + potentials.cheapest[after] - potentials.cheapest[before]


cdef inline int reduced_cost_of_stop(const Potentials* potentials, Spot spot) noexcept nogil:
    return potentials.of_target[spot_cell(spot)] - potentials.cheapest[spot]


cdef inline bint set_potentials(
    Potentials* potentials, const Problem* problem, Memory* memory
) noexcept nogil:
    """The problem must have a distance table. Return False if memory runs out."""
    cdef const Grid* grid = &problem.grid
    cdef Box* boxes = <Box*>allocate(memory, grid.box_count * sizeof(Box))
    cdef Matching matching
    potentials.of_target = <int32_t*>allocate(memory, grid.cell_count * sizeof(int32_t))
    potentials.cheapest = <int32_t*>allocate(memory, 4 * grid.cell_count * sizeof(int32_t))
    start_matching(&matching, &problem.distances[FORWARD], FORWARD, grid.box_count, memory)
    if memory.exhausted:
        return False
    place_root(problem, FORWARD, grid.player, boxes)
    potentials.least_pushes = match_all(&matching, boxes)
    if potentials.least_pushes != DEAD:
        prepare_matching(&matching, boxes)
        find_target_potentials(potentials, grid, &matching)
        find_spot_potentials(potentials, problem)
    return True


cdef inline void find_target_potentials(
    Potentials* potentials, const Grid* grid, const Matching* matching
) noexcept nogil:
    """A target's potential is the most that some chain of boxes would gain by ending there."""
    cdef int length = matching.distances.row_length, cell, target, other, potential
    for cell in range(grid.cell_count):
        potentials.of_target[cell] = NO_ROUTE
    for target in range(grid.box_count):
        potential = 0
        for other in range(grid.box_count):
            potential = max(potential, -matching.chains[other * length + target])
        potentials.of_target[grid.goals[FORWARD][target]] = potential


cdef inline void find_spot_potentials(
    Potentials* potentials, const Problem* problem
) noexcept nogil:
    cdef const Grid* grid = &problem.grid
    cdef const int16_t* distances
    cdef int spot, target, cheapest
    for spot in range(4 * grid.cell_count):
        distances, cheapest = distance_row(&problem.distances[FORWARD], spot), NO_ROUTE
        for target in range(grid.box_count):
            if distances[target] != FAR:
                cheapest = min(
                    cheapest, distances[target] + potentials.of_target[grid.goals[FORWARD][target]]
                )
        potentials.cheapest[spot] = cheapest
