"""The search for a better solution among the positions near a known one, the incumbent.

A pass is a beam search along the incumbent, from either end. Each layer keeps the positions that
look best, by cost and the matching bound, among those with only a few boxes astray. One of them,
the best node, is always on the incumbent. A position that rejoins the incumbent at less cost takes
over the best node, so a pass can be ended at any time, and never makes the incumbent worse.

Nothing here is a proof, so positions are told apart by their hashes alone.
"""

from sokoban._engine.board.cost cimport FIRST_MEASURE, Cost
from sokoban._engine.board.grid cimport Grid, cell_of, tile_direction
from sokoban._engine.board.placement cimport tile_push
from sokoban._engine.board.problem cimport check_tiles
from sokoban._engine.storage.memory cimport release_all, reserve
from sokoban._engine.successors.move_sets cimport move_of
from sokoban._engine.work cimport Work
from sokoban._search.vicinity.beam cimport Beam, start_beam
from sokoban._search.vicinity.incumbent cimport (
    Incumbent, Transition, cost_of, length_of, transition_at, turn_round
)
from sokoban._search.vicinity.layer cimport MAX_DISPLACED
from sokoban._search.vicinity.passes cimport advance, end_pass, start_pass

cdef enum:
    STEPS_A_PUSH = 3  # In a good solution, the push included.


cdef class VicinitySearch:
    """A solution, and the passes that improve it. One thread at a time may use it.

    `pushes` are what `numbered_pushes` yields for a legal solution of an unsolved level.
    """

    cdef Beam beam

    def __cinit__(
        self, bytes tiles not None, int width, list pushes not None, bint for_moves,
        size_t memory_limit,
    ):
        cdef Beam* beam = &self.beam
        check_tiles(tiles, width)
        if not pushes:
            raise ValueError("an incumbent needs at least one push")
        beam.memory.limit = memory_limit
        beam.incumbent.move_cost = FIRST_MEASURE + 1
        beam.step_cost = FIRST_MEASURE if for_moves else 1
        beam.guess = STEPS_A_PUSH * FIRST_MEASURE if for_moves else FIRST_MEASURE
        start_beam(beam, tiles, len(tiles) // width, width)
        reserve(&beam.memory, &beam.incumbent.transitions, len(pushes) + 1, sizeof(Transition))
        if beam.memory.exhausted:
            raise MemoryError
        self.load(pushes)

    cdef load(self, list pushes):
        cdef const Grid* grid = &self.beam.problem.grid
        cdef Incumbent* incumbent = &self.beam.incumbent
        cdef Transition* transitions = transition_at(&incumbent.transitions, 0)
        cdef Cost i, number
        for i, (number, (tile, direction)) in enumerate(pushes):
            transitions[i].cell = cell_of(grid, tile)
            transitions[i].direction = tile_direction(grid, direction)
            transitions[i].spent = i * incumbent.move_cost + (number - 1 - i) * self.beam.step_cost
            transitions[i + 1].spent = transitions[i].spent + incumbent.move_cost
        incumbent.transitions.count = len(pushes) + 1

    def __dealloc__(self):
        with nogil:
            release_all(&self.beam.memory)

    def start_pass(self, size_t width, int most_displaced, bint backward):
        """Start a pass that keeps `width` positions a layer."""
        cdef Beam* beam = &self.beam
        end_pass(beam)
        beam.memory.exhausted = False  # The last pass has given back all that it held.
        beam.width, beam.most_displaced = width, min(most_displaced, MAX_DISPLACED)
        if backward:
            turn_round(&beam.incumbent, &beam.problem.grid)
        start_pass(beam)

    def run(self, Work work):
        """Go on with the pass for this much `work`. Return how it ended, or None to go on."""
        cdef Beam* beam = &self.beam
        with nogil:
            advance(beam, work)
        if beam.memory.exhausted:
            return "memory-limit"
        return None if beam.is_running else "crowded" if beam.was_crowded else "complete"

    @property
    def nodes(self):
        return self.beam.expansions

    @property
    def memory_used(self):
        return self.beam.memory.used

    def limit_memory(self, size_t memory_limit):
        self.beam.memory.limit = memory_limit

    def end_pass(self):
        """Return the best solution's two measures, the objective first."""
        end_pass(&self.beam)
        return divmod(cost_of(&self.beam.incumbent), FIRST_MEASURE)

    def pushes(self):
        """End the pass, and return each push of the best solution: the box's tile and direction."""
        cdef const Grid* grid = &self.beam.problem.grid
        end_pass(&self.beam)
        cdef const Transition* transitions = transition_at(&self.beam.incumbent.transitions, 0)
        return [
            tile_push(grid, move_of(transitions[i].cell, transitions[i].direction))
            for i in range(length_of(&self.beam.incumbent))
        ]
