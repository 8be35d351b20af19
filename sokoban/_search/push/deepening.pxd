# The deepening order (IDA*): a proof of the best solution in bounded memory.
#
# An iteration goes depth first through the nodes whose cost and heuristic are within a limit. The
# least total that it cuts off bounds every solution that it has not found, and sets the next limit.
# The forward open list is its stack, and the store holds only the nodes along one path, with their
# children.

from libc.stdint cimport INT64_MAX

from sokoban._engine.board.bitboard cimport Bits
from sokoban._engine.board.cost cimport FIRST_MEASURE, Cost
from sokoban._engine.board.grid cimport BACKWARD, FORWARD
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._search.push.node_store cimport Node, Store, keep_draft, lay_out, node_at
from sokoban._search.push.open_list cimport dequeue, enqueue, waiting
from sokoban._search.push.ordering cimport evaluate
from sokoban._search.push.roots cimport forget_nodes
from sokoban._search.push.searcher cimport Iteration, Searcher
from sokoban._search.push.transpositions cimport is_transposition

cdef enum:
    ROOT = 1


cdef inline NodeId pop_node(Searcher* searcher, Bits* occupied) noexcept nogil:
    """Take a step, and return the node to expand, if any."""
    cdef Store* store = &searcher.store
    cdef Bits region
    if not waiting(&searcher.open_lists[FORWARD]):
        forget_nodes(searcher)  # The next iteration sets out from new roots.
        return 0
    cdef NodeId number = dequeue(&searcher.open_lists[FORWARD], store)
    cdef Node* node = node_at(store, number)
    # The newer nodes are done with, but for those of the best solution.
    store.nodes.count = max(number, searcher.meeting[FORWARD]) + 1
    if number == ROOT:
        start_iteration(searcher)
        return number
    store.records.count = node_at(store, node.parent).record + 1
    searcher.work += 100 + searcher.work_an_opening
    if not lay_out(store, node, occupied, &region) or is_transposition(
        &searcher.transpositions, store, node, searcher.step_cost, occupied, &region
    ):
        return 0
    return number


cdef inline void push_child(
    Searcher* searcher, const Node* parent, Node* child, Bits* occupied
) noexcept nogil:
    cdef Cost total = evaluate(searcher, parent, child, occupied)
    if total == DEAD or total >= searcher.best_cost:
        return
    if total > searcher.iteration.limit:
        searcher.iteration.least_cut = min(searcher.iteration.least_cut, total)
    elif total > child.cost:
        enqueue(&searcher.open_lists[FORWARD], &searcher.store, 0, keep_draft(&searcher.store))
    else:  # Nothing is left to pay. The root stands for a backward half with no pulls.
        searcher.meeting[FORWARD], searcher.meeting[BACKWARD] = keep_draft(&searcher.store), ROOT
        searcher.best_cost = total


cdef inline void start_iteration(Searcher* searcher) noexcept nogil:
    """Go further beyond the bound until each iteration takes as long as all before it."""
    cdef Iteration* iteration = &searcher.iteration
    cdef Cost unit = FIRST_MEASURE if searcher.push_cost > FIRST_MEASURE else 1
    if searcher.expansions < 2 * iteration.first_expansion:
        iteration.overshoot += 1 + iteration.overshoot // 2
    else:
        iteration.overshoot //= 2
    iteration.limit = (searcher.proved_cost | unit - 1) + iteration.overshoot * unit
    iteration.least_cut, iteration.first_expansion = INT64_MAX, searcher.expansions
    searcher.transpositions.iteration += 1
