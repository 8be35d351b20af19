# A solution, as pushes from the start or as pulls from the end.
#
# Memory: 16 bytes a move.

from libc.stdint cimport uint8_t

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport FORWARD, Grid, opposite, step
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.memory cimport Vector
from sokoban._engine.successors.rules cimport player_side


cdef struct Leg:
    # A walk, and then one move of a box.
    Cost spent  # From the beginning to the end of the walk.
    NodeId parent  # In a search's trail, the leg before it.
    Cell cell
    uint8_t direction


cdef struct Course:
    Vector legs  # The last has no move. Going backward, its walk leads to the player's start.
    int way
    Cost move_cost


cdef inline Leg* leg_at(const Vector* legs, size_t place) noexcept nogil:
    return <Leg*>legs.items + place


cdef inline size_t length_of(const Course* course) noexcept nogil:
    return course.legs.count - 1


cdef inline Cost cost_of(const Course* course) noexcept nogil:
    return leg_at(&course.legs, length_of(course)).spent


cdef inline Cell player_before(const Grid* grid, int way, const Leg* leg) noexcept nogil:
    return step(grid, leg.cell, player_side(way, leg.direction))


cdef inline Cell player_after(const Grid* grid, int way, const Leg* leg) noexcept nogil:
    return step(grid, player_before(grid, way, leg), leg.direction)


cdef inline void turn_round(Course* course, const Grid* grid) noexcept nogil:
    """Make the pushes pulls, or the pulls pushes. There is at least one."""
    cdef Leg* legs = leg_at(&course.legs, 0)
    cdef size_t length = length_of(course), i
    for i in range(length // 2):
        legs[i], legs[length - 1 - i] = legs[length - 1 - i], legs[i]
    for i in range(length):
        legs[i].cell = step(grid, legs[i].cell, legs[i].direction)
        legs[i].direction = opposite(legs[i].direction)
        legs[i].spent = cost_of(course) - course.move_cost - legs[i].spent
    course.way = not course.way
    if course.way == FORWARD:  # Nothing needs to follow the last push.
        legs[length].spent = legs[length - 1].spent + course.move_cost
