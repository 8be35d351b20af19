# What every compiled search shares. See `base.pyx`.

from libc.stdint cimport int64_t

from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.storage.memory cimport Memory, Vector
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work


cdef enum Status:
    RUNNING
    SOLVED
    UNSOLVABLE  # A proof.
    OUT_OF_MEMORY
    GAVE_UP  # It has nothing left to try, which proves nothing.


cdef class Search:
    cdef bytes tiles
    cdef int width
    cdef bint with_tables
    cdef bint is_started
    cdef Status status
    cdef readonly Cost lower_bound

    # These point into the struct that a subclass's algorithm works on.
    cdef Memory* memory
    cdef Problem* problem
    cdef Work* spent
    cdef int64_t* expansions
    cdef Vector* solution

    cdef attach(self, level, Memory* memory, Problem* problem, Work* spent, int64_t* expansions)
    cdef Status set_up(self, const char* tiles, int height, bint is_solved) noexcept nogil
    cdef Status start(self) noexcept nogil
    cdef Status advance(self, Work end) noexcept nogil
    cdef on_tiles(self, bytes packed)
    cdef size_t list_pushes(self, Move* pushes) noexcept nogil
