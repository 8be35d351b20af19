# Placements of the boxes: how to go through one, change one, and set out from either end.

from libc.stdint cimport uint8_t

from sokoban._engine.board.bitboard cimport Bits, Cell, Word, has, lowest_bit, toggle
from sokoban._engine.board.box cimport Box, move_to_spot
from sokoban._engine.board.grid cimport (
    FORWARD, Grid, cell_of, is_goal, opposite, step, tile_direction, tile_of
)
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport spot_facing
from sokoban._engine.invariants cimport invariant
from sokoban._engine.successors.move_sets cimport Move, move_cell, move_direction, move_of

cdef enum:
    NO_CELL = -1


cdef inline int next_cell(const Grid* grid, const Word* cells, int after) noexcept nogil:
    """Return the first of `cells` beyond `after`, which may be `NO_CELL`; or else `NO_CELL`."""
    cdef int i = (after + 1) >> 6
    if i == grid.words:
        return NO_CELL
    cdef Word rest = cells[i] & ~<Word>0 << ((after + 1) & 63)
    while not rest:
        i += 1
        if i == grid.words:
            return NO_CELL
        rest = cells[i]
    return 64 * i + lowest_bit(rest)


cdef inline bint is_within(const Grid* grid, const Word* part, const Word* whole) noexcept nogil:
    cdef int i
    for i in range(grid.words):
        if part[i] & ~whole[i]:
            return False
    return True


cdef inline void move_box(Bits* occupied, Cell left, Cell entered) noexcept nogil:
    invariant(has(occupied, left))
    toggle(occupied, left)
    invariant(not has(occupied, entered))
    toggle(occupied, entered)


cdef inline void place_root(
    const Problem* problem, int search_dir, Cell player, Box* boxes
) noexcept nogil:
    """Put the boxes on the spots that `search_dir` sets out from."""
    cdef const Grid* grid = &problem.grid
    cdef int i
    for i in range(grid.box_count):
        move_to_spot(
            &boxes[i], spot_facing(&problem.spots, grid, grid.goals[not search_dir][i], player)
        )


cdef inline bint is_end(const Grid* grid, int search_dir, Cell player) noexcept nogil:
    """Return whether the player may end here: after a last push, or going backward at the start."""
    cdef int side
    if search_dir != FORWARD:
        return player == grid.player
    for side in range(4):
        if is_goal(grid, FORWARD, step(grid, player, side)):
            if step(grid, player, opposite(side)) != player:
                return not is_goal(grid, FORWARD, player)
    return False


cdef inline int new_ending(const Grid* grid, const uint8_t* covered, int index) noexcept nogil:
    """Return the cell at side `index % 4` of target `index // 4`, or `NO_CELL`.

    A solution ends with the player beside a target. `covered` has, by target, the sides that lie
    in the regions of earlier endings, so that each region comes up once.
    """
    cdef int target = index >> 2, side = index & 3
    cdef int cell = step(grid, grid.goals[FORWARD][target], side)
    return NO_CELL if covered[target] >> side & 1 or is_goal(grid, FORWARD, cell) else cell


cdef inline void cover_ending(const Grid* grid, uint8_t* covered, const Box* boxes) noexcept nogil:
    """Record the sides of the boxes of a backward root."""
    cdef int i
    for i in range(grid.box_count):
        covered[i] |= boxes[i].sides


cdef inline Move tile_push(const Grid* grid, Move push) noexcept nogil:
    """Return a push as Python takes it: four times the box's tile, plus its direction."""
    return move_of(tile_of(grid, move_cell(push)), tile_direction(grid, move_direction(push)))


cdef inline Move cell_push(const Grid* grid, Move push) noexcept nogil:
    """Undo `tile_push`."""
    return move_of(cell_of(grid, move_cell(push)), tile_direction(grid, move_direction(push)))


cdef inline void to_tiles(const Grid* grid, Move* pushes, size_t count) noexcept nogil:
    cdef size_t i
    for i in range(count):
        pushes[i] = tile_push(grid, pushes[i])
