"""The step and the reset of many games at once, on arrays that `Games` owns and locks."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int32_t, int64_t, uint32_t, uint8_t, uintptr_t

from sokoban.env.rules cimport (
    PUSHED, RANDOM_LEVEL, STARTED, WALKED, Batch, BitGenerator, Game, Tile, read_board, start_game,
    step_all
)

import numpy as np

from sokoban import arrays, level, moves

# For Python: a compiled constant hides a global of its own name.
globals().update(WALKED=WALKED, PUSHED=PUSHED, STARTED=STARTED, RANDOM_LEVEL=RANDOM_LEVEL)


cdef class Stepper:
    cdef Batch batch
    cdef Tile[128] tiles
    cdef dict held  # It keeps alive what the batch points to.

    def __cinit__(self, games):
        cdef Batch* batch = &self.batch
        batch.count, height, batch.width = games.boards.shape
        batch.cells, batch.max_steps = height * batch.width, games.max_steps
        batch.offsets = [moves.steps(batch.width)[move] for move in arrays.ACTIONS]
        batch.rewards = games.rewards._asdict()
        batch.tiles = self.read_tiles()
        self.held = {}
        batch.games = <Game*>self.hold("games", np.zeros((batch.count, sizeof(Game)), np.uint8))
        batch.boards = <uint8_t*>self.hold("boards", games.boards)
        batch.planes = <uint32_t*>self.hold("planes", games.planes)
        batch.level = <int64_t*>self.hold("level", games.level)
        batch.shapes = <int32_t*>self.hold("shapes", games.shapes)
        batch.steps = <int64_t*>self.hold("steps", games.steps)
        batch.reward = <double*>self.hold("reward", games.reward)
        batch.event = <uint8_t*>self.hold("event", games.event)
        batch.solved = <uint8_t*>self.hold("solved", games.solved)
        batch.terminated = <uint8_t*>self.hold("terminated", games.terminated)
        batch.truncated = <uint8_t*>self.hold("truncated", games.truncated)
        self.draw_from(games.levels)

    def draw_from(self, levels):
        """Start games from this `LevelSet`, whose boards must fit."""
        cdef Batch* batch = &self.batch
        batch.level_count = len(levels)
        batch.level_tiles = <uint8_t*>self.hold("tiles", levels.tiles)
        batch.level_starts = <int64_t*>self.hold("starts", levels.starts)
        batch.level_widths = <int32_t*>self.hold("widths", levels.widths)
        batch.level_ends = <double*>self.hold("ends", levels.ends)

    cdef void* hold(self, name, array) except? NULL:
        """Return the address of a contiguous array, or NULL for None."""
        self.held[name] = array
        return NULL if array is None else <void*><uintptr_t>array.ctypes.data

    cdef const Tile* read_tiles(self) except NULL:
        planes = arrays.plane_table().view("uint32").ravel().tolist()
        cdef uint8_t ground, box, player, tile = b"#"
        self.tiles[tile].planes = planes[tile]
        for tiles in zip(level.GROUNDS, level.BOXES, level.PLAYERS):
            ground, box, player = "".join(tiles).encode()
            for tile in ground, box, player:
                is_free, is_box = tile == ground, tile == box
                self.tiles[tile] = Tile(planes[tile], ground, box, player, is_free, is_box)
        return self.tiles

    def draw_with(self, Py_ssize_t game, generator):
        """Choose this game's levels with a NumPy `Generator`."""
        bit_generator = self.held[game] = generator.bit_generator
        self.batch.games[game].generator = <BitGenerator*>PyCapsule_GetPointer(
            bit_generator.capsule, "BitGenerator"
        )

    def start(self, list games, list levels):
        """Start each of these games on its level, which may be `RANDOM_LEVEL`."""
        for game, index in zip(games, levels):
            start_game(&self.batch, game, index)

    def read_boards(self):
        """Go on from boards that were changed from outside."""
        cdef Py_ssize_t game
        for game in range(self.batch.count):
            read_board(&self.batch, game)

    def step(self, bytes packed not None, bint restarts):
        """Play each game's int64 action. If `restarts`, one that has ended starts anew instead."""
        cdef const int64_t* actions = <const int64_t*><const char*>packed
        cdef int64_t action, all_bits = 0
        for action in actions[:self.batch.count]:
            all_bits |= action
        if all_bits & ~3:
            raise ValueError("an action is 0 (up), 1 (down), 2 (left) or 3 (right)")
        with nogil:
            step_all(&self.batch, actions, restarts)
