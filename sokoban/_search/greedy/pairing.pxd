# Which box each target asks first. If each took its nearest, the last would have far to go.
#
# Strays and empty targets are paired in the order of their cells. Then two pairs swap partners
# wherever that shortens their gaps, until no swap is left.

from sokoban._engine.board.grid cimport BACKWARD, is_goal
from sokoban._search.greedy.subgoals cimport Errand, Porter, gap


cdef inline void pair_in_order(Porter* porter) noexcept nogil:
    cdef Errand* stray = porter.errands
    cdef Errand* target
    for target in porter.errands[:porter.errand_count]:
        if not is_goal(&porter.terrain.grid, BACKWARD, target.cell):
            while stray.is_target:
                stray += 1
            target.partner = stray
            stray += 1
    porter.unsettled = porter.errand_count


cdef inline void improve_pairs(Porter* porter) noexcept nogil:
    """Make every swap that shortens the gaps of the next pair and another."""
    cdef Errand* target = &porter.errands[porter.next_to_pair]
    cdef Errand* other
    porter.next_to_pair = (porter.next_to_pair + 1) % porter.errand_count
    porter.unsettled -= 1
    if not target.partner:
        return
    for other in porter.errands[:porter.errand_count]:
        if other.partner and (
            gap(target.point, other.partner.point) + gap(other.point, target.partner.point)
            < gap(target.point, target.partner.point) + gap(other.point, other.partner.point)
        ):
            target.partner, other.partner = other.partner, target.partner
            porter.unsettled = porter.errand_count
    porter.work += 2 * porter.errand_count
