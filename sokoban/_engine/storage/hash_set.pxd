# A hash set of nodes, which finds them by their boxes.
#
# Memory: 16 to 32 bytes a node.

from libc.stdint cimport uint32_t
from libc.string cimport memset

from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.memory cimport Memory, allocate, release


cdef extern from *:
    """
    #ifdef _MSC_VER
    #define prefetch(address)
    #else
    #define prefetch __builtin_prefetch
    #endif
    """
    void prefetch(const void* address) noexcept nogil


ctypedef uint32_t NodeId  # From 1: 0 is no node.

cdef enum:
    FIRST_SLOT_BITS = 12
    CACHED_SLOTS = 1 << 16  # A larger table no longer fits the processor's own cache.
    SLOTS_A_STEP = 1 << 15


cdef struct Slot:
    uint32_t hash
    NodeId node


cdef struct HashSet:
    # Open addressing. Equal hashes are candidates only: the caller compares whole positions.
    Slot* slots
    size_t mask
    int shift  # A hash's top bits pick its slot, so that growing copies in order.
    size_t count
    Slot* outgrown  # The table before this one, until it is copied.
    size_t uncopied  # How many of its slots are left.


cdef inline size_t first_slot(const HashSet* nodes, uint32_t hash) noexcept nogil:
    invariant(nodes.slots != NULL)
    return hash >> nodes.shift


cdef inline size_t next_slot(const HashSet* nodes, size_t slot) noexcept nogil:
    return (slot + 1) & nodes.mask


cdef inline void fill_slot(HashSet* nodes, size_t slot, uint32_t hash, NodeId node) noexcept nogil:
    invariant(node != 0)
    invariant(not nodes.slots[slot].node)
    invariant(has_room(nodes, 1))
    nodes.slots[slot].hash, nodes.slots[slot].node = hash, node
    nodes.count += 1


cdef inline size_t free_slot(const HashSet* nodes, uint32_t hash) noexcept nogil:
    cdef size_t slot = first_slot(nodes, hash)
    while nodes.slots[slot].node:
        slot = next_slot(nodes, slot)
    return slot


cdef inline bint has_room(const HashSet* nodes, size_t extra) noexcept nogil:
    return 2 * (nodes.count + extra) <= nodes.mask and not nodes.outgrown


cdef inline size_t make_room(HashSet* nodes, Memory* memory) noexcept nogil:
    """Take one short step toward `has_room`, and return how many slots it went through."""
    if not nodes.outgrown:
        grow_slots(nodes, memory)
    cdef size_t count = min(nodes.uncopied, <size_t>SLOTS_A_STEP), i
    nodes.uncopied -= count
    for i in range(nodes.uncopied, nodes.uncopied + count):
        if nodes.outgrown[i].node:
            nodes.slots[free_slot(nodes, nodes.outgrown[i].hash)] = nodes.outgrown[i]
    if not nodes.uncopied:
        release(memory, nodes.outgrown)
        nodes.outgrown = NULL
    return count


cdef inline void grow_slots(HashSet* nodes, Memory* memory) noexcept nogil:
    cdef int more_bits = 2 if nodes.mask < CACHED_SLOTS // 2 else 1  # Small, it grows fast.
    cdef int shift = nodes.shift - more_bits if nodes.slots else 32 - FIRST_SLOT_BITS
    cdef size_t size = <size_t>1 << (32 - shift)
    cdef Slot* slots = <Slot*>allocate(memory, size * sizeof(Slot)) if shift else NULL
    if not slots:
        memory.exhausted = True
        return
    nodes.outgrown, nodes.uncopied = nodes.slots, nodes.mask + 1 if nodes.slots else 0
    nodes.slots, nodes.mask, nodes.shift = slots, size - 1, shift


cdef inline void discard_hash_set(HashSet* nodes, Memory* memory) noexcept nogil:
    release(memory, nodes.slots)
    release(memory, nodes.outgrown)
    memset(nodes, 0, sizeof(HashSet))
