# How far a position is from one that a search of the other search direction has reached: the
# cheapest matching of the boxes of one to those of the other.

from libc.stdint cimport int16_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport Cell, holds, toggle
from sokoban._engine.board.box cimport Box, box_spot
from sokoban._engine.board.grid cimport Grid
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot
from sokoban._engine.heuristics.distances cimport (
    FAR, MAX_TABLE_GOALS, Distances, build_distances, distance_row
)
from sokoban._engine.heuristics.matching cimport Matching, cost_after, rematch, start_matching
from sokoban._engine.storage.memory cimport Memory, release
from sokoban._engine.work cimport Work
from sokoban._search.fess.position cimport MAX_BOXES, Board, Position


cdef struct FrontToFront:
    Board cells  # Of the destination's boxes.
    Distances distances
    Matching matching
    # By goal: what the other boxes' matching costs if the box that is singled out takes it.
    int16_t others[MAX_TABLE_GOALS]


cdef inline bint start_front(
    FrontToFront* front, const Problem* problem, int search_dir, const Position* destination,
    Memory* memory,
) noexcept nogil:
    """Without a destination, it heads for the goals."""
    cdef Cell[MAX_BOXES] cells
    cdef Grid grid = problem.grid
    cdef int i
    end_front(front, memory)
    for i in range(grid.box_count):
        cells[i] = destination.boxes[i].cell if destination else grid.goals[search_dir][i]
        toggle(&front.cells, cells[i])
    grid.goals[search_dir], grid.player = cells, destination.player if destination else grid.player
    if not build_distances(&front.distances, &grid, &problem.spots, search_dir, True, memory):
        return False
    cap_distances(&front.distances, &grid)
    start_matching(&front.matching, &front.distances, search_dir, grid.box_count, memory)
    front.matching.keeps_placed = True
    return not memory.exhausted


cdef inline void end_front(FrontToFront* front, Memory* memory) noexcept nogil:
    release(memory, front.distances.nearest)
    release(memory, front.distances.directions)
    release(memory, front.distances.movable)
    release(memory, front.distances.table)
    release(memory, front.matching.chains)
    memset(front, 0, sizeof(FrontToFront))


cdef inline bint is_placed(const FrontToFront* front, Cell cell) noexcept nogil:
    """In a sub-search of another feature set, no box is."""
    return holds(front.cells.word, cell)


cdef inline void cap_distances(Distances* distances, const Grid* grid) noexcept nogil:
    """A live position may not reach the destination, so no distance is infinite."""
    cdef int16_t cap = min((FAR - 1) // grid.box_count, grid.floor_count)
    cdef int i
    for i in range(4 * grid.cell_count):
        distances.nearest[i] = min(distances.nearest[i] or cap, cap)
    for i in range(4 * grid.cell_count * distances.row_length):
        distances.table[i] = min(distances.table[i], cap)


cdef inline Work match_root(const FrontToFront* front, Position* position) noexcept nogil:
    """The boxes that are in place go first, so that each takes its own cell. Return the work."""
    cdef int i, placed = 0
    if not front.distances.table:
        return 0
    for i in range(position.count):
        if is_placed(front, position.boxes[i].cell):
            position.boxes[placed], position.boxes[i] = position.boxes[i], position.boxes[placed]
            placed += 1
    for i in range(position.count):
        rematch(&front.matching, position.boxes, i + 1, i)
    return position.count * (position.count - placed + 4) * (position.count + 8)


cdef inline void match_moved(
    const FrontToFront* front, Position* position, int moved
) noexcept nogil:
    """A box that lands on a goal takes it from the box that had it."""
    cdef Box* boxes = position.boxes
    cdef int search_dir = front.matching.search_dir, i
    if not front.distances.table:
        return
    cdef const int16_t* row = distance_row(&front.distances, box_spot(&boxes[moved]))
    for i in range(position.count if is_placed(front, boxes[moved].cell) else 0):
        if not row[boxes[i].goal[search_dir]]:
            boxes[moved].goal[search_dir], moved = boxes[i].goal[search_dir], i
            break
    rematch(&front.matching, boxes, position.count, moved)


cdef inline void single_out(FrontToFront* front, const Box* box) noexcept nogil:
    """Lay out one box's column of the prepared matching, so that pricing its moves vectorises."""
    cdef const Matching* matching = &front.matching
    cdef int goal, rest, own = box.goal[matching.search_dir], length = front.distances.row_length
    if not front.distances.table:
        return
    rest = matching.cost - distance_row(&front.distances, box_spot(box))[own]
    for goal in range(length):
        front.others[goal] = (
            rest + matching.chains[goal * length + own] if goal < matching.count else FAR
        )


cdef inline int distance_after(const FrontToFront* front, const Box* box, Spot spot) noexcept nogil:
    """Return the distance once the box that is singled out has moved to `spot`."""
    cdef bint needs_rematch
    if not front.distances.table:
        return cost_after(&front.matching, box, spot, &needs_rematch)
    cdef const int16_t* row = distance_row(&front.distances, spot)
    cdef int16_t least = FAR
    cdef int goal
    for goal in range(front.distances.row_length):
        least = min(least, <int16_t>(row[goal] + front.others[goal]))
    return least
