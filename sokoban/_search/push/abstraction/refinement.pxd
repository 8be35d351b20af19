# Abstraction refinement: rounds of search, each under a finer table of `zones` than the last.
#
# A round that fails shows where the boxes get stuck, and the next table tracks those cells. Which
# cells come first is partly luck. So once a table outgrows its allowance, the choice starts afresh,
# with a larger one. In the end every cell is tracked, and the table is exact.

from libc.stdint cimport INT64_MAX, int64_t, uint32_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport NARROW_CELLS, NARROW_WORDS, Bits
from sokoban._engine.board.grid cimport Grid
from sokoban._engine.board.packing cimport MAX_PACKED_BOXES
from sokoban._engine.storage.memory cimport allocate
from sokoban._engine.work cimport Work
from sokoban._search.push.abstraction.zone_search cimport (
    ZoneSearch, begin_zone_table, extend_zone_table, forget_zones
)
from sokoban._search.push.abstraction.zoning cimport track_busiest, track_small_zones
from sokoban._search.push.node_store cimport Node, boxes_of, node_at
from sokoban._search.push.roots cimport forget_nodes
from sokoban._search.push.searcher cimport ABSTRACTION, Refinement, Searcher, Tuning

cdef enum:
    FIRST_SPARE_CELLS = 12  # The most cells that a first table tracks for lying in small zones,
    MORE_SPARE_CELLS = 5  # and each further table.
    ENTRIES_AN_EXPANSION = 4  # A round is given about as long as its table took,
    LEAST_ROUND = 300  # within these bounds. A node takes ten times the memory of an entry.
    MOST_ROUND = 10_000


cdef inline void start_refinement(Searcher* searcher) noexcept nogil:
    cdef const Grid* grid = &searcher.problem.grid
    searcher.next_refinement_at = INT64_MAX
    if searcher.order != ABSTRACTION:
        return
    if grid.words > NARROW_WORDS or grid.box_count > MAX_PACKED_BOXES:
        return
    cdef Refinement* refinement = <Refinement*>allocate(&searcher.memory, sizeof(Refinement))
    if refinement:
        refinement.search.pdb, refinement.allowance = &searcher.pdb, searcher.tuning.first_allowance
        searcher.refinement, searcher.next_refinement_at = refinement, searcher.tuning.first_round


cdef inline bint is_round_over(const Searcher* searcher) noexcept nogil:
    return searcher.expansions >= searcher.next_refinement_at and searcher.best_cost == INT64_MAX


cdef inline void refine(Searcher* searcher, Work end, Bits* scratch) noexcept nogil:
    """Work on the next table until `end`. Once it is ready, the next round can start."""
    cdef Refinement* refinement = searcher.refinement
    cdef ZoneSearch* search = &refinement.search
    if not search.next.entries.count:
        count_visits(searcher, refinement.visits)
        forget_nodes(searcher)
        choose_zones(refinement, &searcher.tuning)
    while extend_zone_table(search, scratch):
        searcher.work += 300 + 6 * sizeof(scratch[0])
        searcher.nodes += 1
        if search.next.entries.count > refinement.allowance:
            refinement.allowance += refinement.allowance * 2 // 3
            forget_zones(search)
            choose_zones(refinement, &searcher.tuning)
        if searcher.work >= end or searcher.memory.exhausted:
            return
    cdef int64_t length = search.ready.entries.count // ENTRIES_AN_EXPANSION
    length = 1 if searcher.tuning.is_eager else min(max(length, LEAST_ROUND), MOST_ROUND)
    searcher.next_refinement_at = INT64_MAX if refinement.is_exact else searcher.expansions + length


cdef inline void count_visits(const Searcher* searcher, uint32_t* visits) noexcept nogil:
    """Count by cell the expanded nodes that have a box there."""
    cdef const Node* node
    cdef size_t number
    cdef int box
    memset(visits, 0, NARROW_CELLS * sizeof(uint32_t))
    for number in range(1, searcher.store.nodes.count):
        node = node_at(&searcher.store, number)
        for box in range(searcher.problem.grid.box_count if node.is_closed else 0):
            visits[boxes_of(&searcher.store, node)[box].cell] += 1


cdef inline void choose_zones(Refinement* refinement, const Tuning* tuning) noexcept nogil:
    cdef ZoneSearch* search = &refinement.search
    cdef bint is_first = not search.ready.entries.count
    for _ in range(tuning.first_cells if is_first else tuning.more_cells):
        refinement.is_exact = not track_busiest(&search.next, search.pdb, refinement.visits)
    track_small_zones(
        &search.next, search.pdb, FIRST_SPARE_CELLS if is_first else MORE_SPARE_CELLS
    )
    begin_zone_table(search)
