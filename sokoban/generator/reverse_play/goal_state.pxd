# The solved position of a draft: connected floor, the boxes on their targets, and the player.

from sokoban.generator.reverse_play.draft cimport MAX_TURNS, Draft, can_pull, flood
from sokoban.generator.reverse_play.rng cimport below, between

cdef enum:
    TRIES_A_TARGET = 8  # To find a tile that its box can be pulled off.
    TOGETHER_ONE_IN = 4  # How seldom the targets are together where there is room to spread them.


cdef inline void keep_largest_component(Draft* draft) noexcept nogil:
    """Wall up all other floor, and queue its tiles outward from a random one."""
    cdef int tile, largest = 0
    for tile in range(draft.size):
        if draft.tiles[tile] == b" " and not draft.notes[tile].visit:
            flood(draft, tile, draft.size)
            if draft.reached > draft.floor_count:
                largest, draft.floor_count = tile, draft.reached
    flood(draft, largest, draft.size)
    for tile in range(draft.size):
        if draft.notes[tile].visit != draft.visit:
            draft.tiles[tile] = b"#"
    flood(draft, draft.queue[below(&draft.rng, draft.reached)], draft.size)


cdef inline bint can_leave(const Draft* draft, int box) noexcept nogil:
    cdef int direction
    for direction in range(4):
        if can_pull(draft, box, draft.offsets[direction]):
            return True
    return False


cdef inline void place_pieces(Draft* draft, int boxes, int moves) noexcept nogil:
    """Put the boxes on their targets, all over the queued floor or together, and the player."""
    cdef int tile, placed, pick = 0, area = draft.floor_count
    # So many boxes all over the floor would leave no way between them. Together, they seldom
    # get far enough to make detours.
    if 4 * boxes > area or not (draft.detours or below(&draft.rng, TOGETHER_ONE_IN)):
        area = min(area, boxes + boxes // 4 + 1)
    elif draft.max_on_target < boxes:  # The player must get round them within these moves.
        area = min(area, max(2 * boxes, moves))
    for placed in range(boxes):
        for _ in range(TRIES_A_TARGET):
            pick = between(&draft.rng, placed, area - 1)
            if can_leave(draft, draft.queue[pick]):
                break
        tile = draft.queue[pick]
        draft.queue[pick] = draft.queue[placed]
        draft.tiles[tile] = b"$"
        draft.notes[tile].depth, draft.notes[tile].home = 1, tile
        draft.notes[tile].turns = between(&draft.rng, MAX_TURNS // 2, MAX_TURNS)
    draft.on_target = boxes
    draft.player = draft.queue[between(&draft.rng, boxes, draft.floor_count - 1)]


cdef inline void measure_depths(Draft* draft) noexcept nogil:
    cdef int tile, direction, beside, head = 0, count = 0
    for tile in range(draft.size):
        draft.queue[count] = tile
        count += draft.notes[tile].depth
    while head < count:
        tile = draft.queue[head]
        head += 1
        for direction in range(4):
            beside = tile + draft.offsets[direction]
            if draft.tiles[beside] != b" " or draft.notes[beside].depth:
                continue
            if draft.tiles[beside + draft.offsets[direction]] != b"#":
                draft.notes[beside].depth = draft.notes[tile].depth + 1
                draft.queue[count] = beside
                count += 1
