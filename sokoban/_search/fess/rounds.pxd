# A sub-search works in rounds that grow in length. If its source has found something better by the
# end of one, it starts afresh toward that.
#
# A front-to-front search also sets out from the positions nearest to its source that others of its
# search direction have reached: two open positions are easier to join than either to a cramped one.

from libc.stdint cimport INT32_MAX

from sokoban._engine.board.box cimport Box, box_spot
from sokoban._engine.storage.memory cimport Vector
from sokoban._engine.work cimport Work
from sokoban._search.fess.context cimport Context, is_over
from sokoban._search.fess.expansion cimport adopt, is_idle, start_subsearch, step_subsearch
from sokoban._search.fess.front_to_front cimport is_placed
from sokoban._search.fess.subsearch cimport FRONT_TO_FRONT, NO_SOURCE, UNPACK, SubSearch
from sokoban._search.fess.tree cimport Node, boxes_of, node_at

cdef enum:
    TURN = 200_000
    ADOPTIONS = 8
    MAX_CANDIDATES = 20_000


cdef inline void take_turn(
    Context* context, SubSearch* subsearch, const Node* source
) noexcept nogil:
    """One that runs out of moves starts again with all of them. The second time, none is left."""
    cdef Work before = context.work
    if is_idle(subsearch) and subsearch.name and not has_unpacked(subsearch):
        context.is_exhausted = subsearch.keeps_all and subsearch.settings.feature_set != UNPACK
        subsearch.keeps_all = True
    if is_due_to_start(subsearch, source):
        subsearch.source = source
        start_subsearch(context, subsearch)
        if subsearch.settings.feature_set == FRONT_TO_FRONT:
            adopt_nearest(context, subsearch)
    if subsearch.work >= subsearch.round_end:
        subsearch.round_end = context.tuning.first_round
        subsearch.round_end += subsearch.work * context.tuning.round_growth // 100
    while context.work < before + TURN and not is_idle(subsearch) and not is_over(context):
        step_subsearch(context, subsearch)
    subsearch.work += max(context.work - before, <Work>TURN)  # An idle one passes.
    context.work += 100


cdef inline bint is_due_to_start(const SubSearch* subsearch, const Node* source) noexcept nogil:
    cdef bint is_round_over = subsearch.work >= subsearch.round_end
    if subsearch.settings.source != NO_SOURCE and not source:
        return False
    if not is_idle(subsearch):
        return is_round_over and (source != subsearch.source or subsearch.settings.restarts)
    if subsearch.settings.feature_set == UNPACK:  # It may have no solution though the level has.
        return is_round_over and (subsearch.settings.restarts or not has_unpacked(subsearch))
    return True


cdef inline bint has_unpacked(const SubSearch* subsearch) noexcept nogil:
    return subsearch.best and not subsearch.best.count


cdef inline bint has_result(const SubSearch* subsearch) noexcept nogil:
    """One that restarts has none until its round is over, and its followers keep the last."""
    cdef bint is_round_over = subsearch.work >= subsearch.round_end
    return not subsearch.settings.restarts or is_idle(subsearch) or is_round_over


cdef inline void adopt_nearest(Context* context, SubSearch* subsearch) noexcept nogil:
    """The records fall into groups by the sub-search that found them. Take one from each."""
    cdef const Vector* records = &context.tree.records[subsearch.settings.search_dir]
    cdef const Node* nearest[ADOPTIONS]
    cdef int[ADOPTIONS] least
    cdef const Node* node
    cdef size_t i = 0
    cdef int group, gap
    if context.memory.exhausted or not context.tuning.adoption:
        return
    for group in range(ADOPTIONS):
        nearest[group], least[group] = NULL, INT32_MAX
    while i < records.count:
        node = node_at(records, i)
        i += 1 + records.count // MAX_CANDIDATES
        if node.subsearch == subsearch.name:
            continue
        group, gap = (node.subsearch >> 1) % ADOPTIONS, gap_to_source(subsearch, node)
        context.work += 50 + 2 * node.count
        if gap <= least[group]:
            nearest[group], least[group] = node, gap
    for group in range(ADOPTIONS):
        if nearest[group]:
            adopt(context, subsearch, nearest[group])


cdef inline int gap_to_source(const SubSearch* subsearch, const Node* node) noexcept nogil:
    """Estimate a node's front-to-front rank, without a matching."""
    cdef const Box* box
    cdef int gap = subsearch.weights.regions * node.regions
    for box in boxes_of(node)[:node.count]:
        if not is_placed(&subsearch.front, box.cell):
            gap += subsearch.weights.distance * subsearch.front.distances.nearest[box_spot(box)]
            gap -= subsearch.weights.progress
    return gap
