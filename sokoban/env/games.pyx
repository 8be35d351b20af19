"""A batch of games, which step in compiled code.

A board is XSB tiles, padded with walls. A level is walled in, so no step leaves its board. Boards
change and are copied only in critical sections, so they stay whole when threads share a batch.
"""

from bisect import bisect_right

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.string cimport memcpy, memset

from sokoban._engine.heuristics.matching cimport DEAD

import numpy as np

from sokoban import arrays, moves
from sokoban.level import trusted_level

cdef enum:
    # What a game did, in the order of how much that changes.
    BLOCKED, WALKED, PUSHED, STARTED


cdef struct Game:
    int64_t level, steps, distance
    double reward
    uint8_t solved, terminated, truncated, best_moves
    uint8_t change  # The greatest since the oracle last saw the game.
    int player, boxes_off_target, height, width


# The first members of a `Game`, which NumPy sees.
_COLUMNS = "level", "steps", "distance", "reward", "solved", "terminated", "truncated", "best_moves"
_GAME = np.dtype({"names": _COLUMNS, "formats": [*"qqqd???B"], "itemsize": sizeof(Game)})


cdef struct Rewards:
    double step, box_on, box_off, solved


cdef struct BitGenerator:
    # NumPy's documented `bitgen_t`. It is declared here, so that building needs no NumPy.
    void* state
    void* next_uint64
    void* next_uint32
    double (*next_double)(void* state) noexcept nogil


# By a tile's byte: the tile with a piece added or taken away, and a byte for each of its planes.
cdef uint8_t[256] box_toggled = list(bytes.maketrans(b" .$*", b"$* ."))
cdef uint8_t[256] player_toggled = list(bytes.maketrans(b" .@+", b"@+ ."))
cdef uint32_t[128] planes_of = arrays.plane_table().view("uint32").ravel().tolist()


cdef inline bint is_free(uint8_t tile) noexcept:
    return (tile == b" ") | (tile == b".")


cdef inline bint is_box(uint8_t tile) noexcept:
    return (tile == b"$") | (tile == b"*")


cdef inline void toggle(uint8_t* board, uint32_t* planes, int cell, uint8_t* toggled) noexcept:
    """The planes follow the board, and are never read."""
    board[cell] = toggled[board[cell]]
    planes[cell] = planes_of[board[cell]]


cdef inline void step_game(
    Game* game, uint8_t* board, uint32_t* planes, int offset, const Rewards* rewards
) noexcept:
    """Only a push takes a branch. Whether a step is blocked would often be mispredicted."""
    cdef int player = game.player, ahead = player + offset, beyond = ahead + offset, placed
    cdef uint8_t change = WALKED * is_free(board[ahead])
    game.reward = rewards.step
    if is_box(board[ahead]) and is_free(board[beyond]):
        change, placed = PUSHED, (board[beyond] == b".") - (board[ahead] == b"*")
        toggle(board, planes, ahead, box_toggled)
        toggle(board, planes, beyond, box_toggled)
        game.boxes_off_target -= placed
        if placed:
            game.reward += rewards.box_on if placed > 0 else rewards.box_off
    game.player += offset & -(change != BLOCKED)
    toggle(board, planes, player, player_toggled)
    toggle(board, planes, game.player, player_toggled)
    game.change = max(game.change, change)
    game.terminated = game.solved = not game.boxes_off_target
    if game.solved:
        game.reward += rewards.solved


cpdef Py_ssize_t draw_level(levels, generator) except -1:
    """Return a random index into a `LevelSet`, by one `random()` of a NumPy generator."""
    capsule, ends = generator.bit_generator.capsule, levels.ends
    cdef BitGenerator* bits = <BitGenerator*>PyCapsule_GetPointer(capsule, "BitGenerator")
    cdef double point = bits.next_double(bits.state)
    return <Py_ssize_t>(point * len(levels.widths)) if ends is None else bisect_right(ends, point)


cdef class Games:
    """`columns`, `planes` and `boards` have a row for each game, in one block of memory."""

    cdef readonly object columns, planes, boards
    cdef bytearray memory
    cdef Game* games
    cdef uint32_t* all_planes
    cdef uint8_t* all_tiles
    cdef Py_ssize_t count, cells, width, max_steps
    cdef int[4] offsets  # By action.
    cdef Rewards rewards
    cdef list labellers  # By game: `Oracle.label` for its level.

    def __init__(self, count, shape, max_steps, rewards):
        self.count, self.cells, self.width = count, shape[0] * shape[1], shape[1]
        self.max_steps, self.rewards, self.labellers = max_steps, rewards, [None] * count
        self.offsets = [moves.steps(self.width)[move] for move in arrays.ACTIONS]
        self.memory = bytearray(count * (sizeof(Game) + 5 * self.cells))
        self.games = <Game*><char*>self.memory
        self.all_planes = <uint32_t*>(self.games + self.count)
        self.all_tiles = <uint8_t*>(self.all_planes + self.count * self.cells)
        records = np.frombuffer(self.memory, _GAME, count)
        self.columns = {name: records[name] for name in _COLUMNS}
        rest = np.frombuffer(self.memory, np.uint8, offset=count * sizeof(Game))
        self.planes = rest[: 4 * count * self.cells].reshape(count, *shape, 4)
        self.boards = rest[4 * count * self.cells :].reshape(count, *shape)

    @property
    def have_started(self):
        return self.games[self.count - 1].width > 0

    @cython.critical_section
    def start(self, list games, list indices, levels, list generators):
        """Start these games on levels that fit, which are drawn where the index is None."""
        for game, index in zip(games, indices):
            self.start_game(game, levels, index, generators[game])

    @cython.critical_section
    def step(self, bytes packed not None, levels, list generators):
        """Play each game's int64 action. Given `levels`, one that has ended starts anew instead."""
        cdef const int64_t* actions = <const int64_t*><const char*>packed
        cdef int64_t action, all_bits = 0
        cdef Py_ssize_t i
        cdef Game* game
        for action in actions[:self.count]:
            all_bits |= action
        if all_bits & ~3:
            raise ValueError("an action is 0 (up), 1 (down), 2 (left) or 3 (right)")
        for i in range(self.count):
            game = &self.games[i]
            if game.terminated | game.truncated and levels is not None:
                self.start_game(i, levels, None, generators[i])
            else:
                step_game(
                    game, self.all_tiles + i * self.cells, self.all_planes + i * self.cells,
                    self.offsets[actions[i]], &self.rewards,
                )
                game.steps += 1
                game.truncated = game.steps >= self.max_steps

    cdef int start_game(self, Py_ssize_t i, levels, index, generator) except -1:
        cdef Py_ssize_t level = draw_level(levels, generator) if index is None else index
        cdef Py_ssize_t first = levels.starts[level], end = levels.starts[level + 1]
        cdef int width = levels.widths[level], cells = self.cells, player = 0, off_target = 0
        cdef int height = (end - first) // width, row, cell
        cdef bytes tiles = levels.tiles
        cdef uint8_t* board = self.all_tiles + i * cells
        cdef uint32_t* planes = self.all_planes + i * cells
        memset(board, b"#", cells)
        for row in range(height):
            memcpy(board + row * self.width, <char*>tiles + first + row * width, width)
        for cell in range(cells):  # Without branches, so that the compiler vectorises it.
            player |= cell & -((board[cell] == b"@") | (board[cell] == b"+"))
            off_target += board[cell] == b"$"
        for cell in range(cells):
            planes[cell] = planes_of[board[cell]]
        self.games[i] = Game(
            level, 0, 0, 0, not off_target, 0, 0, 0, STARTED, player, off_target, height, width
        )
        return 0

    @cython.critical_section
    def consult(self, make_labellers, bint is_exact):
        """Label the games that have moved. The dead stay dead, and the unknown wait for a push.

        Unless `is_exact`, it only matters which are dead, and a walk cannot change that.
        """
        cdef Py_ssize_t i
        cdef Game* game
        if started := [i for i in range(self.count) if self.games[i].change == STARTED]:
            levels = [trusted_level(self.tiles(i).decode(), self.width) for i in started]
            for i, labeller in zip(started, make_labellers(levels)):
                self.labellers[i] = labeller
        for i in range(self.count):
            game = &self.games[i]
            if game.change < (WALKED if is_exact and game.distance >= 0 else PUSHED):
                continue
            if game.change == STARTED or game.distance != DEAD:
                game.distance, game.best_moves = self.labellers[i](self.tiles(i), is_exact)
            game.change = BLOCKED

    cdef bytes tiles(self, Py_ssize_t i):
        return (<char*>self.all_tiles)[i * self.cells : (i + 1) * self.cells]

    @cython.critical_section
    def position(self, Py_ssize_t i):
        """Return a game's board without its padding."""
        cdef char* board = <char*>self.all_tiles + i * self.cells
        cdef int width = self.games[i].width, row
        rows = [(board + row * self.width)[:width] for row in range(self.games[i].height)]
        return trusted_level(b"".join(rows).decode("ascii"), width)

    @cython.critical_section
    def __getstate__(self):
        return bytes(self.memory)

    @cython.critical_section
    def __setstate__(self, bytes memory not None):
        cdef Py_ssize_t i
        self.memory[:] = memory
        for i in range(self.count):
            self.games[i].change = STARTED

    def __reduce__(self):
        arguments = self.count, self.boards.shape[1:], self.max_steps, self.rewards
        return Games, arguments, self.__getstate__()
