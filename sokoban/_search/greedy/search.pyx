"""The greedy search, for large levels that are easy.

It takes one box after another all the way to a target, and looks at little of the board but the
route. It parks no box, so it gives up on real puzzles.
"""

from sokoban._engine.work cimport Work
from sokoban._search.base cimport GAVE_UP, RUNNING, SOLVED, Search, Status
from sokoban._search.greedy.pairing cimport improve_pairs, pair_in_order
from sokoban._search.greedy.passes cimport start_pass, take_step
from sokoban._search.greedy.subgoals cimport GreedySolver, start_solver

cdef enum:
    MAX_FRUITLESS_PASSES = 16


cdef class GreedySearch(Search):
    cdef GreedySolver solver

    def __init__(self, level):
        cdef GreedySolver* solver = &self.solver
        self.attach(level, &solver.memory, &solver.problem, &solver.work, &solver.deliveries)
        self.solution = &solver.pushes

    cdef Status start(self) noexcept nogil:
        if start_solver(&self.solver):
            pair_in_order(&self.solver)
            start_pass(&self.solver)
        return RUNNING

    cdef Status advance(self, Work end) noexcept nogil:
        cdef GreedySolver* solver = &self.solver
        while solver.strays and solver.work < end and not solver.memory.exhausted:
            if solver.fruitless_passes == MAX_FRUITLESS_PASSES:
                return GAVE_UP
            if solver.unsettled:
                improve_pairs(solver)
            else:
                take_step(solver)
        return RUNNING if solver.strays else SOLVED
