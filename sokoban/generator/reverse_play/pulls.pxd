# From the solved position to the start, by pulling boxes in straight lines away from the targets.

from libc.stdlib cimport abs
from libc.string cimport memset

from sokoban.generator.reverse_play.draft cimport (
    Draft, Line, can_pull, is_target, start_flood, expand_tile, flood
)
from sokoban.generator.reverse_play.rng cimport below, between

cdef enum:
    LONGEST_LINE = 6
    MOVES_A_PUSH = 4  # About, where each push is of another box.
    # A line's score is how much further it takes its box, up to a point, and some noise.
    MAX_GAIN = 2
    NOISE = 8
    # The player looks no further than this, so that a line costs about the same on any board.
    ENOUGH_CHOICES = 12
    ENOUGH_TILES = 160


cdef inline int remoteness(const Draft* draft, int tile, int home) noexcept nogil:
    """How far a box on `tile` has come from the nearest target, and from its own."""
    cdef int rows = tile // draft.width - home // draft.width
    cdef int columns = tile % draft.width - home % draft.width
    return draft.notes[tile].depth + abs(rows) + abs(columns)


cdef inline int rate_line(Draft* draft, Line* line) noexcept nogil:
    """Give the line a length, and return its score."""
    cdef int offset = draft.offsets[line.direction], home = draft.notes[line.box].home
    cdef int longest = between(&draft.rng, 1, LONGEST_LINE)
    line.length = 1
    while line.length < longest and can_pull(draft, line.box + line.length * offset, offset):
        line.length += 1
    cdef int end = line.box + line.length * offset
    cdef int gain = remoteness(draft, end, home) - remoteness(draft, line.box, home)
    if gain < 0:
        return 0
    if draft.on_target > draft.max_on_target and is_target(draft, line.box) > is_target(draft, end):
        return 1 + MAX_GAIN + NOISE  # Above any other. The nearest is found first.
    return 1 + min(gain, <int>MAX_GAIN) + below(&draft.rng, NOISE)


cdef inline bint choose_line(Draft* draft, Line* best) noexcept nogil:
    """Choose among the nearest pulls that the player can walk to. Return False if there is none."""
    cdef int tile, direction, score, best_score = 0, choices = 0, head = 0
    cdef Line line
    start_flood(draft, draft.player)
    while head < draft.reached and choices < (ENOUGH_CHOICES if head < ENOUGH_TILES else 1):
        tile = draft.queue[head]
        head += 1
        expand_tile(draft, tile)
        for direction in range(4):
            line.box = tile - draft.offsets[direction]
            if draft.notes[line.box].turns and can_pull(draft, line.box, draft.offsets[direction]):
                line.direction, line.origin = direction, draft.player
                line.walk = draft.notes[tile].steps if draft.line_count else 0
                score = rate_line(draft, &line)
                choices += score > 0
                if score > best_score:
                    best[0], best_score = line, score
    return choices > 0


cdef inline void move_box(Draft* draft, int tile, int end) noexcept nogil:
    draft.tiles[tile], draft.tiles[end] = b" ", b"$"
    draft.notes[end].home = draft.notes[tile].home
    draft.notes[end].turns = draft.notes[tile].turns
    draft.notes[tile].turns = 0
    draft.on_target += is_target(draft, end) - is_target(draft, tile)


cdef inline void pull(Draft* draft, Line line) noexcept nogil:
    cdef int offset = draft.offsets[line.direction]
    draft.notes[line.box].turns -= 1
    move_box(draft, line.box, line.box + line.length * offset)
    draft.player = line.box + (line.length + 1) * offset
    draft.moves += line.walk + line.length
    draft.pushes += line.length
    draft.lines[draft.line_count] = line
    draft.line_count += 1


cdef inline void backtrack(Draft* draft) noexcept nogil:
    """Undo the last line. Its turn stays spent, so the scramble must end."""
    draft.line_count -= 1
    cdef Line line = draft.lines[draft.line_count]
    move_box(draft, line.box + line.length * draft.offsets[line.direction], line.box)
    draft.player = line.origin
    draft.moves -= line.walk + line.length
    draft.pushes -= line.length


cdef inline bint is_shut_in(const Draft* draft, int boxes) noexcept nogil:
    """Return whether pulls have left the player, who has just looked everywhere, little room."""
    return draft.line_count > 1 and 3 * draft.reached < draft.floor_count - boxes


cdef inline void pull_boxes(Draft* draft, int boxes, int moves, int pushes) noexcept nogil:
    """Pull until the way back takes these moves or pushes, or no box can go further."""
    cdef Line line
    cdef int waiting, share
    cdef int backtracks = 2 * boxes, patience = 16 * draft.size  # The tiles searched in vain.
    memset(&line, 0, sizeof(line))
    while draft.moves < moves and draft.pushes < pushes:
        if choose_line(draft, &line):
            line.length = min(line.length, moves - draft.moves, pushes - draft.pushes)
            if (waiting := draft.on_target - draft.max_on_target) > 0:  # Leave some for each.
                share = min((moves - draft.moves) // MOVES_A_PUSH, pushes - draft.pushes) // waiting
                line.length = max(1, min(line.length, share))
            pull(draft, line)
        elif backtracks and patience > 0 and is_shut_in(draft, boxes):
            backtracks, patience = backtracks - 1, patience - draft.reached
            backtrack(draft)
        else:
            break
    flood(draft, draft.player, moves - draft.moves)
    draft.player = draft.queue[below(&draft.rng, draft.reached)]
    draft.moves += draft.notes[draft.player].steps
