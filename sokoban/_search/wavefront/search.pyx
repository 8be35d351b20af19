"""The wavefront search, for the fewest moves of a small level.

It is a breadth-first search from both ends, which takes all the cells that the player may be on at
once. A position costs it a small part of what it costs the push search, but it prunes less. So it
gives up on a level that is not soon done.
"""

from sokoban._engine.board.bitboard cimport NARROW_WORDS, Bits128, Bits256, Bits64
from sokoban._engine.board.placement cimport tile_pushes
from sokoban._engine.board.problem cimport Problem, build_problem, check_tiles
from sokoban._engine.storage.memory cimport Vector, release_all
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.wavefront.passes cimport start_first_pass, take_layer
from sokoban._search.wavefront.searcher cimport ENDLESS, Searcher
from sokoban._search.wavefront.spreading cimport start_spreading

ctypedef fused NarrowBits:
    Bits64
    Bits128
    Bits256


cdef inline bint goes_on(const Searcher* searcher) noexcept nogil:
    return searcher.proved_cost < searcher.best_cost and not (
        searcher.has_given_up or searcher.memory.exhausted
    )


cdef void advance(Searcher* searcher, Work work, NarrowBits* scratch) noexcept nogil:
    cdef Work end = searcher.work + work
    if not searcher.reached.placements.count:
        start_first_pass(searcher, scratch)
    while searcher.work < end and goes_on(searcher):
        take_layer(searcher, scratch)


cdef void start(Searcher* searcher, const char* tiles, int height, int width) noexcept nogil:
    cdef Problem* problem = &searcher.problem
    if not build_problem(problem, &searcher.memory, tiles, height, width, with_tables=False):
        return
    if problem.grid.is_stranded:
        searcher.proved_cost = ENDLESS
    elif problem.grid.words > NARROW_WORDS:
        searcher.has_given_up = True
    else:
        start_spreading(searcher)


cdef class WavefrontSearch:
    """A search of one level. One thread at a time may run it."""

    cdef Searcher searcher
    cdef bytes tiles
    cdef int width

    def __cinit__(self, bytes tiles not None, int width, bint eager=False):
        check_tiles(tiles, width)
        self.tiles, self.width, self.searcher.is_eager = tiles, width, eager
        self.searcher.best_cost = ENDLESS if b"$" in tiles else 0

    def __dealloc__(self):
        with nogil:
            release_all(&self.searcher.memory)

    def run(self, Work work, size_t memory_limit):
        """Search for about this much `work`. Return the status, or None to go on.

        To give up is to meet a limit of its own, so that is "memory-limit" too.
        """
        cdef const char* tiles = self.tiles
        cdef int height = len(self.tiles) // self.width
        cdef Searcher* searcher = &self.searcher
        cdef Bits256 scratch
        searcher.memory.limit = memory_limit
        with nogil:
            if goes_on(searcher) and not searcher.problem.grid.words:
                start(searcher, tiles, height, self.width)
            if not goes_on(searcher):
                pass
            elif searcher.problem.grid.words == 1:
                advance(searcher, work, <Bits64*>&scratch)
            elif searcher.problem.grid.words == 2:
                advance(searcher, work, <Bits128*>&scratch)
            else:
                advance(searcher, work, &scratch)
        if searcher.proved_cost == searcher.best_cost:
            return "solved" if searcher.best_cost < ENDLESS else "unsolvable"
        return None if goes_on(searcher) else "memory-limit"

    @property
    def nodes(self):
        return self.searcher.nodes

    @property
    def work(self):
        return self.searcher.work

    @property
    def memory_used(self):
        return self.searcher.memory.used

    @property
    def lower_bound(self):
        """No solution has fewer moves."""
        return self.searcher.proved_cost

    def pushes(self):
        """Return each push of the best solution found: the box's tile and the direction."""
        cdef const Vector* solution = &self.searcher.solution
        return tile_pushes(&self.searcher.problem.grid, <Move*>solution.items, solution.count)
