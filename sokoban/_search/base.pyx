"""The base of every compiled search: its level, its limits and what Python may ask of it."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from sokoban._engine.board.placement cimport to_tiles
from sokoban._engine.board.problem cimport Problem, build_problem, check_tiles, work_to_build
from sokoban._engine.storage.memory cimport Memory, release_all
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work

cdef tuple STATUSES = (None, "solved", "unsolvable", "memory-limit", "gave-up")


cdef class Search:
    """A search of one level, which one thread at a time may run.

    A subclass calls `attach` when it is made, and has a `start` and an `advance`.

    Attributes:
        lower_bound: It has proved that no solution costs less, in its objective's first measure.
    """

    cdef attach(self, level, Memory* memory, Problem* problem, Work* spent, int64_t* expansions):
        self.tiles, self.width = level.tiles.encode(), level.width
        check_tiles(self.tiles, self.width)
        self.memory, self.problem, self.spent, self.expansions = memory, problem, spent, expansions

    def __dealloc__(self):
        if self.memory:
            with nogil:
                release_all(self.memory)

    def run(self, Work work, size_t memory_limit):
        """Search for about this much `work`. Return how it ended, or None to go on."""
        cdef const char* tiles = self.tiles
        cdef int height = len(self.tiles) // self.width
        cdef bint is_solved = b"$" not in self.tiles
        cdef Work end = self.spent[0] + work
        self.memory.limit = memory_limit
        with nogil:
            if not self.is_started:
                self.is_started = True
                self.status = self.set_up(tiles, height, is_solved)
            if self.status == RUNNING and not self.memory.exhausted:
                self.status = self.advance(end)
        if self.memory.exhausted and self.status != SOLVED:
            self.status = OUT_OF_MEMORY
        return STATUSES[<int>self.status]

    cdef Status set_up(self, const char* tiles, int height, bint is_solved) noexcept nogil:
        if is_solved:
            return SOLVED
        if not build_problem(
            self.problem, self.memory, tiles, height, self.width, self.with_tables
        ):
            return OUT_OF_MEMORY
        self.spent[0] += work_to_build(self.problem)
        return UNSOLVABLE if self.problem.grid.is_stranded else self.start()

    cdef Status start(self) noexcept nogil:
        """Prepare to search, once the problem is built."""
        return RUNNING

    cdef Status advance(self, Work end) noexcept nogil:
        """Search until the work comes to `end`, or the memory is exhausted."""
        return GAVE_UP

    cdef size_t list_pushes(self, Move* pushes) noexcept nogil:
        """Return how many pushes the best solution has, and write them unless `pushes` is NULL."""
        cdef size_t count = self.solution.count if self.status == SOLVED else 0
        if pushes and count:
            memcpy(pushes, self.solution.items, count * sizeof(Move))
        return count

    def pushes(self):
        """Return the best solution so far, or else no pushes."""
        cdef size_t count = self.list_pushes(NULL)
        cdef bytes packed = PyBytes_FromStringAndSize(NULL, count * sizeof(Move))
        self.list_pushes(<Move*><char*>packed)
        return self.on_tiles(packed)

    cdef on_tiles(self, bytes packed):
        """Turn pushes on the grid's cells into pushes on the level's tiles, in place."""
        to_tiles(&self.problem.grid, <Move*><char*>packed, len(packed) // sizeof(Move))
        return memoryview(packed).cast("I")

    @property
    def work(self):
        return self.spent[0]

    @property
    def nodes(self):
        return self.expansions[0]

    @property
    def memory_used(self):
        return self.memory.used
