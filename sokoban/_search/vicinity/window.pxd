# A stretch of the incumbent's positions, laid out so that another is compared with all at once.
#
# Against one of them, a position's displaced boxes are those that stand elsewhere. Any boxes may
# take each other's places, so this sees a solution that is re-ordered or gives them other targets
# as near.
#
# Memory: 128 bytes a cell.

from libc.stdint cimport INT16_MAX, int16_t, uint8_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport Grid, step
from sokoban._search.vicinity.incumbent cimport Incumbent, Transition, transition_at

cdef enum:
    SPAN = 128
    AHEAD = 80  # Of the position that the search has come to.


cdef struct Window:
    uint8_t* has_box  # By cell, and by the number of moves modulo `SPAN`.
    size_t newest
    uint8_t ages[SPAN]  # By slot: how many moves before the newest.


cdef struct Displaced:
    # Counts wrap round at 256. That is safe for a position that is near one of the window's.
    uint8_t by_slot[SPAN]


cdef struct Nearest:
    # The latest of the window's positions from which another has the fewest displaced boxes.
    int displaced
    int slot


cdef inline void open_window(Window* window, const Grid* grid, const Box* boxes) noexcept nogil:
    """Fill every slot with the incumbent's first position."""
    cdef int i
    window.newest = 0
    memset(window.has_box, 0, grid.cell_count * SPAN)
    for i in range(grid.box_count):
        memset(window.has_box + boxes[i].cell * SPAN, 1, SPAN)
    for i in range(SPAN):
        window.ages[i] = (SPAN - i) % SPAN


cdef inline void slide(Window* window, const Grid* grid, const Incumbent* incumbent) noexcept nogil:
    """Make the next position by playing the moves since the oldest one, in that one's slot."""
    cdef const Transition* transition
    cdef size_t played
    cdef int i
    window.newest += 1
    cdef uint8_t* slot = window.has_box + window.newest % SPAN
    for played in range(window.newest - min(window.newest, <size_t>SPAN), window.newest):
        transition = transition_at(&incumbent.transitions, played)
        slot[transition.cell * SPAN] = 0
        slot[step(grid, transition.cell, transition.direction) * SPAN] = 1
    for i in range(SPAN):
        window.ages[i] = (window.ages[i] + 1) % SPAN


cdef inline size_t time_of(const Window* window, size_t slot) noexcept nogil:
    """Return how many moves lead to a slot's position."""
    return window.newest - min(<size_t>window.ages[slot], window.newest)


cdef inline int count_displaced(
    const Window* window, const Box* boxes, int count, Displaced* displaced
) noexcept nogil:
    """Count a position's displaced boxes from each slot, and return the fewest."""
    cdef Displaced counts  # A local, which the compiler knows is not part of the window.
    cdef const uint8_t* has_box
    cdef int i, slot
    memset(&counts, count, SPAN)
    for i in range(count):
        has_box = window.has_box + boxes[i].cell * SPAN
        for slot in range(SPAN):
            counts.by_slot[slot] -= has_box[slot]
    displaced[0] = counts
    return nearest_after(window, displaced, 0, 0).displaced


cdef inline Nearest nearest_after(
    const Window* window, const Displaced* displaced, Cell cell, Cell entered
) noexcept nogil:
    """Return what is nearest once the box on `cell` has moved."""
    cdef const uint8_t* left = window.has_box + cell * SPAN
    cdef const uint8_t* gained = window.has_box + entered * SPAN
    cdef int16_t least = INT16_MAX  # Both numbers in one, which vector instructions can compare.
    cdef uint8_t count
    cdef int slot
    for slot in range(SPAN):
        count = displaced.by_slot[slot] + left[slot] - gained[slot]
        least = min(least, <int16_t>(count * SPAN + window.ages[slot]))
    return Nearest(least // SPAN, (window.newest - least % SPAN) % SPAN)
