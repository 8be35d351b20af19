# A hash set of nodes, which finds them by their boxes.
#
# Memory: 16 to 32 bytes a node.

from libc.stdint cimport uint32_t
from libc.string cimport memset

from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.memory cimport Memory, allocate, release
from sokoban._engine.work cimport Work


cdef extern from *:
    """
    #ifndef _MSC_VER
    #define prefetch __builtin_prefetch
    #elif defined(_M_X64) || defined(_M_IX86)
    #include <intrin.h>
    #define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
    #else
    #define prefetch(address)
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


cdef struct Probe:
    size_t slot
    uint32_t hash


cdef inline Probe start_probe(const HashSet* nodes, uint32_t hash) noexcept nogil:
    invariant(nodes.slots != NULL)
    return Probe(hash >> nodes.shift, hash)


cdef inline NodeId next_match(const HashSet* nodes, Probe* probe) noexcept nogil:
    """Return the next node that has the probe's hash, or 0 at the end."""
    cdef Slot slot
    while nodes.slots[probe.slot].node:
        slot, probe.slot = nodes.slots[probe.slot], (probe.slot + 1) & nodes.mask
        if slot.hash == probe.hash:
            return slot.node
    return 0


cdef inline void insert_at(HashSet* nodes, Probe probe, NodeId node) noexcept nogil:
    """Add a node with the probe's hash. A probe that has come to its end has found the place."""
    invariant(node != 0 and 2 * nodes.count < nodes.mask)
    while nodes.slots[probe.slot].node:
        probe.slot = (probe.slot + 1) & nodes.mask
    nodes.slots[probe.slot] = Slot(probe.hash, node)
    nodes.count += 1


cdef inline void insert(HashSet* nodes, uint32_t hash, NodeId node) noexcept nogil:
    insert_at(nodes, start_probe(nodes, hash), node)


cdef inline void prefetch_hash(const HashSet* nodes, uint32_t hash) noexcept nogil:
    prefetch(&nodes.slots[start_probe(nodes, hash).slot])


cdef inline bint has_room(const HashSet* nodes, size_t extra) noexcept nogil:
    return 2 * (nodes.count + extra) <= nodes.mask and not nodes.outgrown


cdef inline Work make_room(HashSet* nodes, Memory* memory) noexcept nogil:
    """Take one short step toward `has_room`, and return its work."""
    if not nodes.outgrown:
        grow_slots(nodes, memory)
    cdef size_t count = min(nodes.uncopied, <size_t>SLOTS_A_STEP), i
    nodes.uncopied -= count
    for i in range(nodes.uncopied, nodes.uncopied + count):
        if nodes.outgrown[i].node:
            nodes.count -= 1
            insert(nodes, nodes.outgrown[i].hash, nodes.outgrown[i].node)
    if not nodes.uncopied:
        release(memory, nodes.outgrown)
        nodes.outgrown = NULL
    return 6 * count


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
