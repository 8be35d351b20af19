# Patterns: a few boxes and the player's region, with a proved bound on what they cost.
#
# More boxes never help, so the bound holds in every position that includes the pattern. Each move
# is one box's, so the bounds of patterns that share no box add up. A deadlock costs `HOPELESS`.
#
# Memory: two bitboards a pattern, and 16 bytes for each side of its boxes that the player is on.

from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Cell, Word, count_bits, holds
from sokoban._engine.board.grid cimport Grid, step
from sokoban._engine.board.placement cimport NO_CELL, is_within, next_cell
from sokoban._engine.board.spots cimport spot_at
from sokoban._engine.storage.arena cimport Arena, discard_arena, take_bytes
from sokoban._engine.storage.memory cimport Memory, Vector, allocate, append, discard
from sokoban._engine.work cimport Work

cdef enum:
    HOPELESS = 1 << 20


cdef struct Pattern:
    # Its boxes and the region follow it in memory. It never changes, so threads may share it.
    const Pattern* older  # The one that the same thread proved before it.
    Word penalty


cdef struct Listing:
    Word sample  # The word with most of the pattern's boxes, which rules out most positions.
    uint32_t sample_index
    uint32_t number  # Among the `known`.


cdef struct Patterns:
    const Grid* grid
    Memory* memory
    Arena arena
    const Pattern* newest
    Vector known  # Pointers to its own patterns and to other threads', oldest first,
    Vector listings  # and their listings.
    Vector* by_spot  # Listings of those with a box on that cell, and the player at that side.


cdef inline bint start_patterns(
    Patterns* patterns, const Grid* grid, Memory* memory
) noexcept nogil:
    patterns.grid, patterns.memory = grid, memory
    patterns.by_spot = <Vector*>allocate(memory, 4 * grid.cell_count * sizeof(Vector))
    return patterns.by_spot != NULL


cdef inline Word* boxes_in(const Pattern* pattern) noexcept nogil:
    return <Word*>(pattern + 1)


cdef inline void add_pattern(
    Patterns* patterns, const Word* boxes, const Word* region, int penalty
) noexcept nogil:
    cdef size_t words = patterns.grid.words, size = words * sizeof(Word)
    cdef void* room = take_bytes(&patterns.arena, patterns.memory, sizeof(Pattern) + 2 * size)
    cdef Pattern* pattern = <Pattern*>room
    if pattern:
        pattern.older, pattern.penalty, patterns.newest = patterns.newest, penalty, pattern
        memcpy(boxes_in(pattern), boxes, size)
        memcpy(boxes_in(pattern) + words, region, size)
        index_pattern(patterns, pattern)


cdef inline void index_pattern(Patterns* patterns, const Pattern* pattern) noexcept nogil:
    cdef const Grid* grid = patterns.grid
    cdef const Word* boxes = boxes_in(pattern)
    cdef Listing listing = Listing(0, 0, patterns.known.count)
    cdef int i, side, cell = NO_CELL
    for i in range(grid.words):
        if count_bits(boxes[i]) > count_bits(listing.sample):
            listing.sample, listing.sample_index = boxes[i], i
    if not append(patterns.memory, &patterns.known, &pattern, sizeof(pattern)):
        return
    append(patterns.memory, &patterns.listings, &listing, sizeof(Listing))
    while (cell := next_cell(grid, boxes, cell)) != NO_CELL:
        for side in range(4):
            if holds(boxes + grid.words, step(grid, cell, side)):
                append(
                    patterns.memory, &patterns.by_spot[spot_at(cell, side)], &listing,
                    sizeof(Listing),
                )


cdef inline const Pattern* next_pattern(
    const Patterns* patterns, const Vector* listings, size_t* place, const Word* occupied,
    Cell player, Work* work,
) noexcept nogil:
    """Return the next listed pattern that a position includes, and move `place` past it."""
    cdef const Listing* listing
    cdef const Pattern* pattern
    cdef size_t i
    for i in range(place[0], listings.count):
        listing = <Listing*>listings.items + i
        if not listing.sample & ~occupied[listing.sample_index]:
            pattern = (<const Pattern**>patterns.known.items)[listing.number]
            work[0] += 20
            if holds(boxes_in(pattern) + patterns.grid.words, player) and (
                is_within(patterns.grid, boxes_in(pattern), occupied)
            ):
                work[0] += i - place[0]
                place[0] = i + 1
                return pattern
    work[0] += listings.count - place[0]
    place[0] = listings.count
    return NULL


cdef inline void forget_patterns(Patterns* patterns) noexcept nogil:
    cdef int spot
    discard_arena(&patterns.arena, patterns.memory)
    patterns.newest, patterns.known.count, patterns.listings.count = NULL, 0, 0
    for spot in range(4 * patterns.grid.cell_count):
        discard(patterns.memory, &patterns.by_spot[spot])
