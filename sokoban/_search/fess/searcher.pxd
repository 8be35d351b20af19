# One thread's sub-searches, and what it posts for its teammates.
#
# Nodes and patterns never change or move once they are stored, and each thread links its own into
# lists. So a teammate needs only the heads of those lists to index what is new.

from libc.stdint cimport INT64_MAX

from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.deadlocks.patterns cimport Pattern, index_pattern
from sokoban._engine.successors.macro_moves cimport start_routes
from sokoban._engine.work cimport Work
from sokoban._search.base cimport GAVE_UP, RUNNING, SOLVED, Status
from sokoban._search.fess.bipartite_deadlocks cimport start_bipartite_check
from sokoban._search.fess.context cimport Context, is_over
from sokoban._search.fess.corral_deadlocks cimport start_corral_search
from sokoban._search.fess.macro_solution cimport MacroSolution, go_through, list_macros
from sokoban._search.fess.rounds cimport has_result, take_turn
from sokoban._search.fess.subsearch cimport NO_GUIDE, SubSearch
from sokoban._search.fess.tree cimport Node, index_node, reserve_index

cdef enum:
    MAX_ROLES = 32


cdef struct Bulletin:
    const Node* newest_node
    const Pattern* newest_patterns[2]  # By search direction.
    const Node* bests[MAX_ROLES]


cdef struct Searcher:
    Context context
    SubSearch* subsearches[MAX_ROLES]  # NULL for a role that a teammate plays.
    const Node* bests[MAX_ROLES]
    MacroSolution solution


cdef inline void start_context(Context* context) noexcept nogil:
    cdef const Problem* problem = &context.problem
    cdef int search_dir
    start_routes(&context.routes, &problem.grid, context.memory)
    for search_dir in range(2):
        start_corral_search(
            &context.corral_searches[search_dir], problem, search_dir, context.memory, &context.work
        )
        start_bipartite_check(
            &context.bipartite_checks[search_dir], problem, search_dir, context.memory,
            &context.work,
        )
    context.work += 100_000 + 100 * problem.grid.cell_count


cdef inline Status take_turns(Searcher* searcher, Work end) noexcept nogil:
    cdef Context* context = &searcher.context
    cdef SubSearch* subsearch
    cdef const Node* guide
    cdef int number
    while context.work < end and not is_over(context):
        number = next_role(searcher)
        subsearch = searcher.subsearches[number]
        guide = NULL
        if subsearch.role.guide != NO_GUIDE:
            guide = searcher.bests[subsearch.role.guide]
        take_turn(context, subsearch, guide)
        if not searcher.bests[number] or has_result(subsearch):
            searcher.bests[number] = subsearch.best
    if not context.meeting.ends[FORWARD]:
        return GAVE_UP if context.is_exhausted else RUNNING
    if not searcher.solution.macros.count:
        list_macros(&searcher.solution, context, &context.meeting)
    while context.work < end and not context.memory.exhausted:
        if not go_through(&searcher.solution, context):
            return SOLVED
    return RUNNING


cdef inline int next_role(const Searcher* searcher) noexcept nogil:
    """Return the role that has had the least of its share."""
    cdef const SubSearch* subsearch
    cdef Work due, least = INT64_MAX
    cdef int number, first = 0
    for number in range(MAX_ROLES):
        subsearch = searcher.subsearches[number]
        if subsearch:
            due = subsearch.role.delay + <Work>(subsearch.work / subsearch.role.share)
            if due < least:
                first, least = number, due
    return first


cdef inline void post(const Searcher* searcher, Bulletin* bulletin) noexcept nogil:
    cdef int i
    bulletin.newest_node = searcher.context.tree.newest
    for i in range(2):
        bulletin.newest_patterns[i] = searcher.context.corral_searches[i].patterns.newest
    for i in range(MAX_ROLES):
        bulletin.bests[i] = searcher.bests[i] if searcher.subsearches[i] else NULL


cdef inline void read(
    Searcher* searcher, const Bulletin* bulletin, const Bulletin* before, bint shares_roles
) noexcept nogil:
    """Index what a teammate has stored since its bulletin `before`."""
    cdef Context* context = &searcher.context
    cdef const Grid* grid = &context.problem.grid
    cdef const Node* node = bulletin.newest_node
    cdef const Pattern* pattern
    cdef int i
    while node != before.newest_node and reserve_index(
        &context.tree, context.memory, &context.work
    ):
        index_node(&context.tree, grid, context.memory, node)
        node = node.older
    for i in range(2):
        pattern = bulletin.newest_patterns[i]
        while pattern != before.newest_patterns[i]:
            index_pattern(&context.corral_searches[i].patterns, pattern)
            pattern = pattern.older
    for i in range(MAX_ROLES if shares_roles else 0):
        if bulletin.bests[i]:
            searcher.bests[i] = bulletin.bests[i]
