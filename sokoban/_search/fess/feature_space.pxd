# The feature space. Each point of it that has been reached is a niche, with its own queue of moves.
#
# Niches take turns, so one misleading feature cannot absorb the search. Each remembers what it has
# seen, and a position that shows it something new weighs nothing.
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
    # A niche that has seen everything would search breadth first. So it forgets, now and then.
    SHOWINGS_REMEMBERED = 500
    SIGHTS = 3  # Boards that a niche keeps: the cells that it has seen filled, empty and reached.


cdef struct Offer:
    # A move that waits its turn.
    NodeId parent
    MacroMove move
    uint8_t is_last  # Of those queued so far for its parent, which has more.


cdef struct Niche:
    int64_t point
    int64_t best_rank
    Vector queue
    size_t shown  # How many positions it has seen.


cdef struct FeatureSpace:
    Vector niches
    Vector sights  # By niche, word and kind.
    Vector offers
    size_t turn
    size_t next  # The niche that has the next of the turns that go round.
    size_t best  # The niche with the least rank.


cdef inline Niche* niche_at(const FeatureSpace* space, size_t niche) noexcept nogil:
    return <Niche*>space.niches.items + niche


cdef inline Word* sights_of(
    const FeatureSpace* space, const Grid* grid, size_t niche
) noexcept nogil:
    return <Word*>space.sights.items + SIGHTS * grid.words * niche


cdef inline bint reserve_niches(
    FeatureSpace* space, const Grid* grid, Memory* memory, size_t extra
) noexcept nogil:
    return reserve(memory, &space.niches, extra, sizeof(Niche)) and (
        reserve(memory, &space.sights, extra, SIGHTS * grid.words * sizeof(Word))
    )


cdef inline bint is_novel(
    FeatureSpace* space, size_t niche, const Grid* grid, const Position* position
) noexcept nogil:
    """Show a niche a position. Return whether some cell is newly filled, empty or reached."""
    cdef Word* sights = sights_of(space, grid, niche)
    cdef Word[SIGHTS] sight
    cdef Word new = 0
    cdef int i, kind
    niche_at(space, niche).shown += 1
    if niche_at(space, niche).shown % SHOWINGS_REMEMBERED == 0:
        memset(sights, 0, SIGHTS * grid.words * sizeof(Word))
    for i in range(grid.words):
        sight = [position.occupied.word[i], ~position.occupied.word[i], position.region.word[i]]
        for kind in range(SIGHTS):
            new |= sight[kind] & ~sights[SIGHTS * i + kind]
            sights[SIGHTS * i + kind] |= sight[kind]
    return new != 0


cdef inline uint32_t enter_niche(
    FeatureSpace* space, const Grid* grid, int64_t point, int64_t rank
) noexcept nogil:
    """Return the niche at a point, which is made if it is new. Room must be reserved."""
    cdef size_t i = space.niches.count
    while i and niche_at(space, i - 1).point != point:
        i -= 1
    if not i:
        space.next = space.niches.count
        i = space.niches.count = space.niches.count + 1
        niche_at(space, i - 1)[0] = Niche(point, rank, Vector(NULL, 0, 0), 0)
        memset(sights_of(space, grid, i - 1), 0, SIGHTS * grid.words * sizeof(Word))
        space.sights.count += 1
    if rank < niche_at(space, space.best).best_rank:
        space.best = i - 1
    niche_at(space, i - 1).best_rank = min(niche_at(space, i - 1).best_rank, rank)
    return i - 1


cdef inline void add_offer(
    FeatureSpace* space, Memory* memory, size_t niche, int64_t key, Offer offer
) noexcept nogil:
    if reserve(memory, &space.offers, 1, sizeof(Offer)):
        (<Offer*>space.offers.items)[space.offers.count] = offer
        heap_push(&niche_at(space, niche).queue, memory, key, space.offers.count)
        space.offers.count += 1


cdef inline bint take_offer(FeatureSpace* space, Offer* offer, int64_t* key) noexcept nogil:
    """Take the least move of the niche whose turn it is. Every other turn is the best niche's."""
    cdef Vector* queue = &niche_at(space, space.best).queue
    space.turn += 1
    if space.turn % 2 or not queue.count:
        for _ in range(space.niches.count):
            queue = &niche_at(space, space.next).queue
            space.next = (space.next + 1) % space.niches.count
            if queue.count:
                break
        else:
            return False
    key[0] = heap_top(queue).key
    offer[0] = (<Offer*>space.offers.items)[heap_pop(queue)]
    return True


cdef inline void clear_niches(FeatureSpace* space, Memory* memory) noexcept nogil:
    cdef size_t i
    for i in range(space.niches.count):
        discard(memory, &niche_at(space, i).queue)
    space.niches.count = space.sights.count = space.offers.count = space.next = space.best = 0
