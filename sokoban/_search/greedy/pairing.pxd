# Which box each target asks first. If each took its nearest, the last would have far to go.
#
# Strays and empty targets are paired in the order of their cells. Then two pairs swap partners
# wherever that shortens their gaps, until no swap is left.

from sokoban._engine.board.grid cimport BACKWARD, is_goal, steps_apart
from sokoban._search.greedy.subgoals cimport GreedySolver, Subgoal


cdef inline void pair_in_order(GreedySolver* solver) noexcept nogil:
    cdef Subgoal* stray = solver.subgoals
    cdef Subgoal* target
    for target in solver.subgoals[:solver.subgoal_count]:
        if not is_goal(&solver.problem.grid, BACKWARD, target.cell):
            while stray.is_target:
                stray += 1
            target.partner = stray
            stray += 1
    solver.unsettled = solver.subgoal_count


cdef inline int gap(const Subgoal* target, const Subgoal* other) noexcept nogil:
    """Return how far a target is from the other's partner."""
    return steps_apart(target.point, other.partner.point)


cdef inline void improve_pairs(GreedySolver* solver) noexcept nogil:
    """Make every swap that shortens the gaps of the next pair and another."""
    cdef Subgoal* target = &solver.subgoals[solver.next_to_pair]
    cdef Subgoal* other
    solver.next_to_pair = (solver.next_to_pair + 1) % solver.subgoal_count
    solver.unsettled -= 1
    if not target.partner:
        return
    for other in solver.subgoals[:solver.subgoal_count]:
        if other.partner and gap(target, other) + gap(other, target) < (
            gap(target, target) + gap(other, other)
        ):
            target.partner, other.partner = other.partner, target.partner
            solver.unsettled = solver.subgoal_count
    solver.work += 2 * solver.subgoal_count
