# A leader searches in one direction for a good position, and a follower in the other, toward it.
#
# They alternate in rounds that double in length. The follower starts afresh whenever the leader
# has found something better. With a partner it also sets out from the partner's best position:
# two open positions are easier to join than either is to a cramped one.

from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.work cimport Work
from sokoban._search.fess.context cimport Context, is_over
from sokoban._search.fess.expansion cimport adopt, start_subsearch, step_subsearch
from sokoban._search.fess.subsearch cimport CHASE, PACK, UNPACK, FeatureSet, SubSearch

cdef enum:
    FIRST_ROUND = 1_000_000
    TURN = 200_000
    FOLLOWER_SHARE = 4  # Times the leader's.


cdef struct Pair:
    SubSearch leader
    SubSearch follower
    NodeId followed
    const SubSearch* partner  # A leader of the follower's own search direction, or NULL.
    NodeId adopted
    Work round_end  # In the leader's work.
    int share  # Of all work. 0 once both sub-searches have nothing left.


cdef inline void form_pair(
    Pair* pair, FeatureSet leading, int search_dir, bint is_greedy, int share
) noexcept nogil:
    """`is_greedy` applies to each sub-search that chases."""
    pair.leader.feature_set, pair.leader.search_dir = leading, search_dir
    pair.follower.feature_set = PACK if leading == UNPACK else CHASE
    pair.follower.search_dir = not search_dir
    pair.leader.is_greedy, pair.follower.is_greedy = is_greedy and leading == CHASE, is_greedy
    pair.round_end, pair.share = FIRST_ROUND, share


cdef inline Work due(const Pair* pair) noexcept nogil:
    return (pair.leader.work + pair.follower.work) // pair.share


cdef inline void take_turn(Context* context, Pair* pair) noexcept nogil:
    cdef Work before = context.work
    cdef SubSearch* subsearch = &pair.leader
    if not subsearch.name:
        start_subsearch(context, subsearch, 0)
    elif not is_idle(subsearch) and subsearch.work < pair.round_end:
        drive(context, subsearch)
    elif pair.followed != pair.leader.best:
        subsearch, pair.followed = &pair.follower, pair.leader.best
        start_subsearch(context, subsearch, pair.followed)
        pair.adopted = 0
    elif pair.partner != NULL and pair.adopted != pair.partner.best:
        subsearch, pair.adopted = &pair.follower, pair.partner.best
        adopt(context, subsearch, pair.adopted)
    elif not is_idle(&pair.follower) and pair.follower.work < FOLLOWER_SHARE * pair.round_end:
        subsearch = &pair.follower
        drive(context, subsearch)
    elif is_idle(&pair.leader) and is_idle(&pair.follower):
        pair.share = 0
    else:
        pair.round_end *= 2
    subsearch.work += context.work - before


cdef inline bint is_idle(const SubSearch* subsearch) noexcept nogil:
    return not subsearch.space.entries.count


cdef inline void drive(Context* context, SubSearch* subsearch) noexcept nogil:
    cdef Work end = context.work + TURN
    while context.work < end and not is_idle(subsearch) and not is_over(context):
        step_subsearch(context, subsearch)
