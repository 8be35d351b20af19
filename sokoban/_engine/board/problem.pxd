# All that is worked out about a level before any search: its grid, spots and distances.

from sokoban._engine.board.bitboard cimport MAX_CELLS
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, build_grid
from sokoban._engine.board.spots cimport Spots, build_spots
from sokoban._engine.heuristics.distances cimport Distances, build_distances
from sokoban._engine.storage.memory cimport Memory
from sokoban._engine.work cimport Work


cdef struct Problem:
    Grid grid
    Spots spots
    Distances distances[2]  # By search direction.
    bint boxes_may_leave  # In the relaxed game, whose targets need not be filled.


cdef inline int check_tiles(bytes tiles, int width) except -1:
    """Refuse what `build_problem` could not read safely. A valid level always passes."""
    if width < 1 or len(tiles) % width or len(tiles) > MAX_CELLS:
        raise ValueError("the tiles do not make a board of this width")
    if b"@" not in tiles and b"+" not in tiles:
        raise ValueError("the board has no player")
    return 0


cdef inline bint build_problem(
    Problem* problem, Memory* memory, const char* tiles, int height, int width, bint with_tables
) noexcept nogil:
    """Fill a zeroed `problem`, or return False if memory runs out. Tables are for matchings."""
    cdef Grid* grid = &problem.grid
    cdef Spots* spots = &problem.spots
    cdef Distances* distances = problem.distances
    return (
        build_grid(grid, memory, tiles, height, width)
        and build_spots(spots, grid, memory)
        and build_distances(&distances[FORWARD], grid, spots, FORWARD, with_tables, memory)
        and build_distances(&distances[BACKWARD], grid, spots, BACKWARD, with_tables, memory)
    )


cdef inline Work work_to_build(const Problem* problem) noexcept nogil:
    cdef const Grid* grid = &problem.grid
    cdef int columns = grid.box_count if problem.distances[FORWARD].table else 0
    return 1000 + 20 * grid.cell_count + grid.floor_count * (80 + 12 * columns)
