# A scout searches one way for a good position, and a follower searches the other way toward it.
#
# They alternate in rounds that double in length. The follower starts afresh whenever the scout
# has found something better. With a partner it also sets out from the partner's best position:
# two open positions are easier to join than either is to a cramped one.

from libc.stdint cimport int64_t

from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._search.fess.context cimport Workshop, is_over
from sokoban._search.fess.expansion cimport adopt, start_lane, step_lane
from sokoban._search.fess.subsearch cimport CHASE, PACK, UNPACK, Aim, Lane

cdef enum:
    FIRST_ROUND = 1_000_000  # In ns, like `TURN`.
    TURN = 200_000
    FOLLOWER_SHARE = 4  # Times the scout's.


cdef struct Team:
    Lane scout
    Lane follower
    NodeId followed
    const Lane* partner  # A scout of the follower's own way, or NULL.
    NodeId adopted
    int64_t round_end  # In the scout's work.
    int share  # Of all work. 0 once both lanes have nothing left.


cdef inline void form_team(
    Team* team, Aim scouting, int way, bint is_greedy, int share
) noexcept nogil:
    """`is_greedy` applies to each lane that chases."""
    team.scout.aim, team.scout.way = scouting, way
    team.follower.aim, team.follower.way = PACK if scouting == UNPACK else CHASE, not way
    team.scout.is_greedy, team.follower.is_greedy = is_greedy and scouting == CHASE, is_greedy
    team.round_end, team.share = FIRST_ROUND, share


cdef inline int64_t due(const Team* team) noexcept nogil:
    return (team.scout.work + team.follower.work) // team.share


cdef inline void take_turn(Workshop* shop, Team* team) noexcept nogil:
    cdef int64_t before = shop.work
    cdef Lane* lane = &team.scout
    if not lane.name:
        start_lane(shop, lane, 0)
    elif not is_idle(lane) and lane.work < team.round_end:
        drive(shop, lane)
    elif team.followed != team.scout.best:
        lane, team.followed = &team.follower, team.scout.best
        start_lane(shop, lane, team.followed)
        team.adopted = 0
    elif team.partner != NULL and team.adopted != team.partner.best:
        lane, team.adopted = &team.follower, team.partner.best
        adopt(shop, lane, team.adopted)
    elif not is_idle(&team.follower) and team.follower.work < FOLLOWER_SHARE * team.round_end:
        lane = &team.follower
        drive(shop, lane)
    elif is_idle(&team.scout) and is_idle(&team.follower):
        team.share = 0
    else:
        team.round_end *= 2
    lane.work += shop.work - before


cdef inline bint is_idle(const Lane* lane) noexcept nogil:
    return not lane.space.offers.count


cdef inline void drive(Workshop* shop, Lane* lane) noexcept nogil:
    cdef int64_t end = shop.work + TURN
    while shop.work < end and not is_idle(lane) and not is_over(shop):
        step_lane(shop, lane)
