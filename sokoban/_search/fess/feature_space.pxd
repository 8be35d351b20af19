# The feature space. Each point of it that has been reached is a feature cell, with its own queue of
# moves. Feature cells take turns, so one misleading feature cannot absorb the search.
#
# Memory: 40 bytes a waiting move.

from libc.stdint cimport INT64_MIN, int64_t, uint32_t, uint8_t
from libc.string cimport memset

from sokoban._engine.storage.heap cimport HeapEntry, heap_pop, heap_push, heap_replace, heap_top
from sokoban._engine.storage.memory cimport Memory, Vector, append, discard
from sokoban._engine.work cimport Work
from sokoban._search.fess.novelty cimport Atoms, Novelty, count_try, staleness_of
from sokoban._search.fess.tree cimport MacroMove, Node


cdef struct OpenEntry:
    # A move that waits its turn.
    Node* parent
    Atoms atoms
    MacroMove move
    uint8_t staleness  # What its key was charged for.


cdef struct FeatureCell:
    int64_t point
    int64_t best_rank
    Vector queue


cdef struct FeatureSpace:
    Vector feature_cells
    Vector entries
    size_t turn
    size_t next  # The feature cell that has the next of the turns that go round.
    size_t best  # The feature cell with the least rank.
    int64_t staleness_cost  # What one step of staleness adds to a key.
    Novelty novelty


cdef inline FeatureCell* feature_cell_at(
    const FeatureSpace* space, size_t feature_cell
) noexcept nogil:
    return <FeatureCell*>space.feature_cells.items + feature_cell


cdef inline uint32_t enter_feature_cell(
    FeatureSpace* space, int64_t point, int64_t rank
) noexcept nogil:
    """Return the feature cell at a point, which is made if it is new. Room must be reserved."""
    cdef size_t i = space.feature_cells.count
    while i and feature_cell_at(space, i - 1).point != point:
        i -= 1
    if not i:
        space.next = space.feature_cells.count
        i = space.feature_cells.count = space.feature_cells.count + 1
        feature_cell_at(space, i - 1)[0] = FeatureCell(point, rank, Vector(NULL, 0, 0))
    if rank < feature_cell_at(space, space.best).best_rank:
        space.best = i - 1
    feature_cell_at(space, i - 1).best_rank = min(feature_cell_at(space, i - 1).best_rank, rank)
    return i - 1


cdef inline void push_entry(
    FeatureSpace* space, Memory* memory, int64_t key, OpenEntry entry
) noexcept nogil:
    cdef Vector* queue = &feature_cell_at(space, entry.parent.lineage.feature_cell).queue
    if append(memory, &space.entries, &entry, sizeof(OpenEntry)):
        heap_push(queue, memory, key, space.entries.count - 1)


cdef inline void advise(FeatureSpace* space, Memory* memory, OpenEntry entry) noexcept nogil:
    """Queue a move before all others."""
    push_entry(space, memory, INT64_MIN, entry)


cdef inline Vector* next_queue(FeatureSpace* space) noexcept nogil:
    """Return a queue that has a move, or NULL. The best feature cell has every other turn."""
    cdef Vector* queue = &feature_cell_at(space, space.best).queue
    space.turn += 1
    if space.turn % 2 == 0 and queue.count:
        return queue
    for _ in range(space.feature_cells.count):
        queue = &feature_cell_at(space, space.next).queue
        space.next = (space.next + 1) % space.feature_cells.count
        if queue.count:
            return queue
    return NULL


cdef inline OpenEntry pop_entry(FeatureSpace* space, Vector* queue, Work* work) noexcept nogil:
    """Take the least move, and count it, unless it was advised.

    One that has grown staler while it waited goes back.
    """
    cdef OpenEntry* entry
    cdef HeapEntry top
    cdef int growth
    while True:
        top = heap_top(queue)
        entry = <OpenEntry*>space.entries.items + top.node
        work[0] += 120
        if top.key == INT64_MIN:
            break
        growth = staleness_of(&space.novelty, &entry.atoms) - entry.staleness
        if not growth:
            count_try(&space.novelty, &entry.atoms)
            break
        entry.staleness += growth
        heap_replace(queue, HeapEntry(top.key + growth * space.staleness_cost, top.node))
    heap_pop(queue)
    return entry[0]


cdef inline void clear_feature_cells(FeatureSpace* space, Memory* memory) noexcept nogil:
    cdef size_t i
    for i in range(space.feature_cells.count):
        discard(memory, &feature_cell_at(space, i).queue)
    discard(memory, &space.entries)
    space.feature_cells.count = space.next = space.best = 0
    memset(&space.novelty, 0, sizeof(Novelty))
