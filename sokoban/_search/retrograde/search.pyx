"""The exact distance of every position in one room, by one BFS that pulls out from the end."""

from math import comb

cimport cython
from libc.stdint cimport int64_t

from sokoban._engine.board.bitboard cimport (
    Bits128, Bits256, Bits64, WideBits, Word, clear, has, toggle
)
from sokoban._engine.board.grid cimport Grid, is_floor, opposite, tile_direction, tile_of
from sokoban._engine.board.placement cimport NO_CELL
from sokoban._engine.board.problem cimport check_tiles
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.storage.memory cimport release_all
from sokoban._engine.work cimport Work
from sokoban._search.retrograde.entries cimport Push, Table, measure_table
from sokoban._search.retrograde.layers cimport advance
from sokoban._search.retrograde.queries cimport (
    Query, best_moves, evaluate, list_best_pushes, measure_everywhere
)


cdef inline int64_t* int64s(char* packed) noexcept:
    """Arrays come and go as bytes, since memoryviews are slow to compile."""
    return <int64_t*>packed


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
    def best_pushes(self, bytes tiles not None):
        """Return each push that a best solution starts with: its walk, tile and direction."""
        cdef const Grid* grid = &self.table.problem.grid
        cdef Query position
        cdef bytearray buffer = bytearray(4 * grid.box_count * sizeof(Push))
        cdef Push* pushes = <Push*><char*>buffer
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
        cdef int64_t label = self.label_of(tiles, len(tiles))
        return label >> 8, label & 255

    @cython.critical_section
    def label_all(self, bytes boards not None):
        """For boards that lie end to end, return an int64 each: 256 * the distance + the moves."""
        cdef const char* tiles = boards
        cdef Py_ssize_t size = len(self.tiles), count = len(boards) // size, i
        cdef bytearray labels = bytearray(count * sizeof(int64_t))
        for i in range(count):
            int64s(labels)[i] = self.label_of(tiles + i * size, size)
        return labels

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
    def measure(self, bytes placements not None, Py_ssize_t count, bytes floor not None):
        """For each placement on live tiles, return the distance from each free tile of `floor`.

        All three are packed int64.
        """
        cdef Table* table = &self.table
        cdef int box_count = table.problem.grid.box_count, cell
        cdef Py_ssize_t floor_count = len(floor) // sizeof(int64_t), i
        cdef bytearray by_cell = bytearray(table.problem.grid.cell_count * sizeof(int64_t))
        cdef bytearray distances = bytearray(count * (floor_count - box_count) * sizeof(int64_t))
        cdef int64_t* end = int64s(distances)
        cdef int64_t tile
        cdef WideBits occupied
        for i in range(count):
            clear(&occupied, table.words)
            for tile in int64s(placements)[i * box_count : (i + 1) * box_count]:
                toggle(&occupied, table.cell_of_tile[tile])
            measure_everywhere(table, &occupied, int64s(by_cell))
            for tile in int64s(floor)[:floor_count]:
                cell = table.cell_of_tile[tile]
                if not has(&occupied, cell):
                    end[0] = int64s(by_cell)[cell]
                    end += 1
        return distances

    cdef int64_t label_of(self, const char* tiles, Py_ssize_t count) except? DEAD:
        cdef Query position
        cdef int64_t distance = self.read(tiles, count, &position)
        return 256 * distance + best_moves(&self.table, &position, distance)

    cdef int64_t read(self, const char* tiles, Py_ssize_t count, Query* position) except? DEAD:
        """Return the position's distance.

        Questions share the table's scratch, which the GIL or a critical section guards. So from
        here until a question is done with it, make no Python object: that may run the garbage
        collector, and with it another thread.
        """
        if not self.is_built or count != len(self.tiles):
            raise ValueError("the table is not built, or not for these tiles")
        return evaluate(&self.table, tiles, count, position)
