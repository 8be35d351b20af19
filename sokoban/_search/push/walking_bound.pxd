# A bound on walking, from the drift: the sum of the boxes' coordinates, less the player's.
#
# A push moves a box and the player alike, so only a step that is no push changes the drift, by 1.
# The distance from one drift to another therefore bounds the walking between their positions. It
# is consistent, and adds to any bound on pushes.

from sokoban._engine.board.bitboard cimport MAX_CELLS, Cell
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, Point, is_goal, point_at, step
from sokoban._engine.storage.memory cimport Memory, allocate


cdef struct Drifts:
    Point* points  # By cell.
    # By way, the corners of a rectangle round the drifts that it may end with.
    Point least[2]
    Point most[2]


cdef inline bint start_drifts(Drifts* drifts, const Grid* grid, Memory* memory) noexcept nogil:
    cdef Point[2] sums = [Point(0, 0), Point(0, 0)]
    cdef Cell player
    cdef int cell, way, i, side
    drifts.points = <Point*>allocate(memory, grid.cell_count * sizeof(Point))
    if not drifts.points:
        return False
    for cell in range(grid.cell_count):
        drifts.points[cell] = point_at(grid, cell)
    for way in range(2):
        for i in range(grid.box_count):
            sums[way] = added(sums[way], drifts.points[grid.goals[way][i]])
    drifts.least[BACKWARD] = less(sums[BACKWARD], drifts.points[grid.player])
    drifts.most[BACKWARD] = drifts.least[BACKWARD]
    drifts.least[FORWARD], drifts.most[FORWARD] = sums[FORWARD], Point(-MAX_CELLS, -MAX_CELLS)
    for i in range(grid.box_count):
        for side in range(4):  # The last push leaves the player beside a target.
            player = step(grid, grid.goals[FORWARD][i], side)
            if not is_goal(grid, FORWARD, player):
                allow_end(drifts, less(sums[FORWARD], drifts.points[player]))
    return True


cdef inline void allow_end(Drifts* drifts, Point drift) noexcept nogil:
    cdef Point least = drifts.least[FORWARD], most = drifts.most[FORWARD]
    drifts.least[FORWARD] = Point(min(least.row, drift.row), min(least.column, drift.column))
    drifts.most[FORWARD] = Point(max(most.row, drift.row), max(most.column, drift.column))


cdef inline Point added(Point first, Point second) noexcept nogil:
    return Point(first.row + second.row, first.column + second.column)


cdef inline Point less(Point first, Point second) noexcept nogil:
    return Point(first.row - second.row, first.column - second.column)


cdef inline Point sum_of(const Drifts* drifts, const Box* boxes, int count) noexcept nogil:
    cdef Point total = Point(0, 0)
    cdef int i
    for i in range(count):
        total = added(total, drifts.points[boxes[i].cell])
    return total


cdef inline Point drift_after(
    const Drifts* drifts, Point box_sum, Cell left, Cell entered, Cell player
) noexcept nogil:
    cdef const Point* points = drifts.points
    return less(added(box_sum, points[entered]), added(points[left], points[player]))


cdef inline int steps_to_end(const Drifts* drifts, int way, Point drift) noexcept nogil:
    cdef Point below = less(drifts.least[way], drift), above = less(drift, drifts.most[way])
    return max(0, below.row, above.row) + max(0, below.column, above.column)
