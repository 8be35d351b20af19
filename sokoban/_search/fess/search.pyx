"""The feature-space search, for levels with many boxes.

Pairs of sub-searches take turns, each with its own idea of progress. The level is solved when a
sub-search that pushes meets one that pulls.
"""

from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.board.placement cimport tile_push
from sokoban._engine.board.problem cimport build_problem, check_tiles
from sokoban._engine.storage.memory cimport Memory, allocate, release_all
from sokoban._engine.successors.macro_moves cimport Stop, last_push, start_routes
from sokoban._engine.work cimport Work
from sokoban._search.fess.bipartite_deadlocks cimport start_bipartite_check
from sokoban._search.fess.context cimport Context, is_over, take_root
from sokoban._search.fess.corral_deadlocks cimport start_corral_search
from sokoban._search.fess.macro_solution cimport (
    Macro, MacroSolution, list_macros, macros_of, play_macro, shorten
)
from sokoban._search.fess.pair cimport Pair, due, form_pair, take_turn
from sokoban._search.fess.position cimport MAX_BOARD_CELLS, MAX_BOXES
from sokoban._search.fess.subsearch cimport CHASE, SCATTER, UNPACK

cdef enum:
    PAIRS = 6
    MAX_ROUTES = 150_000  # Boxes times floor cells: one step may take about 30 ms then.


cdef struct Searcher:
    Context context
    Pair pairs[PAIRS]
    MacroSolution solution
    bint is_solved


cdef void form_pairs(Pair* pairs) noexcept nogil:
    form_pair(&pairs[0], UNPACK, BACKWARD, is_greedy=False, share=6)
    form_pair(&pairs[1], UNPACK, FORWARD, is_greedy=False, share=2)
    form_pair(&pairs[2], SCATTER, BACKWARD, is_greedy=True, share=4)
    form_pair(&pairs[3], SCATTER, FORWARD, is_greedy=False, share=2)
    form_pair(&pairs[4], CHASE, BACKWARD, is_greedy=True, share=1)
    form_pair(&pairs[5], CHASE, FORWARD, is_greedy=False, share=1)
    pairs[2].partner, pairs[3].partner = &pairs[3].leader, &pairs[2].leader


cdef bint advance(Searcher* searcher, Work work) noexcept nogil:
    """Search until the level is solved or the work is spent. Return False if no move is left."""
    cdef Context* context = &searcher.context
    cdef Work end = context.work + work
    cdef Pair* pair
    while context.work < end and not is_over(context):
        pair = next_pair(searcher)
        if not pair:
            return False
        take_turn(context, pair)
    if context.meeting.ends[FORWARD] and not searcher.solution.macros.count:
        list_macros(&searcher.solution, context)
    while context.work < end and not context.memory.exhausted and not searcher.is_solved:
        searcher.is_solved = not shorten(&searcher.solution, context)
    return True


cdef inline Pair* next_pair(Searcher* searcher) noexcept nogil:
    cdef Pair* first = NULL
    cdef int i
    for i in range(PAIRS):
        if searcher.pairs[i].share and (not first or due(&searcher.pairs[i]) < due(first)):
            first = &searcher.pairs[i]
    return first


cdef Searcher* start(Memory* memory, const char* tiles, int height, int width) noexcept nogil:
    """Return NULL if memory runs out."""
    cdef Searcher* searcher = <Searcher*>allocate(memory, sizeof(Searcher))
    if not searcher:
        return NULL
    cdef Context* context = &searcher.context
    cdef int search_dir
    context.memory = memory
    if not (
        build_problem(&context.problem, memory, tiles, height, width, with_tables=False)
        and start_routes(&context.routes, &context.problem.grid, memory)
    ):
        return NULL
    for search_dir in range(2):
        start_corral_search(
            &context.corral_searches[search_dir], &context.problem, search_dir, memory,
            &context.work,
        )
        start_bipartite_check(
            &context.bipartite_checks[search_dir], &context.problem, search_dir, memory,
            &context.work,
        )
    if not context.problem.grid.is_stranded:
        form_pairs(searcher.pairs)
    return searcher


cdef list pushes_of(Context* context, Macro macro):
    """Play a macro move from the position in hand, and return its pushes."""
    cdef const Grid* grid = &context.problem.grid
    cdef const Stop* stop = play_macro(context, &context.position, macro)
    pushes = []
    while stop.pushes:
        pushes.append(tile_push(grid, last_push(grid, stop)))
        stop = &context.routes.stops[stop.previous]
    return pushes[::-1]


cdef class FeatureSearch:
    """A search of one level, which one thread at a time may run. It never claims a proof."""

    cdef Memory memory
    cdef Searcher* searcher
    cdef bytes tiles
    cdef int width
    cdef bint fits

    def __cinit__(self, bytes tiles not None, int width):
        check_tiles(tiles, width)
        self.tiles, self.width = tiles, width
        box_count = tiles.count(b"$") + tiles.count(b"*")
        self.fits = (
            b"$" in tiles
            and len(tiles) <= MAX_BOARD_CELLS
            and box_count < MAX_BOXES
            and box_count * (len(tiles) - tiles.count(b"#")) <= MAX_ROUTES
        )

    def __dealloc__(self):
        with nogil:
            release_all(&self.memory)

    def run(self, Work work, size_t memory_limit):
        """Search for about this much `work`. Return the outcome, or None to go on."""
        cdef const char* tiles = self.tiles
        cdef int height = len(self.tiles) // self.width
        cdef bint goes_on = True
        if not self.fits:
            return "gave-up"
        self.memory.limit = memory_limit
        with nogil:
            if not self.searcher and not self.memory.exhausted:
                self.searcher = start(&self.memory, tiles, height, self.width)
            if self.searcher:
                goes_on = advance(self.searcher, work)
        if self.is_solved():
            return "solved"
        if self.memory.exhausted:
            return "memory-limit"
        return None if goes_on else "gave-up"

    cdef bint is_solved(self):
        return self.searcher and self.searcher.is_solved

    @property
    def nodes(self):
        return self.searcher.context.tree.nodes.count if self.searcher else 0

    @property
    def memory_used(self):
        return self.memory.used

    def pushes(self):
        """Return each push of the solution: the box's tile and the direction."""
        if not self.is_solved():
            return []
        cdef Context* context = &self.searcher.context
        cdef size_t i
        take_root(context, FORWARD, context.problem.grid.player)
        pushes = []
        for i in range(self.searcher.solution.macros.count):
            pushes += pushes_of(context, macros_of(&self.searcher.solution)[i])
        return pushes
