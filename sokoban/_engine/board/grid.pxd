# The part of a level that never changes: its floor, and where the boxes start and must end.
#
# Only floor that is joined to the player's cell counts. It is cropped, and transposed so that
# rows are the short side: any board of 256 tiles then fits four words, with a stride below 64.

from libc.stdint cimport int32_t, uint32_t, uint8_t
from libc.stdlib cimport abs

from sokoban._engine.board.bitboard cimport Cell, Word, bit_of, holds
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.memory cimport Memory, allocate, release

cdef enum:
    # Directions, which also name the sides of a box. A set of them is a mask of four bits.
    UP = 0
    LEFT = 1
    DOWN = 2
    RIGHT = 3
    ALL_SIDES = 15

cdef enum:
    # The two search directions: from the start by pushes, and from the end by pulls.
    FORWARD = 0
    BACKWARD = 1


cdef struct Point:
    int32_t row
    int32_t column


cdef struct Grid:
    int cell_count
    int floor_count
    int stride
    int words
    int box_count
    Cell player
    Cell* goals[2]  # By search direction: the targets, and the cells where the boxes start.
    uint8_t* goal_dirs  # By cell: bit `search_dir` is set on that search direction's goals.
    Cell* steps  # By cell and direction: the next cell, or the same one before a wall.
    uint32_t* keys  # By cell: a placement of boxes hashes to the sum of its keys.
    Word* floor
    Word* has_left  # Floor with floor to its left; likewise `has_right`.
    Word* has_right
    Word* targets
    bint is_stranded  # A box or an empty target is walled off, so there is no solution.
    bint is_transposed
    int first_tile  # Cell 0's index in the level's tiles.
    int tile_width


cdef inline int opposite(int direction) noexcept nogil:
    return direction ^ 2


cdef inline unsigned opposites(unsigned directions) noexcept nogil:
    return (directions << 2 | directions >> 2) & ALL_SIDES


cdef inline Cell step(const Grid* grid, size_t cell, size_t direction) noexcept nogil:
    invariant(cell < <size_t>grid.cell_count)
    invariant(direction < 4)
    return grid.steps[4 * cell + direction]


cdef inline bint is_floor(const Grid* grid, size_t cell) noexcept nogil:
    return holds(grid.floor, cell)


cdef inline bint is_goal(const Grid* grid, int search_dir, size_t cell) noexcept nogil:
    return grid.goal_dirs[cell] >> search_dir & 1


cdef inline Point point_at(const Grid* grid, int cell) noexcept nogil:
    return Point(cell // grid.stride, cell % grid.stride)


cdef inline int steps_apart(Point first, Point second) noexcept nogil:
    """Return the Manhattan distance."""
    return abs(first.row - second.row) + abs(first.column - second.column)


cdef inline int tile_of(const Grid* grid, int cell) noexcept nogil:
    cdef Point point = point_at(grid, cell)
    if grid.is_transposed:
        point = Point(point.column, point.row)
    return grid.first_tile + point.row * grid.tile_width + point.column


cdef inline Cell cell_of(const Grid* grid, int tile) noexcept nogil:
    cdef int row = (tile - grid.first_tile) // grid.tile_width
    cdef int column = (tile - grid.first_tile) % grid.tile_width
    return column * grid.stride + row if grid.is_transposed else row * grid.stride + column


cdef inline int tile_direction(const Grid* grid, int direction) noexcept nogil:
    return direction ^ grid.is_transposed


cdef inline bint build_grid(
    Grid* grid, Memory* memory, const char* tiles, int height, int width
) noexcept nogil:
    """Read XSB tiles, of which one is the player. Return False if memory runs out."""
    cdef int32_t* stack = <int32_t*>allocate(memory, height * width * (sizeof(int32_t) + 1))
    if not stack:
        return False
    cdef uint8_t* is_inside = <uint8_t*>(stack + height * width)
    crop(grid, tiles, height, width, is_inside, stack)
    count_boxes(grid, tiles, height * width, is_inside)
    if allocate_grid(grid, memory):
        lay_floor(grid, tiles, is_inside)
    release(memory, stack)
    return not memory.exhausted


cdef inline void crop(
    Grid* grid, const char* tiles, int height, int width, uint8_t* is_inside, int32_t* stack
) noexcept nogil:
    """Mark the tiles that are joined to the player, and fit the grid round them."""
    cdef int top = height, bottom = 0, left = width, right = 0
    cdef int count = 1, tile = 0, row, column, beside, direction
    cdef int[4] offsets = [-width, -1, width, 1]
    cdef bint[4] at_edge
    while tiles[tile] not in b"@+":
        tile += 1
    stack[0], is_inside[tile] = tile, True
    while count:
        count -= 1
        tile = stack[count]
        row, column = tile // width, tile % width
        top, bottom = min(top, row), max(bottom, row)
        left, right = min(left, column), max(right, column)
        grid.floor_count += 1
        at_edge = [row == 0, column == 0, row == height - 1, column == width - 1]
        for direction in range(4):
            beside = tile + offsets[direction]
            if not at_edge[direction] and tiles[beside] != b"#" and not is_inside[beside]:
                stack[count], is_inside[beside] = beside, True
                count += 1
    grid.is_transposed = right - left > bottom - top
    grid.stride = min(right - left, bottom - top) + 1
    grid.cell_count = (right - left + 1) * (bottom - top + 1)
    grid.words = (grid.cell_count + 63) // 64
    grid.first_tile, grid.tile_width = top * width + left, width


cdef inline void count_boxes(
    Grid* grid, const char* tiles, int tile_count, const uint8_t* is_inside
) noexcept nogil:
    cdef int tile, target_count = 0
    for tile in range(tile_count):
        if tiles[tile] in b"$*.+":
            if is_inside[tile]:
                grid.box_count += tiles[tile] in b"$*"
                target_count += tiles[tile] != b"$"
            elif tiles[tile] != b"*":
                grid.is_stranded = True
    if grid.is_stranded or target_count != grid.box_count:
        grid.is_stranded, grid.box_count = True, 0


cdef inline bint allocate_grid(Grid* grid, Memory* memory) noexcept nogil:
    cdef int words = max(grid.words, 4)  # A fixed width may be wider than the board.
    grid.floor = <Word*>allocate(memory, 4 * words * sizeof(Word))
    grid.goals[FORWARD] = <Cell*>allocate(memory, 2 * grid.box_count * sizeof(Cell))
    grid.goal_dirs = <uint8_t*>allocate(memory, grid.cell_count)
    grid.steps = <Cell*>allocate(memory, 4 * grid.cell_count * sizeof(Cell))
    grid.keys = <uint32_t*>allocate(memory, grid.cell_count * sizeof(uint32_t))
    if memory.exhausted:
        return False
    grid.has_left, grid.has_right = grid.floor + words, grid.floor + 2 * words
    grid.targets = grid.floor + 3 * words
    grid.goals[BACKWARD] = grid.goals[FORWARD] + grid.box_count
    return True


cdef inline void lay_floor(Grid* grid, const char* tiles, const uint8_t* is_inside) noexcept nogil:
    cdef int[2] goal_counts = [0, 0]
    cdef int across = grid.tile_width if grid.is_transposed else 1
    cdef int row, column, tile, direction, cell = 0
    for row in range(grid.cell_count // grid.stride):
        tile = tile_of(grid, cell)
        for column in range(grid.stride):
            for direction in range(4):
                grid.steps[4 * cell + direction] = cell
            if is_inside[tile]:
                add_floor(grid, cell, row, column)
                if tiles[tile] != b" ":
                    add_piece(grid, cell, tiles[tile], goal_counts)
            cell, tile = cell + 1, tile + across


cdef inline void add_floor(Grid* grid, int cell, int row, int column) noexcept nogil:
    """Add a cell, and join it to the floor that was laid before it."""
    cdef int above = cell - grid.stride, left = cell - 1
    grid.floor[cell >> 6] |= bit_of(cell)
    grid.keys[cell] = scrambled(cell)
    if row and is_floor(grid, above):
        grid.steps[4 * cell + UP], grid.steps[4 * above + DOWN] = above, cell
    if column and is_floor(grid, left):
        grid.steps[4 * cell + LEFT], grid.steps[4 * left + RIGHT] = left, cell
        grid.has_left[cell >> 6] |= bit_of(cell)
        grid.has_right[left >> 6] |= bit_of(left)


cdef inline void add_piece(Grid* grid, int cell, char tile, int* goal_counts) noexcept nogil:
    if tile in b"@+":
        grid.player = cell
    if tile in b".*+" and not grid.is_stranded:
        add_goal(grid, FORWARD, cell, goal_counts)
        grid.targets[cell >> 6] |= bit_of(cell)
    if tile in b"$*" and not grid.is_stranded:
        add_goal(grid, BACKWARD, cell, goal_counts)


cdef inline void add_goal(Grid* grid, int search_dir, int cell, int* counts) noexcept nogil:
    grid.goals[search_dir][counts[search_dir]] = cell
    grid.goal_dirs[cell] |= 1 << search_dir
    counts[search_dir] += 1


cdef inline uint32_t scrambled(Word number) noexcept nogil:
    cdef Word golden_ratio = 0x9E3779B97F4A7C15ULL
    number = (number + 1) * golden_ratio
    number = (number ^ number >> 29) * golden_ratio
    return ((number ^ number >> 32) * golden_ratio) >> 32
