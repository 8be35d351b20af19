"""The greedy search, for large levels that are easy.

It takes one box after another all the way to a target, and looks at little of the board but the
route. It parks no box, so it gives up on real puzzles.
"""

from sokoban._engine.board.placement cimport tile_pushes
from sokoban._engine.board.problem cimport check_tiles
from sokoban._engine.storage.memory cimport release_all
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.greedy.pairing cimport improve_pairs, pair_in_order
from sokoban._search.greedy.passes cimport start_pass, take_step
from sokoban._search.greedy.subgoals cimport GreedySolver, start_solver

cdef enum:
    MAX_FRUITLESS_PASSES = 16


cdef inline bint has_more(const GreedySolver* solver) noexcept nogil:
    return (
        solver.strays
        and solver.fruitless_passes < MAX_FRUITLESS_PASSES
        and not solver.memory.exhausted
    )


cdef class GreedySearch:
    """A search of one level, which one thread at a time may run. It never claims a proof."""

    cdef GreedySolver solver
    cdef bytes tiles
    cdef int width

    def __cinit__(self, bytes tiles not None, int width):
        check_tiles(tiles, width)
        self.tiles, self.width = tiles, width

    def __dealloc__(self):
        with nogil:
            release_all(&self.solver.memory)

    def run(self, Work work, size_t memory_limit):
        """Search for about this much `work`. Return the outcome, or None to go on."""
        cdef const char* tiles = self.tiles
        cdef int height = len(self.tiles) // self.width
        cdef GreedySolver* solver = &self.solver
        cdef Work before = solver.work
        solver.memory.limit = memory_limit
        with nogil:
            if not solver.subgoals and not solver.memory.exhausted:
                if start_solver(solver, tiles, height, self.width):
                    pair_in_order(solver)
                    start_pass(solver)
            while solver.work - before < work and has_more(solver):
                if solver.unsettled:
                    improve_pairs(solver)
                else:
                    take_step(solver)
        if self.is_solved():
            return "solved"
        if solver.memory.exhausted:
            return "memory-limit"
        return None if has_more(solver) else "gave-up"

    cdef bint is_solved(self):
        return self.solver.deliveries and not self.solver.strays

    @property
    def nodes(self):
        return self.solver.deliveries

    @property
    def memory_used(self):
        return self.solver.memory.used

    def pushes(self):
        """Return each push of the solution, if it found one: the box's tile and the direction."""
        cdef size_t count = self.solver.pushes.count if self.is_solved() else 0
        return tile_pushes(&self.solver.problem.grid, <Move*>self.solver.pushes.items, count)
