# Rounds of ascent, each three times as long as the last. After each the search sets out again.

from libc.stdint cimport INT64_MAX

from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.storage.memory cimport can_afford
from sokoban._engine.work cimport Work
from sokoban._search.push.partitioning.ascent cimport ascend, settle, start_ascent
from sokoban._search.push.partitioning.bound cimport PartitionedBound
from sokoban._search.push.partitioning.partition cimport MAX_PARTITION_BOXES
from sokoban._search.push.partitioning.projections cimport start_projections, table_bytes
from sokoban._search.push.roots cimport forget_nodes
from sokoban._search.push.searcher cimport Searcher

cdef enum:
    MAX_TABLE_BYTES = 1 << 21  # An iteration then takes a few milliseconds.
    FIRST_ITERATIONS = 20
    EAGER_SEARCH = 1000  # For each iteration so far.


cdef inline int iterations_after_round(const PartitionedBound* bound) noexcept nogil:
    return 3 * bound.iterations or FIRST_ITERATIONS


cdef inline void schedule_ascent(Searcher* searcher) noexcept nogil:
    """Put off the next round until the search has taken about half as long as it will."""
    cdef const PartitionedBound* bound = &searcher.heuristics.partitioned
    cdef const Grid* grid = &searcher.problem.grid
    cdef Work size = table_bytes(&searcher.pdb)
    cdef Work work = (iterations_after_round(bound) - bound.iterations) * (
        4 * size + 800 * grid.cell_count
    )
    if (
        searcher.step_cost
        and grid.box_count <= MAX_PARTITION_BOXES
        and bound.iterations < searcher.tuning.ascent_iterations
        and size <= MAX_TABLE_BYTES
    ):
        work = max(work, searcher.tuning.work_before_ascent)
        if searcher.tuning.is_eager:
            work = EAGER_SEARCH * bound.iterations
        searcher.next_ascent_at = searcher.work + work
    else:
        searcher.next_ascent_at = INT64_MAX


cdef inline void work_on_ascent(Searcher* searcher) noexcept nogil:
    """Make one iteration of a round, or end it. Until then the tables are of no use to a search."""
    cdef PartitionedBound* bound = &searcher.heuristics.partitioned
    cdef int search_dir, count = searcher.problem.grid.box_count
    if not bound.ascents[FORWARD].iterations and not start_ascents(searcher):
        searcher.next_ascent_at = INT64_MAX
        return
    for search_dir in range(2):
        if bound.ascents[search_dir].iterations < iterations_after_round(bound):
            searcher.work += ascend(&bound.ascents[search_dir], &bound.projections[search_dir])
            return
    for search_dir in range(2):
        searcher.work += settle(&bound.ascents[search_dir], &bound.projections[search_dir])
    if not bound.iterations:
        searcher.work_a_node += 16 * count << count
    bound.iterations = iterations_after_round(bound)
    forget_nodes(searcher)
    if searcher.meeting[FORWARD]:  # That solution has gone with its nodes, and must be found again.
        searcher.meeting[FORWARD] = searcher.meeting[BACKWARD] = 0
        searcher.best_cost += 1
    schedule_ascent(searcher)


cdef inline bint start_ascents(Searcher* searcher) noexcept nogil:
    """The tables are a luxury: return False unless they leave most of the memory to the search."""
    cdef PartitionedBound* bound = &searcher.heuristics.partitioned
    cdef const Grid* grid = &searcher.problem.grid
    cdef int search_dir
    if not can_afford(&searcher.memory, 8 * (table_bytes(&searcher.pdb) + 1000 * grid.cell_count)):
        return False
    for search_dir in range(2):
        start_projections(
            &bound.projections[search_dir], &searcher.pdb, search_dir, &searcher.memory
        )
        start_ascent(&bound.ascents[search_dir], grid, &searcher.memory)
    return not searcher.memory.exhausted
