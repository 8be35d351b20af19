"""The wavefront search, for the fewest moves of a small level.

It is a breadth-first search from both ends, which takes all the cells that the player may be on at
once. A position costs it a small part of what it costs the push search, but it prunes less. So it
gives up on a level that is not soon done.
"""

from sokoban._engine.board.bitboard cimport NARROW_WORDS, Bits128, Bits256, Bits64
from sokoban._engine.work cimport Work
from sokoban._search.base cimport GAVE_UP, RUNNING, SOLVED, UNSOLVABLE, Search, Status
from sokoban._search.wavefront.passes cimport start_first_pass, take_layer
from sokoban._search.wavefront.searcher cimport ENDLESS, Wavefront
from sokoban._search.wavefront.spreading cimport start_spreading

ctypedef fused NarrowBits:
    Bits64
    Bits128
    Bits256


cdef Status advance(Wavefront* searcher, Work end, NarrowBits* scratch) noexcept nogil:
    if not searcher.reached.placements.count:
        start_first_pass(searcher, scratch)
    while searcher.proved_cost < searcher.best_cost:
        if searcher.has_given_up:
            return GAVE_UP
        if searcher.work >= end or searcher.memory.exhausted:
            return RUNNING
        take_layer(searcher, scratch)
    return SOLVED if searcher.best_cost < ENDLESS else UNSOLVABLE


cdef class WavefrontSearch(Search):
    cdef Wavefront searcher

    def __init__(self, level, config):
        cdef Wavefront* searcher = &self.searcher
        self.attach(level, &searcher.memory, &searcher.problem, &searcher.work, &searcher.nodes)
        self.solution, searcher.tuning = &searcher.solution, config["wavefront"]

    cdef Status start(self) noexcept nogil:
        if self.problem.grid.words > NARROW_WORDS:
            return GAVE_UP
        self.searcher.best_cost = ENDLESS
        start_spreading(&self.searcher)
        return RUNNING

    cdef Status advance(self, Work end) noexcept nogil:
        cdef Bits256 scratch
        cdef Status status
        if self.problem.grid.words == 1:
            status = advance(&self.searcher, end, <Bits64*>&scratch)
        elif self.problem.grid.words == 2:
            status = advance(&self.searcher, end, <Bits128*>&scratch)
        else:
            status = advance(&self.searcher, end, &scratch)
        self.lower_bound = self.searcher.proved_cost
        return status
