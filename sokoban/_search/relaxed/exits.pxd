# Routes that take one box to a target without reduced cost, while the others stand still.

from libc.stdint cimport uint32_t, uint8_t

from sokoban._engine.board.bitboard cimport Bits, Cell, lowest_bit, toggle
from sokoban._engine.board.grid cimport ALL_SIDES, FORWARD, Grid, opposite
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot, spot_cell, spot_of
from sokoban._engine.storage.memory cimport Memory, allocate
from sokoban._engine.successors.flood cimport flood, is_bypassed, sides_in
from sokoban._engine.successors.move_sets cimport (
    Move, entered_cell, move_cell, move_direction, move_of
)
from sokoban._engine.successors.rules cimport open_directions
from sokoban._search.relaxed.potentials cimport (
    Potentials, reduced_cost_of_push, reduced_cost_of_stop
)

cdef enum:
    ANY_TARGET = -1


cdef struct Exits:
    const Problem* problem
    const Potentials* potentials
    uint8_t* tight  # By spot: the directions that have no reduced cost.
    uint32_t* tried  # By push: the number of the last look that tried it.
    uint32_t look
    Move* route  # Each push is one nearer a target, so it visits no spot twice.
    uint8_t* untried  # For each push of the route: the directions that remain beside it.
    int length
    size_t pushes_tried  # A count of work.


cdef inline bint start_exits(
    Exits* exits, const Problem* problem, const Potentials* potentials, Memory* memory
) noexcept nogil:
    cdef const Grid* grid = &problem.grid
    cdef size_t spot_count = 4 * grid.cell_count, spot
    cdef int direction
    exits.problem, exits.potentials = problem, potentials
    exits.tight = <uint8_t*>allocate(memory, spot_count)
    exits.tried = <uint32_t*>allocate(memory, spot_count * sizeof(uint32_t))
    exits.route = <Move*>allocate(memory, spot_count * sizeof(Move))
    exits.untried = <uint8_t*>allocate(memory, spot_count)
    if memory.exhausted:
        return False
    for spot in range(spot_count):
        for direction in range(4):
            if problem.distances[FORWARD].directions[spot_cell(spot)] >> direction & 1 and (
                problem.spots.joined[spot] >> opposite(direction) & 1
            ):
                exits.tight[spot] |= (
                    not reduced_cost_of_push(
                        potentials, spot, spot_after(problem, move_of(spot_cell(spot), direction))
                    )
                ) << direction
    return True


cdef inline Spot spot_before(const Problem* problem, Move push) noexcept nogil:
    return spot_of(&problem.spots, move_cell(push), opposite(move_direction(push)))


cdef inline Spot spot_after(const Problem* problem, Move push) noexcept nogil:
    cdef int side = opposite(move_direction(push))
    return spot_of(&problem.spots, entered_cell(&problem.grid, push), side)


cdef inline bint find_exit(
    Exits* exits, Bits* occupied, Spot spot, unsigned sides, int target
) noexcept nogil:
    """Set the route of the box on `spot`, if it has one. The player can reach these `sides`."""
    cdef const Grid* grid = &exits.problem.grid
    cdef Cell start = spot_cell(spot)
    cdef Move push
    cdef int depth = 0
    cdef bint is_found = ends_here(exits, spot, target)
    exits.look += 1
    toggle(occupied, start)
    exits.route[0], exits.untried[0] = spot & ~3, open_pushes(exits, occupied, spot, sides)
    while not is_found and depth >= 0:
        if not exits.untried[depth]:
            depth -= 1
            continue
        push = exits.route[depth] = exits.route[depth] & ~3 | lowest_bit(exits.untried[depth])
        exits.untried[depth] &= exits.untried[depth] - 1
        if exits.tried[push] == exits.look:
            continue
        exits.tried[push] = exits.look
        exits.pushes_tried += 1
        spot = spot_after(exits.problem, push)
        depth += 1
        is_found = ends_here(exits, spot, target)
        sides = sides_after(grid, occupied, spot_cell(spot), move_cell(push))
        exits.route[depth] = spot & ~3
        exits.untried[depth] = open_pushes(exits, occupied, spot, sides)
    toggle(occupied, start)
    exits.length = depth
    return is_found


cdef inline bint ends_here(const Exits* exits, Spot spot, int target) noexcept nogil:
    cdef bint is_wanted = target in (ANY_TARGET, spot_cell(spot))
    return is_wanted and not reduced_cost_of_stop(exits.potentials, spot)


cdef inline unsigned open_pushes(
    const Exits* exits, Bits* others, Spot spot, unsigned sides
) noexcept nogil:
    cdef const Grid* grid = &exits.problem.grid
    return exits.tight[spot] & open_directions(grid, FORWARD, others, spot_cell(spot), sides)


cdef inline unsigned sides_after(
    const Grid* grid, Bits* others, Cell box, Cell player
) noexcept nogil:
    cdef Bits region
    cdef unsigned sides
    toggle(others, box)
    if is_bypassed(grid, others, box):
        sides = ALL_SIDES & ~sides_in(grid, others, box)
    else:
        flood(grid, others, player, &region)
        sides = sides_in(grid, &region, box)
    toggle(others, box)
    return sides
