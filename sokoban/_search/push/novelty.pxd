# Count-based novelty: how often some of a position's boxes have stood just so before.
#
# A few boxes that are stuck stay where they are while the others roam, which multiplies the
# positions and gets nowhere. So the search counts the groups of boxes in each position that it
# expands: each one and each two, and all but those. Groups are known only by their hash.

from libc.math cimport log2
from libc.stdint cimport UINT16_MAX, uint16_t, uint32_t

from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport Grid

cdef enum:
    COUNT_BITS = 18
    MAX_NOVELTY_BOXES = 32


cdef struct Keys:
    int count
    uint32_t of_box[MAX_NOVELTY_BOXES]
    uint32_t of_none  # It tells the search directions apart.
    uint32_t of_all


cdef inline void list_keys(
    Keys* keys, const Grid* grid, const Box* boxes, int search_dir
) noexcept nogil:
    cdef int box
    keys.count = grid.box_count
    keys.of_none = keys.of_all = search_dir * 0x9E3779B9U
    for box in range(keys.count):
        keys.of_box[box] = grid.keys[boxes[box].cell]
        keys.of_all += keys.of_box[box]


cdef inline uint16_t* count_at(uint16_t* counts, uint32_t hash) noexcept nogil:
    return &counts[hash >> 32 - COUNT_BITS]


cdef inline void count_groups(
    uint16_t* counts, const Grid* grid, const Box* boxes, int search_dir
) noexcept nogil:
    cdef Keys keys
    cdef uint16_t* count
    cdef uint32_t few
    cdef int first, second
    list_keys(&keys, grid, boxes, search_dir)
    for first in range(keys.count):
        for second in range(first + 1):
            few = keys.of_box[first] + keys.of_box[second] * (second != first)
            count = count_at(counts, keys.of_none + few)
            count[0] += count[0] < UINT16_MAX
            count = count_at(counts, keys.of_all - few)
            count[0] += count[0] < UINT16_MAX


cdef inline double familiarity(
    uint16_t* counts, const Grid* grid, const Box* boxes, int search_dir, int moved, int entered
) noexcept nogil:
    """Of the position after a move: for each size of group, the logarithm of its highest count."""
    cdef Keys keys
    cdef int[4] highest = [1, 1, 1, 1]
    cdef uint32_t few
    cdef int first, second
    list_keys(&keys, grid, boxes, search_dir)
    keys.of_all += grid.keys[entered] - keys.of_box[moved]
    keys.of_box[moved] = grid.keys[entered]
    for first in range(keys.count):
        few = keys.of_box[first]
        highest[0] = max(highest[0], count_at(counts, keys.of_none + few)[0])
        highest[1] = max(highest[1], count_at(counts, keys.of_all - few)[0])
        for second in range(first):
            few = keys.of_box[first] + keys.of_box[second]
            highest[2] = max(highest[2], count_at(counts, keys.of_none + few)[0])
            highest[3] = max(highest[3], count_at(counts, keys.of_all - few)[0])
    return log2(<double>highest[0] * highest[1] * highest[2] * highest[3])
