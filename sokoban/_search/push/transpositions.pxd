# A table of fixed size, with some of the positions that one iteration of deepening has expanded.
#
# Whole positions are compared. To forget one only costs time, so a full bucket gives up its
# costliest, which has the least search below it.
#
# Memory: 16 bytes and a bitboard for each position.

from libc.stdint cimport uint32_t, uint64_t, uint8_t
from libc.string cimport memcmp, memcpy

from sokoban._engine.board.bitboard cimport Bits, Cell, Word, has
from sokoban._engine.board.box cimport Box, hash_of
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport Grid, step
from sokoban._engine.storage.memory cimport Memory, allocate
from sokoban._search.push.node_store cimport Node, Store, boxes_of, walks_of

cdef enum:
    BUCKET_SIZE = 4


cdef struct Transposition:
    # The occupied cells follow it in memory.
    Cost cost
    uint32_t iteration  # From 1.
    Cell cell  # The player is at this side of this box.
    uint8_t side


cdef struct Transpositions:
    char* entries
    size_t entry_bytes
    uint32_t bucket_count
    uint32_t iteration  # The entries of any other are free.


cdef inline void start_transpositions(
    Transpositions* table, const Grid* grid, Memory* memory
) noexcept nogil:
    """Take half of the memory that is left."""
    table.entry_bytes = sizeof(Transposition) + grid.words * sizeof(Word)
    cdef size_t bucket_bytes = BUCKET_SIZE * table.entry_bytes
    cdef size_t count = (memory.limit - memory.used) // 2 // bucket_bytes
    table.bucket_count = 1 + min(count, <size_t>1 << 31)
    table.entries = <char*>allocate(memory, table.bucket_count * bucket_bytes)


cdef inline bint is_transposition(
    Transpositions* table, const Store* store, const Node* node, Cost step_cost, Bits* occupied,
    Bits* region,
) noexcept nogil:
    """Return whether an entry leads to a node's position at no more cost. If not, enter it."""
    cdef const Grid* grid = store.grid
    cdef uint64_t bucket = <uint64_t>hash_of(grid, boxes_of(store, node)) * table.bucket_count >> 32
    cdef size_t board_bytes = grid.words * sizeof(Word), i
    cdef Transposition* entry
    cdef Transposition* spare = NULL
    cdef bint is_free = False
    cdef Cost walk
    for i in range(BUCKET_SIZE * bucket, BUCKET_SIZE * (bucket + 1)):
        entry = <Transposition*>(table.entries + i * table.entry_bytes)
        if entry.iteration != table.iteration:
            spare, is_free = entry, True
            continue
        if not memcmp(entry + 1, occupied, board_bytes) and has(
            region, step(grid, entry.cell, entry.side)
        ):
            walk = step_cost * steps_to(store, node, entry) if step_cost else 0
            if entry.cost + walk <= node.cost:
                return True
            if node.cost + walk <= entry.cost:
                entry.iteration, spare, is_free = 0, entry, True
        if not is_free and (not spare or entry.cost > spare.cost):
            spare = entry
    spare[0] = Transposition(node.cost, table.iteration, node.cell, node.side)
    memcpy(spare + 1, occupied, board_bytes)
    return False


cdef inline int steps_to(
    const Store* store, const Node* node, const Transposition* entry
) noexcept nogil:
    """Return the walk between the players of one position."""
    cdef const Box* boxes = boxes_of(store, node)
    cdef int box = 0
    while boxes[box].cell != entry.cell:
        box += 1
    return walks_of(store, node)[box].to_side[entry.side]
