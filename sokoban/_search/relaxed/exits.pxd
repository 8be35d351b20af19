# Routes by which one box leaves the board at no cost, while the others stand still.

from libc.stdint cimport uint32_t, uint8_t

from sokoban._engine.board.bitboard cimport Bits, Cell, lowest_bit, toggle
from sokoban._engine.board.grid cimport ALL_SIDES, Grid, step
from sokoban._engine.board.spots cimport Spot, spot_cell
from sokoban._engine.storage.memory cimport Memory, allocate
from sokoban._engine.successors.flood cimport flood, is_bypassed, sides_in
from sokoban._engine.successors.move_sets cimport Move, move_direction
from sokoban._engine.successors.rules cimport open_directions, player_side
from sokoban._engine.work cimport Work
from sokoban._search.relaxed.costs cimport Costs, spot_after, spot_before

cdef enum:
    ANY_TARGET = -1


cdef struct Exits:
    const Costs* costs
    uint8_t* tight  # By spot: the directions that cost nothing.
    uint32_t* tried  # By move: the number of the last look that tried it.
    uint32_t look
    Move* route  # It makes no move twice.
    uint8_t* untried  # For each move of the route: the directions that remain beside it.
    int length
    Work work


cdef inline bint start_exits(Exits* exits, const Costs* costs, Memory* memory) noexcept nogil:
    cdef size_t spot_count = 4 * costs.problem.grid.cell_count, move
    exits.costs = costs
    exits.tight = <uint8_t*>allocate(memory, spot_count)
    exits.tried = <uint32_t*>allocate(memory, spot_count * sizeof(uint32_t))
    exits.route = <Move*>allocate(memory, spot_count * sizeof(Move))
    exits.untried = <uint8_t*>allocate(memory, spot_count)
    if memory.exhausted:
        return False
    for move in range(spot_count):
        if not costs.of_move[move]:
            exits.tight[spot_before(costs, move)] |= 1 << move_direction(move)
    return True


cdef inline bint find_exit(
    Exits* exits, Bits* occupied, Spot spot, unsigned sides, int target
) noexcept nogil:
    """Set the route of the box on `spot`, if it has one. The player can reach these `sides`."""
    cdef const Grid* grid = &exits.costs.problem.grid
    cdef Cell start = spot_cell(spot)
    cdef Move move
    cdef int depth = 0, side
    cdef bint is_found = ends_here(exits, spot, target)
    exits.look += 1
    toggle(occupied, start)
    exits.route[0], exits.untried[0] = spot & ~3, open_moves(exits, occupied, spot, sides)
    while not is_found and depth >= 0:
        if not exits.untried[depth]:
            depth -= 1
            continue
        move = exits.route[depth] = exits.route[depth] & ~3 | lowest_bit(exits.untried[depth])
        exits.untried[depth] &= exits.untried[depth] - 1
        if exits.tried[move] == exits.look:
            continue
        exits.tried[move] = exits.look
        exits.work += 25
        spot = spot_after(exits.costs, move)
        depth += 1
        is_found = exits.costs.leaves[move] or ends_here(exits, spot, target)
        side = player_side(exits.costs.search_dir, move_direction(move))
        sides = sides_after(exits, occupied, spot_cell(spot), step(grid, spot_cell(spot), side))
        exits.route[depth] = spot & ~3
        exits.untried[depth] = open_moves(exits, occupied, spot, sides)
    toggle(occupied, start)
    exits.length = depth
    return is_found


cdef inline bint ends_here(const Exits* exits, Spot spot, int target) noexcept nogil:
    cdef bint is_wanted = target in (ANY_TARGET, spot_cell(spot))
    return is_wanted and not exits.costs.of_stop[spot]


cdef inline unsigned open_moves(
    const Exits* exits, Bits* others, Spot spot, unsigned sides
) noexcept nogil:
    cdef const Grid* grid = &exits.costs.problem.grid
    return exits.tight[spot] & open_directions(
        grid, exits.costs.search_dir, others, spot_cell(spot), sides
    )


cdef inline unsigned sides_after(Exits* exits, Bits* others, Cell box, Cell player) noexcept nogil:
    cdef const Grid* grid = &exits.costs.problem.grid
    cdef Bits region
    cdef unsigned sides
    toggle(others, box)
    if is_bypassed(grid, others, box):
        sides = ALL_SIDES & ~sides_in(grid, others, box)
    else:
        flood(grid, others, player, &region)
        exits.work += 25 * grid.words
        sides = sides_in(grid, &region, box)
    toggle(others, box)
    return sides
