# A placement of a few boxes on a narrow board, packed in one word: a byte for each, least first.

from libc.stdint cimport uint32_t, uint64_t

from sokoban._engine.board.bitboard cimport NARROW_CELLS, Cell
from sokoban._engine.invariants cimport invariant

cdef enum:
    MAX_PACKED_BOXES = 8

ctypedef uint64_t Placement


cdef inline Cell cell_at(Placement placement, int box) noexcept nogil:
    return placement >> 8 * box & 0xFF


cdef inline int boxes_before(Placement placement, int count, Cell cell) noexcept nogil:
    cdef int box, lesser = 0
    for box in range(count):
        lesser += cell_at(placement, box) < cell
    return lesser


cdef inline Placement with_box(Placement placement, int count, Cell cell) noexcept nogil:
    """Add a box to `count` others."""
    invariant(count < MAX_PACKED_BOXES)
    invariant(cell < NARROW_CELLS)
    cdef Placement low = (<Placement>1 << 8 * boxes_before(placement, count, cell)) - 1
    return placement & low | cell * (low + 1) | (placement & ~low) << 8


cdef inline Placement after_move(
    Placement placement, int count, Cell left, Cell entered
) noexcept nogil:
    cdef Placement low = (<Placement>1 << 8 * boxes_before(placement, count - 1, left)) - 1
    invariant(placement // (low + 1) & 0xFF == left)
    return with_box(placement & low | placement >> 8 & ~low, count - 1, entered)


cdef inline uint32_t placement_hash(Placement placement) noexcept nogil:
    return placement * 0x9E3779B97F4A7C15ULL >> 32
