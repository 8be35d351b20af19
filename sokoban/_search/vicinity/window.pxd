# A stretch of the incumbent's positions, laid out so that another is compared with all at once.
#
# Against one of them, a position's displaced boxes are those that stand elsewhere. Any boxes may
# take each other's places, so this sees a solution that is re-ordered or gives them other targets
# as near.
#
# Memory: 128 bytes a cell.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport Grid, step
from sokoban._search.vicinity.incumbent cimport Incumbent, Transition, length_of, transition_at

cdef enum:
    SPAN = 128
    AHEAD = 80  # Of the position that the search has come to.


cdef struct Window:
    uint8_t* has_box  # By cell, and by the number of moves modulo `SPAN`.
    size_t newest


cdef struct Displaced:
    # Counts wrap round at 256. That is safe for a position that is near one of the window's.
    uint8_t by_slot[SPAN]


cdef inline void open_window(Window* window, const Grid* grid, const Box* boxes) noexcept nogil:
    """Fill every slot with the incumbent's first position."""
    cdef int i
    for i in range(grid.box_count):
        memset(window.has_box + boxes[i].cell * SPAN, 1, SPAN)


cdef inline void slide_to(
    Window* window, const Grid* grid, const Incumbent* incumbent, size_t newest
) noexcept nogil:
    """Make each next position by playing the moves since the oldest one, in that one's slot."""
    cdef const Transition* transition
    cdef uint8_t* slot
    cdef size_t played
    while window.newest < min(newest, length_of(incumbent)):
        window.newest += 1
        slot = window.has_box + window.newest % SPAN
        for played in range(window.newest - min(window.newest, <size_t>SPAN), window.newest):
            transition = transition_at(&incumbent.transitions, played)
            slot[transition.cell * SPAN] = 0
            slot[step(grid, transition.cell, transition.direction) * SPAN] = 1


cdef inline size_t time_of(const Window* window, size_t slot) noexcept nogil:
    """Return how many moves lead to a slot's position."""
    return window.newest - min((window.newest - slot) % SPAN, window.newest)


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
    return fewest_after(window, displaced, 0, 0)


cdef inline int fewest_after(
    const Window* window, const Displaced* displaced, Cell cell, Cell entered
) noexcept nogil:
    """Return the fewest displaced boxes from any slot, once the box on `cell` has moved."""
    cdef const uint8_t* left = window.has_box + cell * SPAN
    cdef const uint8_t* gained = window.has_box + entered * SPAN
    cdef uint8_t fewest = 255
    cdef int slot
    for slot in range(SPAN):
        fewest = min(fewest, <uint8_t>(displaced.by_slot[slot] + left[slot] - gained[slot]))
    return fewest
