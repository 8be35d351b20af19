# Allocation against a limit. With overcommit, malloc seldom fails, so the bytes are counted.
#
# A `Memory` owns every block that it hands out, and `release_all` frees them, so no other
# structure needs a destructor. After a failure `exhausted` stays set.

from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy

from sokoban._engine.invariants cimport invariant


cdef extern from *:
    """
    /* Huge pages make a large block quicker to fault in, to probe and to free. */
    #ifdef __linux__
    #include <sys/mman.h>
    static inline void prefer_huge_pages(void *block, size_t size) {
        size_t lead = (size_t)block % 4096;
        if (size >= 8 << 20) madvise((char *)block - lead, lead + size, MADV_HUGEPAGE);
    }
    #else
    #define prefer_huge_pages(block, size)
    #endif
    """
    void prefer_huge_pages(void* block, size_t size) noexcept nogil


cdef struct Block:
    Block* previous
    Block* next
    size_t size
    size_t padding  # Keeps what follows aligned to 16 bytes.


cdef struct Memory:
    Block* blocks
    size_t used
    size_t limit
    bint exhausted


cdef struct Vector:
    # Growing moves the items: hold indices across a `reserve`, never pointers.
    char* items
    size_t count
    size_t capacity


cdef inline bint can_afford(const Memory* memory, size_t size) noexcept nogil:
    return size <= memory.limit and memory.used <= memory.limit - size


cdef inline void* adopt(Memory* memory, Block* block, size_t size) noexcept nogil:
    prefer_huge_pages(block, sizeof(Block) + size)
    block.previous, block.next, block.size = NULL, memory.blocks, size
    if block.next:
        block.next.previous = block
    memory.blocks = block
    memory.used += size
    return block + 1


cdef inline Block* disown(Memory* memory, void* data) noexcept nogil:
    cdef Block* block = <Block*>data - 1
    if block.previous:
        block.previous.next = block.next
    else:
        memory.blocks = block.next
    if block.next:
        block.next.previous = block.previous
    invariant(block.size <= memory.used)
    memory.used -= block.size
    return block


cdef inline void* allocate(Memory* memory, size_t size) noexcept nogil:
    """Return zeroed memory, or NULL."""
    cdef Block* block = NULL
    if can_afford(memory, size):
        block = <Block*>calloc(1, sizeof(Block) + size)
    if not block:
        memory.exhausted = True
        return NULL
    return adopt(memory, block, size)


cdef inline void release(Memory* memory, void* data) noexcept nogil:
    if data:
        free(disown(memory, data))


cdef inline void release_all(Memory* memory) noexcept nogil:
    while memory.blocks:
        release(memory, memory.blocks + 1)


cdef inline bint reserve(
    Memory* memory, Vector* vector, size_t extra, size_t item_size
) noexcept nogil:
    """Make room for `extra` more items, which are not zeroed."""
    return vector.count + extra <= vector.capacity or grow(memory, vector, extra, item_size)


cdef inline bint append(
    Memory* memory, Vector* vector, const void* item, size_t item_size
) noexcept nogil:
    if not reserve(memory, vector, 1, item_size):
        return False
    memcpy(vector.items + vector.count * item_size, item, item_size)
    vector.count += 1
    return True


cdef inline bint grow(
    Memory* memory, Vector* vector, size_t extra, size_t item_size
) noexcept nogil:
    cdef size_t capacity = vector.count + extra
    cdef Block* old = disown(memory, vector.items) if vector.items else NULL
    cdef Block* block = NULL
    # Small vectors grow fast, to save copies; large ones slowly, to waste little of the limit.
    if capacity * item_size < 1 << 20:
        capacity = max(2 * capacity, min(<size_t>64, 8192 // item_size))
    else:
        capacity += capacity // 4
    if can_afford(memory, capacity * item_size):
        block = <Block*>realloc(old, sizeof(Block) + capacity * item_size)
    if not block:
        if old:
            adopt(memory, old, old.size)
        memory.exhausted = True
        return False
    vector.items = <char*>adopt(memory, block, capacity * item_size)
    vector.capacity = capacity
    return True


cdef inline void discard(Memory* memory, Vector* vector) noexcept nogil:
    release(memory, vector.items)
    vector.items, vector.count, vector.capacity = NULL, 0, 0
