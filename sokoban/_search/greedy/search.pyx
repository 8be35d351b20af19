"""The delivery search, for large levels that are easy.

It takes one box after another all the way to a target, and looks at little of the board but the
route. It parks no box, so it gives up on real puzzles. docs/classic.md explains the whole.
"""

from libc.stdint cimport int64_t

from sokoban._engine.board.placement cimport tile_pushes
from sokoban._engine.board.problem cimport check_tiles
from sokoban._engine.storage.memory cimport release_all
from sokoban._engine.successors.move_sets cimport Move
from sokoban._search.greedy.pairing cimport improve_pairs, pair_in_order
from sokoban._search.greedy.passes cimport start_pass, take_step
from sokoban._search.greedy.subgoals cimport Porter, start_porter

cdef enum:
    MAX_FRUITLESS_PASSES = 16


cdef inline bint has_more(const Porter* porter) noexcept nogil:
    return (
        porter.strays
        and porter.fruitless_passes < MAX_FRUITLESS_PASSES
        and not porter.memory.exhausted
    )


cdef class DeliverySearch:
    """A search of one level, which one thread at a time may run. It never claims a proof."""

    cdef Porter porter
    cdef bytes tiles
    cdef int width

    def __cinit__(self, bytes tiles not None, int width):
        check_tiles(tiles, width)
        self.tiles, self.width = tiles, width

    def __dealloc__(self):
        with nogil:
            release_all(&self.porter.memory)

    def run(self, int64_t work, size_t memory_limit):
        """Do about `work` times 100 ns of searching. Return the outcome, or None to go on."""
        cdef const char* tiles = self.tiles
        cdef int height = len(self.tiles) // self.width
        cdef Porter* porter = &self.porter
        cdef int64_t before = porter.work
        porter.memory.limit = memory_limit
        with nogil:
            if not porter.errands and not porter.memory.exhausted:
                if start_porter(porter, tiles, height, self.width):
                    pair_in_order(porter)
                    start_pass(porter)
            while (porter.work - before) // 100 < work and has_more(porter):
                if porter.unsettled:
                    improve_pairs(porter)
                else:
                    take_step(porter)
        if self.is_solved():
            return "solved"
        if porter.memory.exhausted:
            return "memory-limit"
        return None if has_more(porter) else "gave-up"

    cdef bint is_solved(self):
        return self.porter.deliveries and not self.porter.strays

    @property
    def nodes(self):
        return self.porter.deliveries

    @property
    def memory_used(self):
        return self.porter.memory.used

    def pushes(self):
        """Return each push of the solution, if it found one: the box's tile and the direction."""
        cdef size_t count = self.porter.pushes.count if self.is_solved() else 0
        return tile_pushes(&self.porter.terrain.grid, <Move*>self.porter.pushes.items, count)
