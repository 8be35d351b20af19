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
    int32_t offset  # Of the last move, or 0 if it was blocked.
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
    Py_ssize_t* rare  # The games whose step is more than a walk.


cdef inline void step_all(const Batch* batch, const int64_t* actions, bint restarts) noexcept nogil:
    """Decide every move before making any, so that the processor can overlap many games."""
    cdef Batch local = batch[0]  # No byte that is written can be part of a copy.
    cdef Py_ssize_t i, rare_count = 0
    cdef uint8_t has_ended
    for i in range(local.count):
        decide(&local, i, batch.offsets[actions[i] & 3])
    for i in range(local.count):
        move_player(&local, i)
    for i in range(local.count):
        # Pushes and endings are listed without a branch, which would often be mispredicted.
        local.rare[rare_count] = i
        has_ended = local.terminated[i] | local.truncated[i] | local.solved[i]
        rare_count += has_ended | (local.event[i] == PUSHED)
        local.steps[i] += 1
        local.reward[i] = local.rewards.step
    for i in local.rare[:rare_count]:
        if restarts & (local.terminated[i] | local.truncated[i]):
            start_game(batch, i, RANDOM_LEVEL)
        else:
            settle(&local, i)
    for i in range(local.count):
        local.truncated[i] = local.steps[i] >= local.max_steps


cdef inline void decide(const Batch* batch, Py_ssize_t i, int offset) noexcept nogil:
    """Set a game's event, and how far its player moves."""
    cdef const uint8_t* ahead = batch.boards + i * batch.cells + batch.games[i].player + offset
    cdef const Tile* tile = &batch.tiles[ahead[0]]
    cdef int pushes = tile.is_box & batch.tiles[ahead[offset & -tile.is_box]].is_free
    batch.games[i].offset = offset & -(tile.is_free | pushes)
    batch.event[i] = WALKED * tile.is_free + PUSHED * pushes


cdef inline void move_player(const Batch* batch, Py_ssize_t i) noexcept nogil:
    """A blocked player is taken off the board and put back."""
    cdef const uint8_t* board = batch.boards + i * batch.cells
    cdef int left = batch.games[i].player, entered = left + batch.games[i].offset
    cdef uint8_t ground = batch.tiles[board[left]].ground
    cdef uint8_t with_player = batch.tiles[board[entered]].with_player
    batch.games[i].player = entered
    put(batch, i, left, ground)
    put(batch, i, entered, with_player)


cdef inline void settle(const Batch* batch, Py_ssize_t i) noexcept nogil:
    """Move the box whose place the player has taken, if any, and see whether the game is won."""
    cdef Game* game = &batch.games[i]
    cdef const uint8_t* player = batch.boards + i * batch.cells + game.player
    cdef int placed
    if batch.event[i] == PUSHED:
        placed = (player[game.offset] == b".") - (player[0] == b"+")
        put(batch, i, game.player + game.offset, batch.tiles[player[game.offset]].with_box)
        game.boxes_off_target -= placed
        if placed:
            batch.reward[i] += batch.rewards.box_on if placed > 0 else batch.rewards.box_off
    batch.terminated[i] = batch.solved[i] = not game.boxes_off_target
    if not game.boxes_off_target:
        batch.reward[i] += batch.rewards.solved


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
