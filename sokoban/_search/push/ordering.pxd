# Which node the search over push states takes next, and when it may stop.

from libc.math cimport log2
from libc.stdint cimport INT64_MAX

from sokoban._engine.board.bitboard cimport Bits
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._search.push.abstraction.zones cimport Entry, entry_after
from sokoban._search.push.heuristic cimport (
    Heuristics, cost_to_end, matched_pushes, prepare_heuristics
)
from sokoban._search.push.node_store cimport Node, boxes_of
from sokoban._search.push.novelty cimport count_groups, familiarity
from sokoban._search.push.open_list cimport OpenList, least_priority, waiting, waiting_in_front
from sokoban._search.push.penalties cimport penalty
from sokoban._search.push.pruning cimport is_dead_child, zone_table
from sokoban._search.push.searcher cimport BREADTH_FIRST, DEEPENING, GUIDED, OPTIMAL, Searcher


cdef enum:
    PENALTY_DIVISOR = 8  # Under a table of zones, the penalties count for so much less.


cdef inline int next_search_dir(const Searcher* searcher) noexcept nogil:
    cdef const OpenList* open_lists = &searcher.open_lists[0]
    if searcher.order == BREADTH_FIRST:
        return FORWARD
    # A bound on moves rises many times before it is met: take the direction that raises it sooner.
    if searcher.step_cost and open_lists[FORWARD].in_buckets and open_lists[BACKWARD].in_buckets:
        return waiting_in_front(&open_lists[BACKWARD]) < waiting_in_front(&open_lists[FORWARD])
    if zone_table(searcher):
        return not zone_table(searcher).search_dir
    # Mostly the direction that branches less, but each has one turn in eight whatever happens.
    if searcher.expansions & 6:
        return waiting(&open_lists[BACKWARD]) < waiting(&open_lists[FORWARD])
    return searcher.expansions & 1


cdef inline bint is_finished(Searcher* searcher) noexcept nogil:
    if searcher.order == DEEPENING and waiting(&searcher.open_lists[BACKWARD]):
        if not waiting(&searcher.open_lists[FORWARD]):  # An iteration is over.
            searcher.proved_cost = max(searcher.proved_cost, searcher.iteration.least_cut)
        return is_proved(searcher)
    # Either search direction is complete alone, so one empty open list is a proof.
    if not waiting(&searcher.open_lists[FORWARD]) or not waiting(&searcher.open_lists[BACKWARD]):
        return True
    if searcher.order != OPTIMAL:
        return searcher.best_cost < INT64_MAX
    cdef Cost forward = least_priority(&searcher.open_lists[FORWARD])
    cdef Cost backward = least_priority(&searcher.open_lists[BACKWARD])
    searcher.least_priorities[FORWARD], searcher.least_priorities[BACKWARD] = forward, backward
    searcher.proved_cost = max(searcher.proved_cost, (forward + backward + 1) // 2)
    return is_proved(searcher)


cdef inline bint is_proved(const Searcher* searcher) noexcept nogil:
    # Each push changes the colour of one box's cell, so all push counts have one parity.
    return searcher.proved_cost >= searcher.best_cost - (not searcher.step_cost)


cdef inline bint is_too_late(Searcher* searcher, int search_dir, Cost priority) noexcept nogil:
    """Return whether the optimal order will have finished before it comes to this priority."""
    return searcher.order == OPTIMAL and (
        (priority + searcher.least_priorities[not search_dir] + 1) // 2 >= searcher.best_cost
    )


cdef inline Cost root_priority(const Searcher* searcher, int heuristic) noexcept nogil:
    if searcher.order == BREADTH_FIRST:
        return 0
    return heuristic * (
        searcher.push_cost if searcher.order == OPTIMAL else searcher.tuning.heuristic_weight
    )


cdef inline Cost evaluate(
    Searcher* searcher, const Node* parent, Node* child, Bits* occupied
) noexcept nogil:
    """Return a new child's priority, or `DEAD` if it cannot lead to a better solution."""
    cdef Box* boxes = boxes_of(&searcher.store, parent)
    cdef Heuristics* heuristics = &searcher.heuristics
    cdef int search_dir = child.search_dir
    if is_dead_child(searcher, child, occupied):
        return DEAD
    if not searcher.has_heuristics:
        searcher.has_heuristics = True
        prepare_heuristics(heuristics, parent, boxes, searcher.order == OPTIMAL)
        if searcher.group_counts:
            count_groups(searcher.group_counts, &searcher.problem.grid, boxes, search_dir)
    child.needs_rematch = 0
    cdef int pushes = matched_pushes(heuristics, search_dir, boxes, child)
    if pushes == DEAD:
        return DEAD
    if searcher.order == OPTIMAL:
        return optimal_priority(searcher, boxes, child, pushes)
    if searcher.order == DEEPENING:
        return child.cost + cost_to_end(
            heuristics, search_dir, boxes, child, pushes, searcher.push_cost, searcher.step_cost
        )
    if searcher.order == BREADTH_FIRST:
        return child.cost
    if searcher.group_counts:
        return novelty_priority(searcher, boxes, child, pushes)
    if parent.parent and (searcher.order == GUIDED or searcher.entry):
        child.cost += penalty(
            searcher, parent, child, pushes > heuristics.matchings[search_dir].cost
        )
    if searcher.entry:
        return abstract_priority(searcher, &boxes[child.moved], child, pushes, occupied)
    return child.cost + searcher.tuning.heuristic_weight * pushes


cdef inline Cost optimal_priority(
    Searcher* searcher, const Box* boxes, Node* child, int pushes
) noexcept nogil:
    """Add to the child's least total cost how far the heuristic behind it falls short (BAE*)."""
    cdef const Heuristics* heuristics = &searcher.heuristics
    cdef int onward = child.search_dir, back = not onward
    cdef Cost push_cost = searcher.push_cost, step_cost = searcher.step_cost
    cdef Cost ahead = cost_to_end(heuristics, onward, boxes, child, pushes, push_cost, step_cost)
    if child.cost + ahead >= searcher.best_cost:
        return DEAD
    pushes = matched_pushes(heuristics, back, boxes, child)
    cdef Cost behind = cost_to_end(heuristics, back, boxes, child, pushes, push_cost, step_cost)
    return (child.cost + ahead) + (child.cost - behind)


cdef inline Cost novelty_priority(
    Searcher* searcher, const Box* boxes, const Node* child, int pushes
) noexcept nogil:
    cdef const Grid* grid = &searcher.problem.grid
    cdef double doublings = familiarity(
        searcher.group_counts, grid, boxes, child.search_dir, child.moved, child.cell
    )
    searcher.work += 3 * grid.box_count * grid.box_count
    return pushes + <Cost>(searcher.tuning.novelty_weight * doublings)


cdef inline Cost abstract_priority(
    const Searcher* searcher, const Box* moved, const Node* child, int pushes, Bits* width
) noexcept nogil:
    cdef const Entry* entry = entry_after(
        zone_table(searcher), searcher.entry, searcher.problem.grid.box_count, moved.cell,
        child.cell, child.player, width,
    )
    if not entry:
        return DEAD
    cdef int repeats = <int>(searcher.tuning.repeat_weight * log2(1 + entry.expansions))
    cdef int distance = searcher.tuning.distance_weight * entry.distance
    return distance + pushes + repeats + child.cost // PENALTY_DIVISOR
