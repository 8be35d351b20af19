# The feature space. Each point of it that has been reached is a feature cell, with its own queue of
# moves.
#
# Feature cells take turns, so one misleading feature cannot absorb the search. Each remembers what
# it has seen, and a position that shows it something new weighs nothing.
#
# Memory: 32 bytes a waiting move.

from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport Word
from sokoban._engine.board.grid cimport Grid
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.heap cimport heap_pop, heap_push, heap_top
from sokoban._engine.storage.memory cimport Memory, Vector, discard, reserve
from sokoban._search.fess.position cimport Position
from sokoban._search.fess.tree cimport MacroMove

cdef enum:
    # A feature cell that has seen everything would search breadth first. So it forgets, now and
    # then.
    SHOWINGS_REMEMBERED = 500
    # Boards that a feature cell keeps: the cells that it has seen filled, empty and reached.
    NOVELTY_BOARDS = 3


cdef struct OpenEntry:
    # A move that waits its turn.
    NodeId parent
    MacroMove move
    uint8_t is_last  # Of those queued so far for its parent, which has more.


cdef struct FeatureCell:
    int64_t point
    int64_t best_rank
    Vector queue
    size_t shown  # How many positions it has seen.


cdef struct FeatureSpace:
    Vector feature_cells
    Vector novelty  # By feature cell, word and kind.
    Vector entries
    size_t turn
    size_t next  # The feature cell that has the next of the turns that go round.
    size_t best  # The feature cell with the least rank.


cdef inline FeatureCell* feature_cell_at(
    const FeatureSpace* space, size_t feature_cell
) noexcept nogil:
    return <FeatureCell*>space.feature_cells.items + feature_cell


cdef inline Word* novelty_of(
    const FeatureSpace* space, const Grid* grid, size_t feature_cell
) noexcept nogil:
    return <Word*>space.novelty.items + NOVELTY_BOARDS * grid.words * feature_cell


cdef inline bint reserve_feature_cells(
    FeatureSpace* space, const Grid* grid, Memory* memory, size_t extra
) noexcept nogil:
    return reserve(memory, &space.feature_cells, extra, sizeof(FeatureCell)) and (
        reserve(memory, &space.novelty, extra, NOVELTY_BOARDS * grid.words * sizeof(Word))
    )


cdef inline bint is_novel(
    FeatureSpace* space, size_t feature_cell, const Grid* grid, const Position* position
) noexcept nogil:
    """Record a position. Return whether some cell is newly filled, empty or reached."""
    cdef Word* novelty = novelty_of(space, grid, feature_cell)
    cdef Word[NOVELTY_BOARDS] facts
    cdef Word new = 0
    cdef int i, kind
    feature_cell_at(space, feature_cell).shown += 1
    if feature_cell_at(space, feature_cell).shown % SHOWINGS_REMEMBERED == 0:
        memset(novelty, 0, NOVELTY_BOARDS * grid.words * sizeof(Word))
    for i in range(grid.words):
        facts = [position.occupied.word[i], ~position.occupied.word[i], position.region.word[i]]
        for kind in range(NOVELTY_BOARDS):
            new |= facts[kind] & ~novelty[NOVELTY_BOARDS * i + kind]
            novelty[NOVELTY_BOARDS * i + kind] |= facts[kind]
    return new != 0


cdef inline uint32_t enter_feature_cell(
    FeatureSpace* space, const Grid* grid, int64_t point, int64_t rank
) noexcept nogil:
    """Return the feature cell at a point, which is made if it is new. Room must be reserved."""
    cdef size_t i = space.feature_cells.count
    while i and feature_cell_at(space, i - 1).point != point:
        i -= 1
    if not i:
        space.next = space.feature_cells.count
        i = space.feature_cells.count = space.feature_cells.count + 1
        feature_cell_at(space, i - 1)[0] = FeatureCell(point, rank, Vector(NULL, 0, 0), 0)
        memset(novelty_of(space, grid, i - 1), 0, NOVELTY_BOARDS * grid.words * sizeof(Word))
        space.novelty.count += 1
    if rank < feature_cell_at(space, space.best).best_rank:
        space.best = i - 1
    feature_cell_at(space, i - 1).best_rank = min(feature_cell_at(space, i - 1).best_rank, rank)
    return i - 1


cdef inline void push_entry(
    FeatureSpace* space, Memory* memory, size_t feature_cell, int64_t key, OpenEntry entry
) noexcept nogil:
    if reserve(memory, &space.entries, 1, sizeof(OpenEntry)):
        (<OpenEntry*>space.entries.items)[space.entries.count] = entry
        heap_push(&feature_cell_at(space, feature_cell).queue, memory, key, space.entries.count)
        space.entries.count += 1


cdef inline bint pop_entry(FeatureSpace* space, OpenEntry* entry, int64_t* key) noexcept nogil:
    """Take the least move of the next feature cell. The best one has every other turn."""
    cdef Vector* queue = &feature_cell_at(space, space.best).queue
    space.turn += 1
    if space.turn % 2 or not queue.count:
        for _ in range(space.feature_cells.count):
            queue = &feature_cell_at(space, space.next).queue
            space.next = (space.next + 1) % space.feature_cells.count
            if queue.count:
                break
        else:
            return False
    key[0] = heap_top(queue).key
    entry[0] = (<OpenEntry*>space.entries.items)[heap_pop(queue)]
    return True


cdef inline void clear_feature_cells(FeatureSpace* space, Memory* memory) noexcept nogil:
    cdef size_t i
    for i in range(space.feature_cells.count):
        discard(memory, &feature_cell_at(space, i).queue)
    space.feature_cells.count = space.novelty.count = space.entries.count = 0
    space.next = space.best = 0
