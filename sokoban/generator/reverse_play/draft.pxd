# A level in the making, on plain tiles, and where the player can walk in it.

from libc.stdint cimport int32_t

from sokoban.generator.reverse_play.manhattan cimport Piece
from sokoban.generator.reverse_play.rng cimport RandomGenerator

cdef enum:
    MAX_TURNS = 8  # How many lines one box may be pulled along.


cdef struct Tile:
    int32_t depth  # 1 + the pulls that a lone box needs from the nearest target; 0 if none do.
    int32_t visit  # The last walk that came here.
    int32_t steps  # How far that walk had come.
    int32_t home  # Of the box that stands here: its target.
    int32_t turns  # Of that box: how many more lines it may be pulled along.


cdef struct Line:
    # One box, pulled straight.
    int box
    int direction
    int length
    int walk  # The player's steps before it.
    int origin  # Where they began.


cdef struct Draft:
    RandomGenerator rng
    char* tiles  # Walls, floor and boxes. The targets are marked last.
    Tile* notes
    int size
    int width
    int offsets[4]  # By direction.

    int32_t* queue  # The tiles that the last walk reached.
    int reached
    int visit

    int max_on_target  # How many boxes may start on targets.
    int detours  # How many the pulls should make. The best solution may have fewer.
    Piece* pieces

    int on_target  # How many are on targets now.
    int floor_count
    int player
    Line* lines
    int line_count
    int moves
    int pushes


cdef inline void start_flood(Draft* draft, int tile) noexcept nogil:
    draft.visit += 1
    draft.queue[0], draft.reached = tile, 1
    draft.notes[tile].visit, draft.notes[tile].steps = draft.visit, 0


cdef inline void expand_tile(Draft* draft, int tile) noexcept nogil:
    cdef int direction, beside
    for direction in range(4):
        beside = tile + draft.offsets[direction]
        if draft.tiles[beside] == b" " and draft.notes[beside].visit != draft.visit:
            draft.notes[beside].visit = draft.visit
            draft.notes[beside].steps = draft.notes[tile].steps + 1
            draft.queue[draft.reached] = beside
            draft.reached += 1


cdef inline void flood(Draft* draft, int start, int most_steps) noexcept nogil:
    cdef int head = 0
    start_flood(draft, start)
    while head < draft.reached and draft.notes[draft.queue[head]].steps < most_steps:
        expand_tile(draft, draft.queue[head])
        head += 1


cdef inline bint can_pull(const Draft* draft, int box, int offset) noexcept nogil:
    return draft.tiles[box + offset] == b" " and draft.tiles[box + 2 * offset] == b" "


cdef inline bint is_target(const Draft* draft, int tile) noexcept nogil:
    return draft.notes[tile].depth == 1
