"""The search for a better solution among the positions near a known one, the incumbent.

A pass is a beam search along the incumbent, from either end. Each layer keeps the positions that
look best, by cost and the matching bound, among those with only a few boxes displaced. One of them,
the best node, is always on the incumbent. A position that rejoins the incumbent at less cost takes
over the best node, so a pass can be ended at any time, and never makes the incumbent worse.

Nothing here is a proof, so positions are told apart by their hashes alone.
"""

from sokoban._engine.board.cost cimport FIRST_MEASURE
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.base cimport RUNNING, SOLVED, Search, Status
from sokoban._search.vicinity.beam cimport Beam, start_beam
from sokoban._search.vicinity.incumbent cimport read_moves, turn_round
from sokoban._search.vicinity.layer cimport MAX_DISPLACED
from sokoban._search.vicinity.passes cimport go_on, list_best, start_pass

cdef enum:
    STEPS_A_PUSH = 3  # In a good solution, the push included.


cdef class VicinitySearch(Search):
    """One pass along a legal `solution` in LURD. It has "solved" the level when it is through.

    Args:
        width: How many positions a layer keeps.
    """

    cdef Beam beam
    cdef bytes moves
    cdef const char* letters
    cdef bint is_backward

    def __init__(
        self, level, str solution, bint for_moves, size_t width, int most_displaced, bint backward
    ):
        cdef Beam* beam = &self.beam
        self.attach(level, &beam.memory, &beam.problem, &beam.work, &beam.expansions)
        self.with_tables, self.moves, self.is_backward = True, solution.encode(), backward
        self.letters = self.moves
        beam.width, beam.most_displaced = width, min(most_displaced, MAX_DISPLACED)
        beam.incumbent.move_cost = FIRST_MEASURE + 1
        beam.step_cost = FIRST_MEASURE if for_moves else 1
        beam.guess = STEPS_A_PUSH * FIRST_MEASURE if for_moves else FIRST_MEASURE

    cdef Status start(self) noexcept nogil:
        cdef Beam* beam = &self.beam
        start_beam(beam)
        read_moves(&beam.incumbent, &beam.problem.grid, self.letters, beam.step_cost, self.memory)
        if not self.memory.exhausted:
            if self.is_backward:
                turn_round(&beam.incumbent, &beam.problem.grid)
            start_pass(beam)
        return RUNNING

    cdef Status advance(self, Work end) noexcept nogil:
        go_on(&self.beam, end)
        return RUNNING if self.beam.is_running else SOLVED

    cdef size_t list_pushes(self, Move* pushes) noexcept nogil:
        return list_best(&self.beam, pushes) if self.beam.trail.count else 0

    @property
    def was_crowded(self):
        return self.beam.was_crowded
