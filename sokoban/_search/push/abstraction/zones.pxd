# An abstraction of a small level: some cells are tracked, and the rest are merged into zones.
#
# A box in a zone blocks nothing, and may come out wherever the zone borders a tracked cell. Every
# real move is then an abstract move or changes nothing, so a solution maps to an abstract one. A
# table holds the abstract positions that one search direction reaches, with their distances. A
# position that maps to none of them is on no solution.
#
# Memory: 16 bytes and a bitboard for each abstract position, and its place in the hash set.

from libc.stdint cimport uint32_t, uint8_t

from sokoban._engine.board.bitboard cimport NARROW_CELLS, NARROW_WORDS, Bits, Cell, Word, has
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.packing cimport Placement, after_move, placement_hash, with_box
from sokoban._engine.storage.hash_set cimport (
    HashSet, NodeId, Probe, discard_hash_set, next_match, start_probe
)
from sokoban._engine.storage.memory cimport Memory, Vector, discard


cdef struct Entry:
    # An abstract position. The player's region follows it, as a bitboard.
    Placement placement  # Of zones.
    uint32_t distance
    uint32_t expansions  # Of the real positions that map to it.


cdef struct ZoneTable:
    uint8_t zone_of[NARROW_CELLS]  # A zone is named by one of its cells.
    Word tracked[NARROW_WORDS]  # Each of these cells is a zone of its own.
    int search_dir
    Vector entries  # Counted from 1, nearest first. There are none until the table is begun.
    HashSet index


cdef inline size_t entry_bytes(Bits* width) noexcept nogil:
    return sizeof(Entry) + sizeof(width[0])


cdef inline Entry* entry_at(const ZoneTable* table, size_t entry, Bits* width) noexcept nogil:
    return <Entry*>(table.entries.items + entry * entry_bytes(width))


cdef inline Bits* region_of(const Entry* entry, Bits* width) noexcept nogil:
    return <Bits*>(entry + 1)


cdef inline Placement placement_of(
    const ZoneTable* table, const Box* boxes, int count
) noexcept nogil:
    cdef Placement placement = 0
    cdef int box
    for box in range(count):
        placement = with_box(placement, box, table.zone_of[boxes[box].cell])
    return placement


cdef inline Entry* find_entry(
    const ZoneTable* table, Placement placement, Cell player, Bits* width
) noexcept nogil:
    """Return NULL for a position that is not in the table."""
    cdef Probe probe = start_probe(&table.index, placement_hash(placement))
    cdef Entry* entry
    cdef NodeId match
    while match := next_match(&table.index, &probe):
        entry = entry_at(table, match, width)
        if entry.placement == placement and has(region_of(entry, width), player):
            return entry
    return NULL


cdef inline Entry* entry_after(
    const ZoneTable* table, Entry* entry, int count, Cell left, Cell entered, Cell player,
    Bits* width,
) noexcept nogil:
    """Return the entry that a real move leads to, or NULL."""
    left, entered = table.zone_of[left], table.zone_of[entered]
    if left == entered:
        return entry
    return find_entry(table, after_move(entry.placement, count, left, entered), player, width)


cdef inline void discard_table(ZoneTable* table, Memory* memory) noexcept nogil:
    discard(memory, &table.entries)
    discard_hash_set(&table.index, memory)
