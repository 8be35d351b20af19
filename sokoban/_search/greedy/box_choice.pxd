# One subgoal: which box is fetched for a target, and where a stray is sent.

from libc.stdint cimport uint16_t

from sokoban._engine.board.grid cimport steps_apart
from sokoban._engine.successors.flood cimport sides_in
from sokoban._engine.successors.islands cimport cut_at
from sokoban._engine.work cimport Work
from sokoban._search.greedy.single_box_search cimport deliver
from sokoban._search.greedy.subgoals cimport NO_BOX, GreedySolver, Subgoal, goes_before

cdef enum:
    UNBOUNDED = 1 << 30
    PARTNER_SLACK = 8  # Pushes beyond the gap. With more, walls have made the pairing wrong.
    PATIENCE = 100  # The work, for each cell of floor, that the boxes for one target may take.


cdef inline void rescue(GreedySolver* solver, Subgoal* stray) noexcept nogil:
    """Take a stray to any target, or else move one box that touches it on to another target."""
    cdef const uint16_t* around = solver.routes.islands.around + 8 * stray.cell
    cdef Subgoal* other
    cdef int place
    stray.is_put_off = True
    if deliver(solver, stray, NULL, UNBOUNDED):
        return
    for place in range(8):
        other = solver.subgoal_at[around[place]]
        if other and other.is_target and other.box != NO_BOX and not other.was_cleared:
            if deliver(solver, other, NULL, UNBOUNDED):
                other.was_cleared = True
                return


cdef inline void fill(GreedySolver* solver, Subgoal* target) noexcept nogil:
    """Try the boxes for a target: its partner, and then the nearest first."""
    cdef Work end = solver.work + PATIENCE * solver.problem.grid.floor_count
    cdef Subgoal* origin
    target.is_put_off = True
    if not solver.is_bold and cut_at(&solver.routes.islands, target.cell).regions > 1:
        return
    if not target.urgency and ask_partner(solver, target):
        return
    for origin in solver.subgoals[:solver.subgoal_count]:
        origin.is_asked = False
    while solver.work < end:
        origin = nearest_box(solver, target)
        if not origin or deliver(solver, origin, target, UNBOUNDED):
            return
        origin.is_asked = True


cdef inline bint ask_partner(GreedySolver* solver, const Subgoal* target) noexcept nogil:
    cdef Subgoal* stray = target.partner
    if not stray or stray.box == NO_BOX:
        return False
    return deliver(solver, stray, target, steps_apart(stray.point, target.point) + PARTNER_SLACK)


cdef inline Subgoal* nearest_box(GreedySolver* solver, const Subgoal* target) noexcept nogil:
    """Return where the nearest box stands that is yet to be asked and may come, or NULL."""
    cdef Subgoal* origin
    cdef Subgoal* best = NULL
    cdef int distance, most_gap = UNBOUNDED
    for origin in solver.subgoals[:solver.subgoal_count]:
        if origin.box == NO_BOX or origin.is_asked:
            continue
        # Boxes move up the order of the targets, so that a pass comes to an end.
        if origin.is_target and not (solver.is_bold and goes_before(target, origin)):
            continue
        distance = steps_apart(origin.point, target.point)
        if distance <= most_gap and sides_in(&solver.problem.grid, &solver.region, origin.cell):
            best, most_gap = origin, distance - 1
    solver.work += 3 * solver.subgoal_count
    return best
