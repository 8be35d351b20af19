# One thread's sub-searches, and what it posts for the other workers.
#
# Nodes and patterns never change or move once they are stored, and each thread links its own into
# lists. So a reader needs only the heads of those lists to index what is new.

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
from sokoban._search.fess.subsearch cimport NO_SOURCE, SubSearch
from sokoban._search.fess.tree cimport Node, index_node, reserve_index

cdef enum:
    MAX_SUBSEARCHES = 32


cdef struct Mailbox:
    const Node* newest_node
    const Pattern* newest_patterns[2]  # By search direction.
    const Node* bests[MAX_SUBSEARCHES]


cdef struct Worker:
    Context context
    SubSearch* subsearches[MAX_SUBSEARCHES]  # NULL for one that another worker runs.
    const Node* bests[MAX_SUBSEARCHES]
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


cdef inline Status take_turns(Worker* worker, Work end) noexcept nogil:
    cdef Context* context = &worker.context
    cdef SubSearch* subsearch
    cdef const Node* source
    cdef int number
    while context.work < end and not is_over(context):
        number = next_subsearch(worker)
        subsearch = worker.subsearches[number]
        source = NULL
        if subsearch.settings.source != NO_SOURCE:
            source = worker.bests[subsearch.settings.source]
        take_turn(context, subsearch, source)
        if not worker.bests[number] or has_result(subsearch):
            worker.bests[number] = subsearch.best
    if not context.meeting.ends[FORWARD]:
        return GAVE_UP if context.is_exhausted else RUNNING
    if not worker.solution.macros.count:
        list_macros(&worker.solution, context, &context.meeting)
    while context.work < end and not context.memory.exhausted:
        if not go_through(&worker.solution, context):
            return SOLVED
    return RUNNING


cdef inline int next_subsearch(const Worker* worker) noexcept nogil:
    """Return the sub-search that has had the least of its share."""
    cdef const SubSearch* subsearch
    cdef Work due, least = INT64_MAX
    cdef int number, first = 0
    for number in range(MAX_SUBSEARCHES):
        subsearch = worker.subsearches[number]
        if subsearch:
            due = subsearch.settings.delay + <Work>(subsearch.work / subsearch.settings.share)
            if due < least:
                first, least = number, due
    return first


cdef inline void post(const Worker* worker, Mailbox* mailbox) noexcept nogil:
    cdef int i
    mailbox.newest_node = worker.context.tree.newest
    for i in range(2):
        mailbox.newest_patterns[i] = worker.context.corral_searches[i].patterns.newest
    for i in range(MAX_SUBSEARCHES):
        mailbox.bests[i] = worker.bests[i] if worker.subsearches[i] else NULL


cdef inline void read(
    Worker* worker, const Mailbox* mailbox, const Mailbox* before, bint is_same_group
) noexcept nogil:
    """Index what another worker has stored since its mailbox `before`."""
    cdef Context* context = &worker.context
    cdef const Grid* grid = &context.problem.grid
    cdef const Node* node = mailbox.newest_node
    cdef const Pattern* pattern
    cdef int i
    while node != before.newest_node and reserve_index(
        &context.tree, context.memory, &context.work
    ):
        index_node(&context.tree, grid, context.memory, node)
        node = node.older
    for i in range(2):
        pattern = mailbox.newest_patterns[i]
        while pattern != before.newest_patterns[i]:
            index_pattern(&context.corral_searches[i].patterns, pattern)
            pattern = pattern.older
    for i in range(MAX_SUBSEARCHES if is_same_group else 0):
        if mailbox.bests[i]:
            worker.bests[i] = mailbox.bests[i]
