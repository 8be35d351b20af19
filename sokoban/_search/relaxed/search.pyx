"""A lower bound on pushes, from a relaxed game: a box on a target may leave the board.

The search takes positions in order of the pushes wasted on the way (see `potentials`).
Taking a box away never bars a push, so a box with a route that wastes nothing goes at once, and
only the boxes that are in one another's way are left to search. Its solution is then tried in the
real game.
"""

from sokoban._engine.board.bitboard cimport Bits256, WideBits, Word
from sokoban._engine.board.grid cimport FORWARD
from sokoban._engine.board.placement cimport tile_pushes
from sokoban._engine.board.problem cimport Problem, build_problem, check_tiles
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.storage.memory cimport Memory, allocate, release_all
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.relaxed.exits cimport start_exits
from sokoban._search.relaxed.expansion cimport queue_step, take_next_step
from sokoban._search.relaxed.game cimport START, Game, RelaxedNode, Step
from sokoban._search.relaxed.potentials cimport set_potentials
from sokoban._search.relaxed.realization cimport Realization, realize, start_realization

cdef enum:
    MAX_REALIZATION_TRIES = 1 << 20


cdef void start(Game* game, const char* tiles, int height, int width) noexcept nogil:
    """Queue the first step, unless the level has no distance table or is plainly hopeless."""
    cdef Problem* problem = &game.problem
    cdef Memory* memory = &game.memory
    game.positions.count, problem.boxes_may_leave = 1, True
    if (
        build_problem(problem, memory, tiles, height, width, with_tables=True)
        and problem.grid.box_count
        and problem.distances[FORWARD].table
        and set_potentials(&game.potentials, problem, memory)
        and game.potentials.least_pushes != DEAD
        and start_exits(&game.exits, problem, &game.potentials, memory)
    ):
        game.pushes = <Move*>allocate(memory, (4 * problem.grid.box_count + 1) * sizeof(Move))
        game.node_bytes = sizeof(RelaxedNode) + problem.grid.words * sizeof(Word)
        queue_step(game, Step(0, 0, START), 0, problem.grid.box_count)


cdef class RelaxedSearch:
    """A search for a lower bound, and for a solution that meets it."""

    cdef Game game
    cdef Realization realization
    cdef int realization_tries
    cdef bytes tiles
    cdef int width

    def __cinit__(self, bytes tiles not None, int width):
        check_tiles(tiles, width)
        self.tiles, self.width = tiles, width

    def __dealloc__(self):
        with nogil:
            release_all(&self.game.memory)

    def run(self, Work work, size_t memory_limit):
        """Search for about this much `work`. Return the outcome, or None to go on."""
        cdef const char* tiles = self.tiles
        cdef int height = len(self.tiles) // self.width
        self.game.memory.limit = memory_limit
        with nogil:
            if not self.game.positions.count:
                start(&self.game, tiles, height, self.width)
            while work > 0 and self.has_more():
                work -= self.go_on()
        if self.realization.is_complete:
            return "solved"
        if self.game.memory.exhausted:
            return "memory-limit"
        return None if self.has_more() else "gave-up"

    cdef bint has_more(self) noexcept nogil:
        if self.game.memory.exhausted or self.realization.is_complete:
            return False
        if not self.game.end:
            return self.game.queue.count != 0
        return (
            self.realization.choices.count != 0 and self.realization_tries < MAX_REALIZATION_TRIES
        )

    cdef Work go_on(self) noexcept nogil:
        """Take one step of the search, or of the realization that follows it. Return the work."""
        cdef Game* game = &self.game
        cdef WideBits scratch
        cdef int words = game.problem.grid.words
        cdef Work work = 100 * words
        game.exits.pushes_tried = 0
        if game.end:
            self.realization_tries += 1
            realize(&self.realization, game)
        else:
            if words <= 4:
                work = take_next_step(game, <Bits256*>&scratch)
            else:
                work = take_next_step(game, &scratch)
            if game.end:
                start_realization(&self.realization, game)
        return work + 12 * game.exits.pushes_tried * words

    @property
    def nodes(self):
        return self.game.seen.count

    @property
    def memory_used(self):
        return self.game.memory.used

    @property
    def lower_bound(self):
        """No solution has fewer pushes."""
        return max(0, self.game.potentials.least_pushes) + self.game.reduced_cost

    def pushes(self):
        """Return each push of the solution, if it found one: the box's tile and the direction."""
        cdef const Move* pushes = <Move*>self.realization.pushes.items
        cdef size_t count = self.realization.pushes.count if self.realization.is_complete else 0
        return tile_pushes(&self.game.problem.grid, pushes, count)[::-1]
