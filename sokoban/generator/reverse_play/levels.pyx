"""Solvable levels: build a room, put the boxes on their targets, and pull them away.

Published sets depend on every draw made here, so this works on plain tiles, and on nothing that
tuning the search could change.
"""

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport MAX_CELLS
from sokoban._engine.board.grid cimport opposite
from sokoban.generator.reverse_play.draft cimport MAX_TURNS, Draft, Line, Tile, is_target, flood
from sokoban.generator.reverse_play.goal_state cimport (
    keep_largest_component, measure_depths, place_pieces
)
from sokoban.generator.reverse_play.manhattan cimport Piece, match_pieces
from sokoban.generator.reverse_play.pulls cimport pull_boxes
from sokoban.generator.reverse_play.rng cimport RandomGenerator, between, draw
from sokoban.generator.reverse_play.rooms cimport (
    NARROW, OPEN, ROOMS, RUBBLE, Site, Style, build_room
)

STYLES = {"open": OPEN, "rubble": RUBBLE, "rooms": ROOMS, "narrow": NARROW}

cdef enum:
    MAX_DRAFTS = 16
    MAX_SCRAMBLES = 16  # Of one room, which takes longer to dig than to scramble.
    ON_TARGET_ONE_IN = 8  # A draft will do if at most one box in so many starts on a target.
    # A room has at least this much floor for each box, and some to spare.
    FLOOR_A_BOX = 3
    MIN_SPARE_FLOOR = 2
    MAX_SPARE_FLOOR = 11


cdef int mark_tiles(Draft* draft) noexcept nogil:
    """Make the tiles XSB. Return how many boxes are off the targets."""
    cdef int tile, off_target = 0
    for tile in range(draft.size):
        if is_target(draft, tile):
            draft.tiles[tile] = c"*" if draft.tiles[tile] == b"$" else c"."
        off_target += draft.tiles[tile] == b"$"
    draft.tiles[draft.player] = c"+" if draft.tiles[draft.player] == b"." else c"@"
    return off_target


cdef int scramble(Draft* draft, int boxes, int moves, int pushes) noexcept nogil:
    """Empty the room, and play in reverse. Return how many boxes are off the targets."""
    cdef int tile
    for tile in range(draft.size):
        draft.tiles[tile] = c"#" if draft.tiles[tile] == b"#" else c" "
    memset(draft.notes, 0, draft.size * sizeof(Tile))
    draft.visit = draft.line_count = draft.moves = draft.pushes = 0
    if draft.floor_count:
        flood(draft, draft.player, draft.size)
    else:
        keep_largest_component(draft)
    if draft.floor_count < boxes + 2:
        return 0
    place_pieces(draft, boxes, moves)
    measure_depths(draft)
    pull_boxes(draft, boxes, moves, pushes)
    return mark_tiles(draft)


cdef bint has_detours(const Draft* draft) noexcept nogil:
    if not draft.detours:
        return True
    cdef int direct = match_pieces(draft.tiles, draft.size, draft.width, draft.pieces)
    return (draft.pushes - direct) // 2 >= draft.detours


cdef int draft_level(Draft* draft, Style style, int boxes, int moves, int pushes) noexcept nogil:
    """Return how many boxes are off the targets."""
    cdef Site site
    site.tiles, site.rng, site.steps = draft.tiles, &draft.rng, [draft.width, 1]
    site.floor, site.dug = draft.queue, 0
    site.inside.corner = draft.width + 1
    site.inside.size = [draft.size // draft.width - 2, draft.width - 2]
    memset(draft.tiles, b"#", draft.size)
    cdef int spare_floor = between(&draft.rng, MIN_SPARE_FLOOR, MAX_SPARE_FLOOR)
    build_room(&site, style, FLOOR_A_BOX * boxes + spare_floor)
    draft.floor_count = 0
    cdef int off_target = scramble(draft, boxes, moves, pushes)
    if draft.floor_count < boxes + 2:
        return 0
    for _ in range(MAX_SCRAMBLES - 1 if draft.detours or draft.max_on_target < boxes else 0):
        if off_target and off_target >= boxes - draft.max_on_target and has_detours(draft):
            break
        off_target = scramble(draft, boxes, moves, pushes)
    return off_target


cdef bint make_level(Draft* draft, Style style, int boxes, int moves, int pushes) noexcept nogil:
    """Take the first draft where few boxes start on targets, or else the one where fewest do."""
    cdef RandomGenerator before, best = 0
    cdef int off_target, most_off_target = 0
    for _ in range(min(<int>MAX_DRAFTS, 2 * MAX_CELLS // draft.size)):
        before = draft.rng
        off_target = draft_level(draft, style, boxes, moves, pushes)
        if off_target >= boxes - min(boxes // ON_TARGET_ONE_IN, draft.max_on_target):
            return True
        if off_target > most_off_target:
            best, most_off_target = before, off_target
    draft.rng = best
    return most_off_target and draft_level(draft, style, boxes, moves, pushes)


cdef list pushes_back(const Draft* draft):
    cdef int i, pulled, tile
    cdef Line line
    pushes = []
    for i in reversed(range(draft.line_count)):
        line = draft.lines[i]
        for pulled in range(line.length, 0, -1):
            tile = line.box + pulled * draft.offsets[line.direction]
            pushes.append(4 * tile + opposite(line.direction))
    return pushes


def reverse_play(
    int rows, int cols, int boxes, str style, uint64_t seed, uint64_t number, moves, pushes,
    max_on_target=None, int detours=0,
):
    """Return candidate `number` of a seed: its tiles, and a solution's pushes and length.

    `moves` and `pushes` are each a least and a most. Pulling stops at a random count between
    them. It aims to leave at most `max_on_target` boxes on targets and to make `detours`, but the
    caller must check. The result is None if no box left the targets.
    """
    if min(rows, cols) < 3 or <uint64_t>rows * cols > MAX_CELLS or not 0 < boxes < MAX_CELLS:
        raise ValueError("no board has this size")
    cdef Draft draft
    cdef Style room_style = STYLES[style]
    cdef bint is_made
    memset(&draft, 0, sizeof(draft))
    draft.max_on_target = boxes if max_on_target is None else min(max_on_target, boxes)
    draft.detours = detours
    draft.rng = seed ^ draw(&number)
    draft.size, draft.width, draft.offsets = rows * cols, cols, [-cols, -1, cols, 1]
    cdef int move_aim = between(&draft.rng, moves[0], moves[1])
    cdef int push_aim = between(&draft.rng, pushes[0], pushes[1])
    tiles, notes = bytearray(draft.size), bytearray(draft.size * sizeof(Tile))
    queue = bytearray(draft.size * sizeof(int32_t))
    lines = bytearray(boxes * MAX_TURNS * sizeof(Line))
    pieces = bytearray(2 * (boxes + 1) * sizeof(Piece))
    draft.tiles, draft.notes, draft.queue = tiles, <Tile*><char*>notes, <int32_t*><char*>queue
    draft.lines, draft.pieces = <Line*><char*>lines, <Piece*><char*>pieces
    with nogil:
        is_made = make_level(&draft, room_style, boxes, move_aim, push_aim)
    return (tiles.decode("ascii"), pushes_back(&draft), draft.moves) if is_made else None


def manhattan_matching(bytes tiles not None, int width):
    """Return the least sum of Manhattan distances that gives each box a target of its own."""
    cdef Py_ssize_t boxes = tiles.count(b"$")
    if width < 1 or tiles.count(b".") + tiles.count(b"+") != boxes:
        raise ValueError("these tiles are no level")
    cdef bytearray pieces = bytearray(2 * (boxes + 1) * sizeof(Piece))
    return match_pieces(tiles, len(tiles), width, <Piece*><char*>pieces)
