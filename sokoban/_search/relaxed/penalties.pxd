# The penalties that apply to a position, and the choice of some that share no box and add up.

from libc.stdint cimport uint64_t

from sokoban._engine.board.bitboard cimport count_bits
from sokoban._engine.storage.memory cimport Memory, Vector, reserve

ctypedef uint64_t BoxSet  # By the boxes' numbers.

cdef enum:
    MAX_BOXES = 64
    MAX_CHOICES = 64
    MAX_TRIES = 200


cdef struct Penalty:
    BoxSet boxes
    int amount


cdef struct Selection:
    # The search for penalties that come to at least `needed`, with the fewest boxes not `free`.
    Penalty choices[MAX_CHOICES]  # The most for each box first.
    int count
    int needed
    BoxSet free
    int tries
    Penalty best
    int fewest


cdef inline BoxSet box_bit(int box) noexcept nogil:
    return <BoxSet>1 << box


cdef inline Penalty* penalty_at(const Vector* penalties, size_t place) noexcept nogil:
    return <Penalty*>penalties.items + place


cdef inline bint dominates(Penalty first, Penalty second) noexcept nogil:
    return (first.amount >= second.amount) & (first.boxes & ~second.boxes == 0)


cdef inline void add_penalty(
    Vector* penalties, size_t first, Penalty penalty, Memory* memory
) noexcept nogil:
    """Add to the list that runs from `first` to the end, where none dominates another."""
    cdef size_t i, kept = first
    if not reserve(memory, penalties, 1, sizeof(Penalty)):
        return
    for i in range(first, penalties.count):
        if dominates(penalty_at(penalties, i)[0], penalty):
            return
    for i in range(first, penalties.count):
        penalty_at(penalties, kept)[0] = penalty_at(penalties, i)[0]
        kept += not dominates(penalty, penalty_at(penalties, i)[0])
    penalty_at(penalties, kept)[0] = penalty
    penalties.count = kept + 1


cdef inline void start_selection(Selection* selection, int needed, BoxSet free) noexcept nogil:
    selection.needed, selection.free = needed, free
    selection.count, selection.tries, selection.fewest = 0, 0, MAX_BOXES + 1
    selection.best = Penalty(0, 0)


cdef inline void offer(
    Selection* selection, const Vector* penalties, size_t first, size_t end, BoxSet allowed
) noexcept nogil:
    """Put those of some penalties that have only `allowed` boxes among the choices."""
    cdef Penalty penalty
    cdef size_t i
    cdef int place
    for i in range(first, end):
        penalty = penalty_at(penalties, i)[0]
        if penalty.boxes & ~allowed:
            continue
        if penalty.amount >= selection.needed:
            consider(selection, penalty)
            continue
        place = min(selection.count, MAX_CHOICES - 1)
        selection.count = place + 1
        while place and is_better(penalty, selection.choices[place - 1]):
            selection.choices[place] = selection.choices[place - 1]
            place -= 1
        selection.choices[place] = penalty


cdef inline bint is_better(Penalty first, Penalty second) noexcept nogil:
    return first.amount * count_bits(second.boxes) > second.amount * count_bits(first.boxes)


cdef inline void consider(Selection* selection, Penalty total) noexcept nogil:
    cdef int count = count_bits(total.boxes & ~selection.free)
    if count < selection.fewest or count == selection.fewest and (
        total.amount > selection.best.amount
    ):
        selection.best, selection.fewest = total, count


cdef inline Penalty select(Selection* selection) noexcept nogil:
    """Return a sum of the choices that is enough, or else one with the amount 0."""
    extend(selection, 0, Penalty(0, 0))
    return selection.best


cdef inline void extend(Selection* selection, int first, Penalty total) noexcept nogil:
    cdef Penalty more
    cdef int i
    for i in range(first, selection.count):
        more = selection.choices[i]
        if more.boxes & total.boxes:
            continue
        selection.tries += 1
        more = Penalty(more.boxes | total.boxes, more.amount + total.amount)
        if more.amount >= selection.needed:
            consider(selection, more)
        elif count_bits(more.boxes & ~selection.free) < selection.fewest:
            extend(selection, i + 1, more)
        if selection.tries >= MAX_TRIES or not selection.fewest:
            return
