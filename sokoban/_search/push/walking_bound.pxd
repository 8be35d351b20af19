# A bound on walking, from the displacement: the sum of the boxes' coordinates, less the player's.
#
# A push moves a box and the player alike, so only a step that is no push changes the displacement,
# by 1. The distance from one displacement to another therefore bounds the walking between their
# positions. It is consistent, and adds to any bound on pushes.

from sokoban._engine.board.bitboard cimport MAX_CELLS
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, Point, point_at
from sokoban._engine.board.placement cimport is_end
from sokoban._engine.storage.memory cimport Memory, allocate
from sokoban._search.push.node_store cimport Node


cdef struct WalkingBound:
    Point* points  # By cell.
    # By search direction, the corners of a rectangle round the displacements that it may end with.
    Point least[2]
    Point most[2]
    Point box_sum  # Of the node that is being expanded.


cdef inline bint start_walking_bound(
    WalkingBound* bound, const Grid* grid, Memory* memory
) noexcept nogil:
    cdef Point[2] sums = [Point(0, 0), Point(0, 0)]
    cdef int cell, search_dir, i
    bound.points = <Point*>allocate(memory, grid.cell_count * sizeof(Point))
    if not bound.points:
        return False
    for cell in range(grid.cell_count):
        bound.points[cell] = point_at(grid, cell)
    for search_dir in range(2):
        for i in range(grid.box_count):
            sums[search_dir] = added(
                sums[search_dir], bound.points[grid.goals[search_dir][i]]
            )
    bound.least[BACKWARD] = less(sums[BACKWARD], bound.points[grid.player])
    bound.most[BACKWARD] = bound.least[BACKWARD]
    bound.least[FORWARD], bound.most[FORWARD] = sums[FORWARD], Point(-MAX_CELLS, -MAX_CELLS)
    for cell in range(grid.cell_count):
        if is_end(grid, FORWARD, cell):
            allow_end(bound, less(sums[FORWARD], bound.points[cell]))
    return True


cdef inline void allow_end(WalkingBound* bound, Point displacement) noexcept nogil:
    cdef Point least = bound.least[FORWARD], most = bound.most[FORWARD]
    bound.least[FORWARD] = Point(
        min(least.row, displacement.row), min(least.column, displacement.column)
    )
    bound.most[FORWARD] = Point(
        max(most.row, displacement.row), max(most.column, displacement.column)
    )


cdef inline Point added(Point first, Point second) noexcept nogil:
    return Point(first.row + second.row, first.column + second.column)


cdef inline Point less(Point first, Point second) noexcept nogil:
    return Point(first.row - second.row, first.column - second.column)


cdef inline void prepare_walking_bound(
    WalkingBound* bound, const Box* boxes, int count
) noexcept nogil:
    cdef int i
    bound.box_sum = Point(0, 0)
    for i in range(count):
        bound.box_sum = added(bound.box_sum, bound.points[boxes[i].cell])


cdef inline int steps_to_end(
    const WalkingBound* bound, int search_dir, const Box* boxes, const Node* child
) noexcept nogil:
    cdef const Point* points = bound.points
    cdef Point displacement = less(
        added(bound.box_sum, points[child.cell]),
        added(points[boxes[child.moved].cell], points[child.player]),
    )
    cdef Point below = less(bound.least[search_dir], displacement)
    cdef Point above = less(displacement, bound.most[search_dir])
    return max(0, below.row, above.row) + max(0, below.column, above.column)
