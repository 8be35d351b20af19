# Subgradient ascent, toward the cost partition with the highest bound where a search sets out.
#
# Each iteration traces a cheapest path in every projection. A step of the player then gives a
# larger share to the projections that took it, and the potential rises where more paths leave a
# cell than come to it.
#
# Nothing here bears on admissibility.

from libc.math cimport sqrt
from libc.stdint cimport int16_t, int32_t
from libc.string cimport memset

from sokoban._engine.board.grid cimport Grid
from sokoban._engine.storage.memory cimport Memory
from sokoban._engine.work cimport Work
from sokoban._search.push.partitioning.partition cimport (
    BOX_MOVE, FINE, FINE_BITS, PARTS, STEP_COST, Partition, Parts, allocate_partition, set_costs
)
from sokoban._search.push.partitioning.projections cimport Projections, fill_tables
from sokoban._search.push.partitioning.subgradient cimport (
    Subgradient, fade_subgradient, start_subgradient, trace_paths
)


cdef enum:
    # How far an iteration goes, for each path that takes a step of the player or leaves a cell.
    SHARE_RATE = FINE // 5
    POTENTIAL_RATE = 20
    FULL_ITERATIONS = 20  # After so many, they begin to go less far.
    TOLERANCE = STEP_COST // 2  # Rough tables serve to find the paths.
    SMOOTHING_SWEEPS = 8
    SMOOTHING = 4  # The weight of each neighbour, where the cell's own surplus has 1.
    LEVELLING_SWEEPS = 4


cdef struct Ascent:
    Partition shares
    Subgradient subgradient
    int iterations


cdef inline void start_ascent(Ascent* ascent, const Grid* grid, Memory* memory) noexcept nogil:
    """Begin with half of each step for the moves of boxes, and the rest in equal shares."""
    cdef int count = grid.cell_count, i
    cdef Parts shares
    allocate_partition(&ascent.shares, grid, memory)
    start_subgradient(&ascent.subgradient, grid, memory)
    memset(&shares, 0, sizeof(Parts))
    shares.part[BOX_MOVE] = FINE // 2
    for i in range(grid.box_count):
        shares.part[i] = FINE // (2 * grid.box_count)
    for i in range(0 if memory.exhausted else 4 * count):
        ascent.shares.steps[i] = shares


cdef inline Work ascend(Ascent* ascent, Projections* projections) noexcept nogil:
    """Make one iteration, which leaves other tables in the `projections`. Return its work."""
    cdef const Grid* grid = projections.grid
    cdef double length = sqrt(<double>FULL_ITERATIONS / (FULL_ITERATIONS + ascent.iterations))
    ascent.iterations += 1
    set_costs(&projections.costs, &ascent.shares, grid)
    cdef Work work = fill_tables(projections, TOLERANCE)
    fade_subgradient(&ascent.subgradient, grid)
    trace_paths(&ascent.subgradient, projections)
    move_potentials(ascent, grid, <int>(POTENTIAL_RATE * length))
    move_shares(ascent, grid, <int>(SHARE_RATE * length))
    return work + 350 * grid.cell_count


cdef inline Work settle(const Ascent* ascent, Projections* projections) noexcept nogil:
    """Fill the tables for a search, and return the work."""
    set_costs(&projections.costs, &ascent.shares, projections.grid)
    return fill_tables(projections, 1)


cdef inline void move_potentials(Ascent* ascent, const Grid* grid, int length) noexcept nogil:
    """Follow the surplus of paths, smoothed: one cell alone can rise by no more than a step."""
    cdef int32_t* surplus = ascent.subgradient.scratch
    cdef int32_t* smooth = surplus + grid.cell_count
    cdef int cell, taken, part, uses, flow, sweep, i
    for cell in range(grid.cell_count):
        surplus[cell], smooth[cell] = ascent.subgradient.endings[cell], 0
    for taken in range(4 * grid.cell_count):
        flow = 0
        for part in range(PARTS):
            uses = ascent.subgradient.uses[taken].part[part]
            flow += uses * ascent.shares.steps[taken].part[part]
        surplus[taken // 4] += flow >> FINE_BITS
        surplus[grid.steps[taken]] -= flow >> FINE_BITS
    for sweep in range(SMOOTHING_SWEEPS):
        for i in range(grid.cell_count):
            cell, flow = grid.cell_count - 1 - i if sweep & 1 else i, 0
            for taken in range(4 * cell, 4 * cell + 4):
                flow += smooth[grid.steps[taken]]
            smooth[cell] = (length * surplus[cell] + SMOOTHING * flow) // (1 + 4 * SMOOTHING)
    for cell in range(grid.cell_count):
        ascent.shares.potentials[cell] += smooth[cell]
    for _ in range(LEVELLING_SWEEPS):
        level_cliffs(ascent.shares.potentials, grid)


cdef inline void level_cliffs(int32_t* potentials, const Grid* grid) noexcept nogil:
    """Where a step raises the potential by more than it costs, move both of its ends."""
    cdef int taken, excess
    for taken in range(4 * grid.cell_count):
        excess = (potentials[grid.steps[taken]] - potentials[taken // 4] - FINE) >> 1
        if excess > 0:
            potentials[grid.steps[taken]] -= excess
            potentials[taken // 4] += excess


cdef inline void move_shares(Ascent* ascent, const Grid* grid, int length) noexcept nogil:
    cdef int16_t* shares
    cdef int16_t* uses
    cdef int taken, part, gain, gains
    for taken in range(4 * grid.cell_count):
        shares, uses = ascent.shares.steps[taken].part, ascent.subgradient.uses[taken].part
        gains = 0
        for part in range(PARTS):
            gain = uses[part] * length >> FINE_BITS
            shares[part] += gain
            gains |= gain
        if gains:
            normalize(shares)


cdef inline void normalize(int16_t* shares) noexcept nogil:
    """Take the same from every share that has it, until they add up to no more than `FINE`."""
    cdef int part, total, count
    cdef int16_t cut = 0
    while True:
        total = count = 0
        for part in range(PARTS):
            shares[part] = max(<int16_t>(shares[part] - cut), <int16_t>0)
            total += shares[part]
            count += shares[part] > 0
        if total <= FINE:
            return
        cut = (total - FINE + count - 1) // count
