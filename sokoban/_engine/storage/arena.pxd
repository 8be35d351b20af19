# Storage for records that never move and are never freed alone, so other threads may point at them.

from sokoban._engine.storage.memory cimport Memory, allocate, release

cdef enum:
    FIRST_CHUNK = 1 << 14
    LAST_CHUNK = 1 << 23


cdef struct Arena:
    void** chunk  # The newest. Each begins with a pointer to the one before it.
    char* next
    size_t left
    size_t total


cdef inline void* take_bytes(Arena* arena, Memory* memory, size_t size) noexcept nogil:
    """Return zeroed room, or NULL. Every size is a multiple of 8, which keeps records aligned."""
    cdef size_t room = max(size, min(FIRST_CHUNK + arena.total // 4, <size_t>LAST_CHUNK))
    cdef void** chunk
    if size > arena.left:
        if not (chunk := <void**>allocate(memory, 8 + room)):
            return NULL
        chunk[0], arena.chunk = arena.chunk, chunk
        arena.next, arena.left = <char*>chunk + 8, room
        arena.total += room
    arena.next += size
    arena.left -= size
    return arena.next - size


cdef inline void discard_arena(Arena* arena, Memory* memory) noexcept nogil:
    cdef void** chunk
    while chunk := arena.chunk:
        arena.chunk = <void**>chunk[0]
        release(memory, chunk)
    arena.left = arena.total = 0
