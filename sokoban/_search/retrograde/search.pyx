"""The exact distance of every position in one room, by one BFS that pulls out from the end."""

from math import comb

from libc.stdint cimport int64_t

from sokoban._engine.board.bitboard cimport Bits128, Bits256, Bits64, WideBits, Word
from sokoban._engine.board.grid cimport Grid, opposite, tile_direction, tile_of
from sokoban._engine.board.placement cimport NO_CELL
from sokoban._engine.board.problem cimport check_tiles
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.storage.memory cimport release_all
from sokoban._engine.successors.walks cimport UNREACHED
from sokoban._engine.work cimport Work
from sokoban._search.retrograde.entries cimport Table, measure_table
from sokoban._search.retrograde.layers cimport advance
from sokoban._search.retrograde.queries cimport Push, Query, evaluate, first_moves, list_best_pushes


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

    def distance(self, bytes tiles not None):
        """Return the moves or pushes that the position needs, or None if it is dead."""
        cdef Query position
        cdef int64_t distance = self.read(tiles, &position)
        return None if distance == DEAD else distance

    def best_pushes(self, bytes tiles not None):
        """Return each push that a best solution starts with: its walk, tile and direction."""
        cdef const Grid* grid = &self.table.problem.grid
        cdef Query position
        cdef bytearray room = self.room_for_pushes()
        cdef Push* pushes = <Push*><char*>room
        cdef int count = list_best_pushes(
            &self.table, &position, self.read(tiles, &position), pushes
        )
        return [
            (push.walk, tile_of(grid, push.cell), tile_direction(grid, opposite(push.side)))
            for push in pushes[:count]
        ]

    def best_moves(self, bytes tiles not None):
        """Return the first move of each shortest walk to a best push, as bits for "uldrULDR".

        Where walking is free, only the nearest best pushes count, or the moves could go round.
        """
        cdef Table* table = &self.table
        cdef Query position
        cdef bytearray room = self.room_for_pushes()
        cdef Push* pushes = <Push*><char*>room
        cdef int count = list_best_pushes(table, &position, self.read(tiles, &position), pushes)
        cdef int i, nearest = UNREACHED
        cdef unsigned moves = 0
        for i in range(count):
            nearest = min(nearest, pushes[i].walk)
        for i in range(count):
            if table.counts_walks or pushes[i].walk == nearest:
                moves |= first_moves(table, &position, pushes[i])
        return moves

    cdef bytearray room_for_pushes(self):
        return bytearray(4 * self.table.problem.grid.box_count * sizeof(Push))

    cdef int64_t read(self, bytes tiles, Query* position) except? DEAD:
        """Return the position's distance.

        Questions share the table's scratch. So from here until a question is done with it, make
        no Python object: that may run the garbage collector, and with it another thread.
        """
        if not self.is_built or len(tiles) != len(self.tiles):
            raise ValueError("the table is not built, or not for these tiles")
        return evaluate(&self.table, tiles, len(tiles), position)
