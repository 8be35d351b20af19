# The deadlock rules of the search over push states, and when their tables are built.
#
# A new rule is one more line in `is_dead_node`, `prune_moves` or `is_dead_child`.

from libc.stdint cimport INT64_MAX, int64_t

from sokoban._engine.board.bitboard cimport Bits, Cell
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport FORWARD
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.deadlocks.pattern_database cimport (
    has_dead_pattern, keep_live_moves, next_table_placements
)
from sokoban._engine.deadlocks.pattern_search cimport extend_table
from sokoban._engine.deadlocks.pi_corrals cimport keep_corral_pushes
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.work cimport Work
from sokoban._search.push.abstraction.zones cimport ZoneTable, find_entry, placement_of
from sokoban._search.push.node_store cimport Node, boxes_of, node_at
from sokoban._search.push.searcher cimport ABSTRACTION, BREADTH_FIRST, Searcher

cdef enum:
    FEW_BOXES = 5


cdef inline bint is_dead_node(Searcher* searcher, NodeId number, Bits* region) noexcept nogil:
    """Put a node that is about to be expanded to the tables that it has not met."""
    cdef const Node* node = node_at(&searcher.store, number)
    cdef const Box* boxes = boxes_of(&searcher.store, node)
    return (
        number < searcher.first_checked and has_dead_pattern(&searcher.pdb, boxes, region)
        or searcher.refinement != NULL and not find_in_zones(searcher, boxes, node.player, region)
    )


cdef inline void prune_moves(
    const Searcher* searcher, const Node* node, Bits* occupied, Bits* region, Bits* moves
) noexcept nogil:
    """Narrow a node's four bitboards of `moves`."""
    cdef const Box* boxes = boxes_of(&searcher.store, node)
    cdef int count = searcher.problem.grid.box_count
    cdef bint allows_corrals = searcher.order != BREADTH_FIRST and not searcher.step_cost
    if node.search_dir == FORWARD and allows_corrals and searcher.tuning.pi_corrals:
        keep_corral_pushes(&searcher.problem, occupied, region, moves)
    if searcher.pdb.ready.size:
        keep_live_moves(&searcher.pdb, node.search_dir, boxes, count, moves)


cdef inline bint is_dead_child(
    const Searcher* searcher, const Node* child, Bits* occupied
) noexcept nogil:
    cdef const Problem* problem = &searcher.problem
    # With few boxes, a table finds nearly all that the freeze test would.
    return searcher.tuning.freeze and not (
        searcher.pdb.ready.size and has_few_boxes(searcher)
    ) and is_frozen_off_goal(problem, child.search_dir, occupied, child.cell)


cdef inline bint has_few_boxes(const Searcher* searcher) noexcept nogil:
    return searcher.problem.grid.box_count <= FEW_BOXES


cdef inline const ZoneTable* zone_table(const Searcher* searcher) noexcept nogil:
    """Return the table that guides this round, or NULL."""
    if searcher.refinement and searcher.refinement.search.ready.entries.count:
        return &searcher.refinement.search.ready
    return NULL


cdef inline bint find_in_zones(
    Searcher* searcher, const Box* boxes, Cell player, Bits* width
) noexcept nogil:
    """Set the position's `entry`, if there is a table. Return False if that shows it to be dead."""
    cdef const ZoneTable* table = zone_table(searcher)
    searcher.entry = NULL
    if table:
        searcher.entry = find_entry(
            table, placement_of(table, boxes, searcher.problem.grid.box_count), player, width
        )
        if not searcher.entry:
            return False
        searcher.entry.expansions += 1
    return True


cdef inline void work_on_table(Searcher* searcher, Work end, Bits* scratch) noexcept nogil:
    while True:
        extend_table(&searcher.pdb, scratch)
        searcher.work += 100 * searcher.problem.grid.words
        if not searcher.pdb.next.size:
            break
        if searcher.work >= end or searcher.memory.exhausted:
            return
    searcher.first_checked = searcher.store.nodes.count
    schedule_table(searcher)


cdef inline void schedule_table(Searcher* searcher) noexcept nogil:
    """Put off each table until the search is likely to repay it. The factors are measured."""
    cdef int64_t placements = next_table_placements(&searcher.pdb, searcher.tuning.pattern_size)
    if not placements or searcher.order == BREADTH_FIRST:
        searcher.next_table_at = INT64_MAX
    elif searcher.order == ABSTRACTION:
        searcher.next_table_at = placements * 3 // 8
    elif not searcher.pdb.ready.size:  # Where walking counts, a node costs more.
        searcher.next_table_at = placements // 4 if searcher.step_cost else placements * 3 // 2
    else:  # With few boxes, the triples are almost as many as the positions.
        searcher.next_table_at = placements * 3 if has_few_boxes(searcher) else placements * 2 // 3
