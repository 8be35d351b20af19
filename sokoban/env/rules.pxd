# One step of a game, and its start.
#
# A board is XSB tiles, padded with walls. A level is walled in, so no step leaves its board. The
# planes follow each change of a tile, and are never read.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint8_t
from libc.string cimport memcpy, memset

from sokoban._engine.invariants cimport invariant

cdef enum:
    # What a game last did.
    BLOCKED = 0
    WALKED = 1
    PUSHED = 2
    STARTED = 3

cdef enum:
    RANDOM_LEVEL = -1


cdef struct BitGenerator:
    # NumPy's documented `bitgen_t`. It is declared here, so that building needs no NumPy.
    void* state
    void* next_uint64
    void* next_uint32
    double (*next_double)(void* state) noexcept nogil


cdef struct Tile:
    uint32_t planes  # A byte for each.
    uint8_t ground
    uint8_t with_box
    uint8_t with_player
    uint8_t is_free
    uint8_t is_box


cdef struct Rewards:
    double step
    double box_on
    double box_off
    double solved


cdef struct Game:
    int32_t player
    int32_t boxes_off_target
    BitGenerator* generator


cdef struct Batch:
    Py_ssize_t count
    int width
    int cells
    int offsets[4]  # By action.
    int64_t max_steps
    Rewards rewards
    const Tile* tiles  # By their byte.

    # As in a `LevelSet`.
    int64_t level_count
    const uint8_t* level_tiles
    const int64_t* level_starts
    const int32_t* level_widths
    const double* level_ends  # Of each one's share of the draws, or NULL if they are equal.

    # By game, and the first two by cell.
    uint8_t* boards
    uint32_t* planes
    Game* games
    int64_t* level
    int32_t* shapes  # Rows and columns, without the padding.
    int64_t* steps
    double* reward
    uint8_t* event
    uint8_t* solved
    uint8_t* terminated
    uint8_t* truncated


cdef inline void step_all(const Batch* batch, const int64_t* actions, bint restarts) noexcept nogil:
    cdef Batch local = batch[0]  # No byte that is written can be part of a copy.
    cdef Py_ssize_t i
    for i in range(local.count):
        if restarts & (local.terminated[i] | local.truncated[i]):
            start_game(batch, i, RANDOM_LEVEL)
        else:
            step_game(&local, i, batch.offsets[actions[i]])


cdef inline void step_game(const Batch* batch, Py_ssize_t i, int offset) noexcept nogil:
    """Only a push takes a branch. Whether a step is blocked would often be mispredicted."""
    cdef Game* game = &batch.games[i]
    cdef const uint8_t* board = batch.boards + i * batch.cells
    cdef int ahead = game.player + offset, beyond = ahead + offset, placed
    cdef const Tile* tile = &batch.tiles[board[ahead]]
    cdef uint8_t event = WALKED * tile.is_free
    cdef double reward = batch.rewards.step
    if tile.is_box and batch.tiles[board[beyond]].is_free:
        event, placed = PUSHED, (board[beyond] == b".") - (board[ahead] == b"*")
        put(batch, i, beyond, batch.tiles[board[beyond]].with_box)
        game.boxes_off_target -= placed
        if placed:
            reward += batch.rewards.box_on if placed > 0 else batch.rewards.box_off
    put(batch, i, game.player, batch.tiles[board[game.player]].ground)
    game.player += offset & -(event != BLOCKED)
    put(batch, i, game.player, batch.tiles[board[game.player]].with_player)
    if not game.boxes_off_target:
        reward += batch.rewards.solved
    batch.event[i], batch.reward[i] = event, reward
    batch.steps[i] += 1
    batch.terminated[i] = batch.solved[i] = not game.boxes_off_target
    batch.truncated[i] = batch.steps[i] >= batch.max_steps


cdef inline void put(const Batch* batch, Py_ssize_t i, int cell, uint8_t tile) noexcept nogil:
    invariant(0 <= cell < batch.cells)
    batch.planes[i * batch.cells + cell] = batch.tiles[tile].planes
    batch.boards[i * batch.cells + cell] = tile


cdef inline void start_game(const Batch* batch, Py_ssize_t i, int64_t level) noexcept nogil:
    cdef BitGenerator* generator = batch.games[i].generator
    if level == RANDOM_LEVEL:
        level = draw_level(batch, generator.next_double(generator.state))
    invariant(0 <= level < batch.level_count)
    cdef const uint8_t* tiles = batch.level_tiles + batch.level_starts[level]
    cdef uint8_t* board = batch.boards + i * batch.cells
    cdef int size = batch.level_starts[level + 1] - batch.level_starts[level]
    cdef int width = batch.level_widths[level], row
    if size == batch.cells:
        memcpy(board, tiles, size)
    else:
        memset(board, b"#", batch.cells)
        for row in range(size // width):
            memcpy(board + row * batch.width, tiles + row * width, width)
    read_board(batch, i)
    batch.shapes[2 * i], batch.shapes[2 * i + 1] = size // width, width
    batch.level[i], batch.steps[i], batch.reward[i], batch.event[i] = level, 0, 0, STARTED
    batch.solved[i] = not batch.games[i].boxes_off_target
    batch.terminated[i] = batch.truncated[i] = False


cdef inline int64_t draw_level(const Batch* batch, double fraction) noexcept nogil:
    cdef int64_t low = 0, high = batch.level_count - 1, middle
    if not batch.level_ends:
        return <int64_t>(fraction * batch.level_count)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if fraction < batch.level_ends[middle] else (middle + 1, high)
    return low


cdef inline void read_board(const Batch* batch, Py_ssize_t i) noexcept nogil:
    """Set all that follows from a game's tiles."""
    cdef const uint8_t* board = batch.boards + i * batch.cells
    cdef uint32_t* planes = batch.planes + i * batch.cells
    cdef const Tile* tiles = batch.tiles
    cdef int cells = batch.cells, cell, player = 0, off_target = 0
    for cell in range(cells):  # Without branches, so that the compiler vectorises it.
        player |= cell & -((board[cell] == b"@") | (board[cell] == b"+"))
        off_target += board[cell] == b"$"
    for cell in range(cells):
        planes[cell] = tiles[board[cell]].planes
    batch.games[i].player, batch.games[i].boxes_off_target = player, off_target
