# Where the player can walk, and how far it is.

from libc.stdint cimport uint16_t, uint8_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport (
    MAX_WORDS, Bits, Cell, WideBits, Word, bit_of, has, word_count, word_of
)
from sokoban._engine.board.grid cimport DOWN, LEFT, RIGHT, UP, Grid, step


cdef struct Worklist:
    # The words of a wide region that have gained cells and not yet passed them on.
    int count
    uint16_t words[MAX_WORDS]
    uint8_t is_listed[MAX_WORDS]


cdef inline Word shifted(const Grid* grid, Bits* cells, int i, int direction) noexcept nogil:
    """Return word `i` of the cells one step on, through walls and round the ends of rows."""
    cdef int distance = 1 if direction & 1 else grid.stride
    cdef int far = distance >> 6 if Bits is WideBits else 0, shift = distance & 63
    cdef bint straddles = shift or Bits is not WideBits  # A shift by 64 is undefined.
    cdef Word word = 0
    if direction == UP or direction == LEFT:
        if i + far < word_count(cells, grid.words):
            word = cells.word[i + far] >> shift
        if i + far + 1 < word_count(cells, grid.words) and straddles:
            word |= cells.word[i + far + 1] << (64 - shift)
    else:
        if i - far >= 0:
            word = cells.word[i - far] << shift
        if i - far > 0 and straddles:
            word |= cells.word[i - far - 1] >> (64 - shift)
    return word


cdef inline Word neighbours(const Grid* grid, Bits* cells, int i) noexcept nogil:
    """Return word `i` of the cells beside `cells`. Walls above and below are among them."""
    return (
        shifted(grid, cells, i, LEFT) & grid.has_right[i]
        | shifted(grid, cells, i, RIGHT) & grid.has_left[i]
    ) | (shifted(grid, cells, i, UP) | shifted(grid, cells, i, DOWN))


cdef inline void flood(const Grid* grid, Bits* blocked, Cell start, Bits* region) noexcept nogil:
    """Set `region` to the cells that can be walked to from `start`."""
    if Bits is WideBits:
        flood_wide(grid, blocked, start, region)
    else:
        spread(grid, blocked, start, blocked, 0, region)


cdef inline void spread(
    const Grid* grid, Bits* blocked, Cell start, Bits* known, Word trust, Bits* region
) noexcept nogil:
    """Flood all words at once. If `trust` is all ones, the `known` cells are a head start."""
    cdef Bits reached, grown
    cdef Word changes = 1
    cdef int i, words = word_count(region, grid.words)
    for i in range(words):
        reached.word[i] = known.word[i] & ~blocked.word[i] & trust
        reached.word[i] |= bit_of(start) if <size_t>i == word_of(region, start) else 0
    while changes:
        for _ in range(4):  # Steps too many cost less than the mispredicted end of a tighter loop.
            changes = 0
            for i in range(words):
                grown.word[i] = reached.word[i] | (
                    neighbours(grid, &reached, i) & (grid.floor[i] & ~blocked.word[i])
                )
                changes |= reached.word[i] ^ grown.word[i]
            reached = grown
    region[0] = reached


cdef inline unsigned is_bypassed(const Grid* grid, Bits* blocked, size_t box) noexcept nogil:
    """Return 1 if the eight cells round a box join all its free sides, and else 0."""
    cdef int side, groups = 0
    cdef unsigned is_free, is_joined
    cdef Cell beside, corner
    cdef unsigned free = ~sides_in(grid, blocked, box)
    for side in range(4):
        beside = step(grid, box, side)
        corner = step(grid, beside, (side + 1) & 3)
        is_free = free >> side & 1
        is_joined = free >> ((side + 1) & 3) & (corner != beside) & ~has(blocked, corner)
        groups += is_free & ~is_joined
    return groups <= 1


cdef inline void flood_wide(
    const Grid* grid, WideBits* blocked, Cell start, WideBits* region
) noexcept nogil:
    """Fill one word at a time, so that the cost follows the region's size and not the board's."""
    cdef Worklist todo
    cdef Word cells
    cdef int i, far = grid.stride >> 6, shift = grid.stride & 63
    memset(region, 0, grid.words * sizeof(Word))
    memset(todo.is_listed, 0, grid.words)
    todo.count = 0
    spill(grid, blocked, region, &todo, start >> 6, bit_of(start))
    while todo.count:
        todo.count -= 1
        i = todo.words[todo.count]
        todo.is_listed[i] = False
        cells = fill_word(grid, i, region.word[i], grid.floor[i] & ~blocked.word[i])
        region.word[i] = cells
        spill(grid, blocked, region, &todo, i - 1, (cells & grid.has_left[i]) << 63)
        spill(grid, blocked, region, &todo, i + 1, (cells & grid.has_right[i]) >> 63)
        if far:
            spill(grid, blocked, region, &todo, i - far, cells >> shift)
            spill(grid, blocked, region, &todo, i + far, cells << shift)
        if shift:
            spill(grid, blocked, region, &todo, i - far - 1, cells << (64 - shift))
            spill(grid, blocked, region, &todo, i + far + 1, cells >> (64 - shift))


cdef inline Word fill_word(const Grid* grid, int i, Word cells, Word free) noexcept nogil:
    cdef Word before = 0
    cdef Word from_left = free & grid.has_left[i], from_right = free & grid.has_right[i]
    cdef Word upright = free if grid.stride < 64 else 0
    cdef int shift = grid.stride & 63
    while cells != before:
        before = cells
        cells |= cells << 1 & from_left | cells >> 1 & from_right | (
            (cells << shift | cells >> shift) & upright
        )
    return cells


cdef inline void spill(
    const Grid* grid, WideBits* blocked, WideBits* region, Worklist* todo, int i, Word cells
) noexcept nogil:
    if not 0 <= i < grid.words:
        return
    cells &= grid.floor[i] & ~blocked.word[i] & ~region.word[i]
    if cells:
        region.word[i] |= cells
        if not todo.is_listed[i]:
            todo.words[todo.count], todo.is_listed[i] = i, True
            todo.count += 1


cdef inline unsigned sides_in(const Grid* grid, Bits* cells, size_t cell) noexcept nogil:
    """Return the sides of `cell` that lie in `cells`. A wall counts as `cell` itself."""
    return (
        has(cells, step(grid, cell, 0))
        | has(cells, step(grid, cell, 1)) << 1
        | has(cells, step(grid, cell, 2)) << 2
        | has(cells, step(grid, cell, 3)) << 3
    )
