# Deadlocks that have been proved, each a few boxes and the region that the player is in.
#
# More boxes never help, so a pattern kills every position that includes it.
#
# Memory: two boards a pattern, and 8 bytes for each of its boxes.

from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Cell, Word
from sokoban._engine.board.grid cimport Grid
from sokoban._engine.board.placement cimport NO_CELL, next_cell
from sokoban._engine.storage.memory cimport Memory, Vector, reserve
from sokoban._engine.work cimport Work
from sokoban._search.fess.position cimport MAX_BOARD_CELLS, Board, holds, is_within


cdef struct Occurrence:
    uint32_t pattern
    Cell others[2]  # Two more of its boxes, which rule out most positions at a glance.


cdef struct Patterns:
    Vector boards
    Vector occurrences[MAX_BOARD_CELLS]  # By cell: the patterns with a box there.


cdef inline void add_pattern(
    Patterns* patterns, const Grid* grid, Memory* memory, Board* boxes, Board* region
) noexcept nogil:
    cdef size_t size = grid.words * sizeof(Word)
    cdef Occurrence* occurrence
    if not reserve(memory, &patterns.boards, 1, 2 * size):
        return
    memcpy(patterns.boards.items + 2 * size * patterns.boards.count, boxes, size)
    memcpy(patterns.boards.items + 2 * size * patterns.boards.count + size, region, size)
    cdef int cell = next_cell(grid, boxes.word, NO_CELL)
    while cell != NO_CELL and reserve(memory, &patterns.occurrences[cell], 1, sizeof(Occurrence)):
        occurrence = (
            <Occurrence*>patterns.occurrences[cell].items + patterns.occurrences[cell].count
        )
        occurrence.pattern = patterns.boards.count
        occurrence.others[0] = box_after(grid, boxes, cell)
        occurrence.others[1] = box_after(grid, boxes, occurrence.others[0])
        patterns.occurrences[cell].count += 1
        cell = next_cell(grid, boxes.word, cell)
    patterns.boards.count += 1


cdef inline Cell box_after(const Grid* grid, Board* boxes, int cell) noexcept nogil:
    cell = next_cell(grid, boxes.word, cell)
    return cell if cell != NO_CELL else next_cell(grid, boxes.word, NO_CELL)


cdef inline bint has_pattern(
    Patterns* patterns, const Grid* grid, Board* boxes, Cell moved, Cell player, Work* work
) noexcept nogil:
    """Return whether the box that just moved completes a pattern."""
    cdef Occurrence* occurrences = <Occurrence*>patterns.occurrences[moved].items
    cdef const Cell* others
    cdef const Word* pattern
    cdef size_t i
    for i in range(patterns.occurrences[moved].count):
        others = occurrences[i].others
        if holds(boxes.word, others[0]) & holds(boxes.word, others[1]):
            pattern = <Word*>patterns.boards.items + 2 * grid.words * <size_t>occurrences[i].pattern
            if is_within(grid, pattern, boxes.word) and holds(pattern + grid.words, player):
                # Useful ones rise.
                occurrences[i // 2], occurrences[i] = occurrences[i], occurrences[i // 2]
                work[0] += 2 * i
                return True
    work[0] += 2 * patterns.occurrences[moved].count
    return False
