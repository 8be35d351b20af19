# The packing order: a list of stages, each the cells that should hold boxes by then.
#
# It is a path of the unpacking game, read in reverse. A stage adds boxes, in any order, or moves
# one on from where it was parked.
#
# Memory: a board a stage.

from sokoban._engine.board.bitboard cimport Cell, Word, bit_of, count_bits, holds, lowest_bit
from sokoban._engine.board.grid cimport Grid
from sokoban._engine.storage.memory cimport Memory, allocate, release
from sokoban._search.fess.position cimport Board
from sokoban._search.fess.tree cimport Node, boxes_of

cdef enum:
    MAX_STAGES = 256


cdef struct Stage:
    Word* cells
    int progress  # How many boxes have been put in place to get here.
    int lacking  # For the compared position: how many of `cells` are empty (0, 1 or more),
    Cell gap  # and one of those.


cdef struct PackingOrder:
    int count
    const Stage* reached  # By the position that was last compared,
    const Stage* in_reach  # and the last stage that one more box might complete.
    Stage stages[MAX_STAGES + 2]  # The first is empty, and the last is repeated.


cdef inline void build_packing_order(
    PackingOrder* packing_order, const Node* first, const Grid* grid, Memory* memory
) noexcept nogil:
    """Follow a node of the unpacking game to its root."""
    cdef Stage* stages = packing_order.stages
    cdef int i, length = 0
    cdef const Node* node = first
    while node:
        length, node = length + 1, node.parent
    for _ in range(length - MAX_STAGES):
        first = first.parent
    packing_order.count = min(length, <int>MAX_STAGES) + 1
    release(memory, stages[0].cells)
    stages[0].cells = <Word*>allocate(memory, (packing_order.count + 1) * grid.words * sizeof(Word))
    for i in range(1, packing_order.count + 1 if stages[0].cells else 0):
        stages[i].cells = stages[i - 1].cells + grid.words
        fill_stage(&stages[i], first)
        first = first.parent if first.parent else first


cdef inline void fill_stage(Stage* stage, const Node* node) noexcept nogil:
    cdef const Stage* before = stage - 1
    cdef int i
    cdef Cell cell
    stage.progress = before.progress
    for i in range(node.count):
        cell = boxes_of(node)[i].cell
        stage.cells[cell >> 6] |= bit_of(cell)
        stage.progress += not holds(before.cells, cell)


cdef inline void compare_with_packing_order(
    PackingOrder* packing_order, const Grid* grid, Board* boxes
) noexcept nogil:
    cdef Stage* stage
    cdef Word empty
    cdef int i, j
    for i in range(packing_order.count):
        stage = &packing_order.stages[i]
        stage.lacking = 0
        for j in range(grid.words):
            empty = stage.cells[j] & ~boxes.word[j]
            if empty:
                stage.lacking += 1 + (empty & empty - 1 != 0)
                stage.gap = 64 * j + lowest_bit(empty)
        if stage.lacking <= 1:
            packing_order.in_reach = stage
        if not stage.lacking:
            packing_order.reached = stage


cdef inline const Stage* stage_after(
    const PackingOrder* packing_order, int left, int entered
) noexcept nogil:
    """Return the last stage that is complete once a box of the compared position has moved."""
    cdef const Stage* stage = packing_order.in_reach
    while True:
        if stage.lacking == 0 or stage.lacking == 1 and stage.gap == entered:
            if left == entered or not holds(stage.cells, left):
                return stage
        stage -= 1


cdef inline int is_next(const Stage* stage, Cell cell) noexcept nogil:
    return holds(stage[1].cells, cell) and not holds(stage.cells, cell)


cdef inline int progress_at(const Stage* stage, const Grid* grid, Board* boxes) noexcept nogil:
    cdef int i, progress = stage.progress
    for i in range(grid.words):
        progress += count_bits(stage[1].cells[i] & ~stage.cells[i] & boxes.word[i])
    return progress
