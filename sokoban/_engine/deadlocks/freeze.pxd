# Freeze deadlocks: boxes that each wait for another of them to move first.
#
# Sound for every objective and in both search directions: such boxes never move again, so the
# position is dead if one of them is off its goals.

from sokoban._engine.board.bitboard cimport Bits, Cell, clear, has, lowest_bit, toggle
from sokoban._engine.board.grid cimport ALL_SIDES, Grid, is_goal, step
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.successors.flood cimport sides_in
from sokoban._engine.successors.rules cimport far_cell, open_directions

cdef enum:
    MAX_CLUSTER = 24  # Boxes past these are taken to be free, which only misses deadlocks.


cdef inline bint can_move(
    const Problem* problem, int search_dir, Bits* boxes, Cell cell
) noexcept nogil:
    cdef const Grid* grid = &problem.grid
    cdef unsigned sides = ALL_SIDES & ~sides_in(grid, boxes, cell)
    cdef unsigned live = problem.distances[search_dir].directions[cell]
    return open_directions(grid, search_dir, boxes, cell, sides) & live != 0


cdef inline bint is_frozen_off_goal(
    const Problem* problem, int search_dir, Bits* boxes, Cell moved
) noexcept nogil:
    """Return whether the box that just moved is frozen, along with some box off its goals."""
    return not can_move(problem, search_dir, boxes, moved) and (
        has_dead_cluster(problem, search_dir, boxes, moved)
    )


cdef inline bint has_dead_cluster(
    const Problem* problem, int search_dir, Bits* boxes, Cell moved
) noexcept nogil:
    cdef const Grid* grid = &problem.grid
    cdef Cell[MAX_CLUSTER] cluster
    cdef Bits frozen
    cdef int count = 1, i = 0, direction
    cdef unsigned directions
    cdef Cell cell, blocker
    cdef int j
    clear(&frozen, grid.words)
    toggle(&frozen, moved)
    cluster[0] = moved
    # Gather the boxes that bar the moved one, and those that bar them.
    while i < count:
        cell = cluster[i]
        i += 1
        directions = problem.distances[search_dir].directions[cell]
        while directions:
            direction = lowest_bit(directions)
            directions &= directions - 1
            for j in range(2):
                blocker = far_cell(
                    grid, search_dir, cell, direction
                ) if j else step(grid, cell, direction)
                if has(boxes, blocker) and not has(&frozen, blocker) and count < MAX_CLUSTER:
                    if not can_move(problem, search_dir, boxes, blocker):
                        toggle(&frozen, blocker)
                        cluster[count] = blocker
                        count += 1
    # Take away each that can move, until the rest hold one another.
    i = count
    while i:
        i -= 1
        if can_move(problem, search_dir, &frozen, cluster[i]):
            if i == 0:
                return False
            toggle(&frozen, cluster[i])
            count -= 1
            cluster[i] = cluster[count]
            i = count
    for i in range(count):
        if not is_goal(grid, search_dir, cluster[i]):
            return True
    return False
