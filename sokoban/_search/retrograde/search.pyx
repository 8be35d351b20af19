"""The exact distance of every position in one room, by one BFS that pulls out from the end."""

from math import comb

cimport cython
from libc.stdint cimport int64_t, uint8_t

from sokoban._engine.board.bitboard cimport (
    Bits128, Bits256, Bits64, WideBits, Word, clear, has, toggle
)
from sokoban._engine.board.grid cimport Grid, is_floor, opposite, tile_direction, tile_of
from sokoban._engine.board.placement cimport NO_CELL
from sokoban._engine.board.problem cimport check_tiles
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.storage.memory cimport release_all
from sokoban._engine.work cimport Work
from sokoban._search.retrograde.entries cimport Table, measure_table
from sokoban._search.retrograde.layers cimport advance
from sokoban._search.retrograde.queries cimport (
    Push, Query, best_moves, evaluate, list_best_pushes, measure_everywhere
)


cdef class RetrogradeTable:
    """The table of the floor that is joined to the player, given tiles with no box off target.

    Questions are about XSB tiles with the same walls and targets, once `build` has finished.
    """

    cdef Table table
    cdef bytes tiles
    cdef object placements  # It may be far beyond any C integer.
    cdef bint is_built

    def __cinit__(self, bytes tiles not None, int width, bint counts_walks, size_t memory_limit):
        check_tiles(tiles, width)
        self.tiles = tiles
        self.table.counts_walks, self.table.memory.limit = counts_walks, memory_limit
        measure_table(&self.table, tiles, len(tiles) // width, width)
        if self.table.memory.exhausted:
            raise MemoryError
        self.placements = comb(self.table.live_count, self.table.problem.grid.box_count)

    def __dealloc__(self):
        with nogil:
            release_all(&self.table.memory)

    @property
    def least_memory(self):
        """The bytes that building takes for certain."""
        bytes_each = 4 * self.table.problem.grid.box_count + self.table.words * sizeof(Word)
        return self.placements * bytes_each

    @property
    def memory_used(self):
        return self.table.memory.used

    @property
    def box_count(self):
        return self.table.problem.grid.box_count

    def build(self, Work work):
        """Build for about this much `work`. Return whether the table is complete."""
        cdef Table* table = &self.table
        cdef WideBits scratch
        if self.is_built:
            return True
        table.memory.exhausted |= self.least_memory > table.memory.limit
        if table.memory.exhausted:
            release_all(&table.memory)  # Or a traceback would keep it.
            raise MemoryError
        table.placements = self.placements
        with nogil:
            if table.words == 1:
                self.is_built = advance(table, work, <Bits64*>&scratch)
            elif table.words == 2:
                self.is_built = advance(table, work, <Bits128*>&scratch)
            elif table.words == 4:
                self.is_built = advance(table, work, <Bits256*>&scratch)
            else:
                self.is_built = advance(table, work, &scratch)
        return self.is_built

    def holds(self, size_t tile):
        is_known = self.is_built and tile < <size_t>len(self.tiles)
        return is_known and self.table.cell_of_tile[tile] != NO_CELL

    @cython.critical_section
    def distance(self, bytes tiles not None):
        """Return the moves or pushes that the position needs, or None if it is dead."""
        cdef Query position
        cdef int64_t distance = self.read(tiles, len(tiles), &position)
        return None if distance == DEAD else distance

    @cython.critical_section
    def best_pushes(self, bytes tiles not None):
        """Return each push that a best solution starts with: its walk, tile and direction."""
        cdef const Grid* grid = &self.table.problem.grid
        cdef Query position
        cdef bytearray room = self.room_for_pushes()
        cdef Push* pushes = <Push*><char*>room
        cdef int count = list_best_pushes(
            &self.table, &position, self.read(tiles, len(tiles), &position), pushes
        )
        return [
            (push.walk, tile_of(grid, push.cell), tile_direction(grid, opposite(push.side)))
            for push in pushes[:count]
        ]

    @cython.critical_section
    def label(self, bytes tiles not None):
        """Return the distance, -1 if dead, and the best moves as bits for "uldrULDR"."""
        cdef Query position
        cdef bytearray room = self.room_for_pushes()
        cdef int64_t distance = self.read(tiles, len(tiles), &position)
        cdef unsigned moves = best_moves(&self.table, &position, distance, <Push*><char*>room)
        return distance, moves

    @cython.critical_section
    def label_all(self, const uint8_t[:, ::1] boards, int64_t[::1] distances, uint8_t[::1] moves):
        """Write the labels of these tiles into the two arrays."""
        cdef Query position
        cdef bytearray room = self.room_for_pushes()
        cdef Py_ssize_t i
        for i in range(min(boards.shape[0], distances.shape[0], moves.shape[0])):
            distances[i] = self.read(<const char*>&boards[i, 0], boards.shape[1], &position)
            moves[i] = best_moves(&self.table, &position, distances[i], <Push*><char*>room)

    def floor(self):
        """Return the tiles of the live cells, and those of the room's other cells.

        A room that is all targets has neither, since the player leaves one of them empty.
        """
        cdef const Grid* grid = &self.table.problem.grid
        live, dead = [], []
        for cell in range(grid.cell_count):
            if is_floor(grid, cell) and not grid.is_stranded:
                (dead if self.table.live_index[cell] == DEAD else live).append(tile_of(grid, cell))
        return live, dead

    @cython.critical_section
    def measure(self, const int64_t[:, ::1] boxes, const int64_t[::1] floor, int64_t[:, ::1] rows):
        """For each row of live tiles with boxes, write the distance from each other of `floor`."""
        cdef Table* table = &self.table
        cdef bytearray room = bytearray(table.problem.grid.cell_count * sizeof(int64_t))
        cdef int64_t* distances = <int64_t*><char*>room
        cdef WideBits occupied
        cdef Py_ssize_t row, i, column
        for row in range(boxes.shape[0]):
            clear(&occupied, table.words)
            for i in range(boxes.shape[1]):
                toggle(&occupied, table.cell_of_tile[boxes[row, i]])
            measure_everywhere(table, &occupied, distances)
            column = 0
            for i in range(floor.shape[0]):
                if not has(&occupied, table.cell_of_tile[floor[i]]):
                    rows[row, column] = distances[table.cell_of_tile[floor[i]]]
                    column += 1

    cdef bytearray room_for_pushes(self):
        return bytearray(4 * self.table.problem.grid.box_count * sizeof(Push))

    cdef int64_t read(self, const char* tiles, Py_ssize_t count, Query* position) except? DEAD:
        """Return the position's distance.

        Questions share the table's scratch, which the GIL or a critical section guards. So from
        here until a question is done with it, make no Python object: that may run the garbage
        collector, and with it another thread.
        """
        if not self.is_built or count != len(self.tiles):
            raise ValueError("the table is not built, or not for these tiles")
        return evaluate(&self.table, tiles, count, position)
