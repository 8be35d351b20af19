# The few moves of a position that are kept. It has hundreds, and most would never be tried.

from libc.stdint cimport int64_t

from sokoban._search.fess.feature_space cimport OpenEntry

cdef enum:
    MAX_BATCH = 32
    MOVES_A_BOX = 2  # In a full batch. Once one is tried, the box's others grow stale too.


cdef struct Batch:
    # The least keys, in order.
    int size
    int count
    int64_t keys[MAX_BATCH + 1]
    OpenEntry entries[MAX_BATCH + 1]


cdef inline bint would_enter(const Batch* batch, int64_t key) noexcept nogil:
    return batch.count < batch.size or key < batch.keys[batch.size - 1]


cdef inline void enter_batch(Batch* batch, int64_t key, const OpenEntry* entry) noexcept nogil:
    """In a full batch it replaces the last move, or the last of its box if that has enough."""
    cdef int place = batch.count, i, same = 0, last = 0
    for i in range(batch.count if batch.count == batch.size else 0):
        if batch.entries[i].move.box == entry.move.box:
            same, last = same + 1, i
    if same >= MOVES_A_BOX:
        if key >= batch.keys[last]:
            return
        place = last
    while place and key < batch.keys[place - 1]:
        batch.keys[place], batch.entries[place] = batch.keys[place - 1], batch.entries[place - 1]
        place -= 1
    batch.keys[place], batch.entries[place] = key, entry[0]
    batch.count += batch.count < batch.size
