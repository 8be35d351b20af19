# Prices on the targets, which let each box be costed alone.
#
# Every solution fills each target once. So its pushes equal the matching's cost plus the sum of
# each box's waste: how much dearer its route and target are than its cheapest. The prices are
# the matching's dual, under which every box's matched target is among its cheapest.

from libc.stdint cimport int16_t, int32_t

from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.placement cimport place_root
from sokoban._engine.board.problem cimport Terrain
from sokoban._engine.board.spots cimport Spot
from sokoban._engine.heuristics.distances cimport FAR, distance_row
from sokoban._engine.heuristics.matching cimport (
    DEAD, Matching, match_all, prepare_matching, start_matching
)
from sokoban._engine.storage.memory cimport Memory, allocate

cdef enum:
    NO_ROUTE = 1 << 28


cdef struct Prices:
    int least_pushes  # The matching's cost, or `DEAD`.
    int32_t* of_target  # By cell; `NO_ROUTE` off the targets.
    int32_t* cheapest  # By spot: the least that a route and its target come to.


cdef inline int waste_of_push(const Prices* prices, Spot before, Spot after) noexcept nogil:
    return 1 + prices.cheapest[after] - prices.cheapest[before]


cdef inline int waste_of_stop(const Prices* prices, Spot spot) noexcept nogil:
    return prices.of_target[spot >> 2] - prices.cheapest[spot]


cdef inline bint set_prices(Prices* prices, const Terrain* terrain, Memory* memory) noexcept nogil:
    """The terrain must have a distance table. Return False if memory runs out."""
    cdef const Grid* grid = &terrain.grid
    cdef Box* boxes = <Box*>allocate(memory, grid.box_count * sizeof(Box))
    cdef Matching matching
    prices.of_target = <int32_t*>allocate(memory, grid.cell_count * sizeof(int32_t))
    prices.cheapest = <int32_t*>allocate(memory, 4 * grid.cell_count * sizeof(int32_t))
    start_matching(&matching, &terrain.distances[FORWARD], FORWARD, grid.box_count, memory)
    if memory.exhausted:
        return False
    place_root(terrain, FORWARD, grid.player, boxes)
    prices.least_pushes = match_all(&matching, boxes)
    if prices.least_pushes != DEAD:
        prepare_matching(&matching, boxes)
        price_targets(prices, grid, &matching)
        price_spots(prices, terrain)
    return True


cdef inline void price_targets(
    Prices* prices, const Grid* grid, const Matching* matching
) noexcept nogil:
    """A target's price is the most that some chain of boxes would gain by ending there."""
    cdef int length = matching.distances.row_length, cell, target, other, price
    for cell in range(grid.cell_count):
        prices.of_target[cell] = NO_ROUTE
    for target in range(grid.box_count):
        price = 0
        for other in range(grid.box_count):
            price = max(price, -matching.chains[other * length + target])
        prices.of_target[grid.goals[FORWARD][target]] = price


cdef inline void price_spots(Prices* prices, const Terrain* terrain) noexcept nogil:
    cdef const Grid* grid = &terrain.grid
    cdef const int16_t* distances
    cdef int spot, target, cheapest
    for spot in range(4 * grid.cell_count):
        distances, cheapest = distance_row(&terrain.distances[FORWARD], spot), NO_ROUTE
        for target in range(grid.box_count):
            if distances[target] != FAR:
                cheapest = min(
                    cheapest, distances[target] + prices.of_target[grid.goals[FORWARD][target]]
                )
        prices.cheapest[spot] = cheapest
