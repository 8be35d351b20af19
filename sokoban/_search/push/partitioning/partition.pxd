# A cost partition: how the cost of each step of the player is shared among the projections.
#
# A potential on the cells first makes the steps that raise it cheaper, and the steps back dearer.
# That changes the cost of a path only by the potentials at its ends. What a step then costs is
# split into parts: one for each goal, and one that only a move of a box pays. Any such split gives
# an admissible bound. `ascent` finds a good one.
#
# All of it is in integers, so that a search takes the same course on every machine.

from libc.stdint cimport int16_t, int32_t

from sokoban._engine.board.grid cimport Grid, step
from sokoban._engine.heuristics.simd cimport LANES
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.memory cimport Memory, allocate

cdef enum:
    MAX_PARTITION_BOXES = LANES
    # The parts of a step's cost. That of goal `i` is number `i`.
    BOX_MOVE = LANES
    PARTS = LANES + 1
    STEP_COST = 128
    FINE_BITS = 12
    FINE = 1 << FINE_BITS  # What stands for 1 while a partition is being sought.


cdef struct Parts:
    int16_t part[PARTS]


cdef struct Partition:
    Parts* steps  # By cell and direction.
    int32_t* potentials  # By cell.


cdef inline void allocate_partition(
    Partition* partition, const Grid* grid, Memory* memory
) noexcept nogil:
    partition.steps = <Parts*>allocate(memory, 4 * grid.cell_count * sizeof(Parts))
    partition.potentials = <int32_t*>allocate(memory, grid.cell_count * sizeof(int32_t))


cdef inline void set_costs(
    Partition* costs, const Partition* shares, const Grid* grid
) noexcept nogil:
    """Turn `shares` of `FINE` into costs, which are never negative and never add up to too much."""
    cdef int32_t* potentials = costs.potentials
    cdef int cell, direction, part
    cdef int16_t whole, rest
    cdef Parts parts
    for cell in range(grid.cell_count):
        potentials[cell] = shares.potentials[cell] // (FINE // STEP_COST)
    cut_cliffs(potentials, grid)
    for cell in range(grid.cell_count):
        for direction in range(4):
            whole = rest = STEP_COST + potentials[cell] - potentials[step(grid, cell, direction)]
            parts = shares.steps[4 * cell + direction]
            for part in range(BOX_MOVE):
                parts.part[part] = whole * parts.part[part] >> FINE_BITS
                rest -= parts.part[part]
            invariant(rest >= 0)
            parts.part[BOX_MOVE] = rest
            costs.steps[4 * cell + direction] = parts


cdef inline void cut_cliffs(int32_t* potentials, const Grid* grid) noexcept nogil:
    """Lower potentials until no step raises them by more than it costs."""
    cdef bint has_changed = True
    cdef int cell, direction, most
    while has_changed:
        has_changed = False
        for cell in range(grid.cell_count):
            most = potentials[cell]
            for direction in range(4):
                most = min(most, potentials[step(grid, cell, direction)] + STEP_COST)
            has_changed |= most != potentials[cell]
            potentials[cell] = most
