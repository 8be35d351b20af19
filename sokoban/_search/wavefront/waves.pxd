# The positions that a breadth-first search by moves has reached, from both ends.
#
# An *edge* is a push or pull that led somewhere new. From there the player spreads in *waves*,
# each a bitboard of the cells that are equally far. The waves of one placement of the boxes share
# the cells that they have reached, so a position is in one wave at most.
#
# Memory: 8 bytes for each of the three. A wave has a bitboard too, and a placement has three
# bitboards and its place in the hash set.

from libc.stdint cimport uint32_t
from libc.string cimport memcmp, memset

from sokoban._engine.board.bitboard cimport Bits, Word, word_count
from sokoban._engine.storage.hash_set cimport (
    HashSet, NodeId, Probe, has_room, insert_at, make_room, next_match, start_probe
)
from sokoban._engine.storage.memory cimport Memory, Vector, reserve
from sokoban._engine.successors.move_sets cimport Move
from sokoban._search.wavefront.axes cimport Profile


cdef struct Placement:
    # Its boxes follow it, and then by search direction the cells that have been reached.
    uint32_t hash
    Profile profiles[2]  # By axis, once those have their tables.


cdef struct Edge:
    uint32_t parent  # Edge 0 stands for both roots.
    Move move


cdef struct Wave:
    # Its cells follow it.
    NodeId placement
    uint32_t edge


cdef struct Reached:
    Vector placements  # Counted from 1.
    HashSet index
    Vector edges
    bint has_met  # Both search directions have reached some position.


cdef struct Frontier:
    # One search direction. A *layer* is its waves that are equally many moves from the root.
    Vector waves
    Vector layer_ends  # By depth.
    size_t head  # The next wave to spread.


cdef inline size_t placement_bytes(Bits* width) noexcept nogil:
    return sizeof(Placement) + 3 * sizeof(width[0])


cdef inline Placement* placement_at(
    const Reached* reached, size_t number, Bits* width
) noexcept nogil:
    return <Placement*>(reached.placements.items + number * placement_bytes(width))


cdef inline Bits* boxes_of(const Placement* placement, Bits* width) noexcept nogil:
    return <Bits*>(placement + 1)


cdef inline Bits* cells_reached(
    const Placement* placement, int search_dir, Bits* width
) noexcept nogil:
    return boxes_of(placement, width) + 1 + search_dir


cdef inline void forget_cells(Placement* placement, Bits* width) noexcept nogil:
    memset(cells_reached(placement, 0, width), 0, 2 * sizeof(width[0]))


cdef inline Edge* edge_at(const Reached* reached, size_t number) noexcept nogil:
    return <Edge*>reached.edges.items + number


cdef inline size_t wave_bytes(Bits* width) noexcept nogil:
    return sizeof(Wave) + sizeof(width[0])


cdef inline Wave* wave_at(const Frontier* frontier, size_t number, Bits* width) noexcept nogil:
    return <Wave*>(frontier.waves.items + number * wave_bytes(width))


cdef inline Bits* cells_of(const Wave* wave, Bits* width) noexcept nogil:
    return <Bits*>(wave + 1)


cdef inline int depth_of(const Frontier* frontier) noexcept nogil:
    """Return that of the last whole layer."""
    return frontier.layer_ends.count - 1


cdef inline size_t layer_end(const Frontier* frontier, int depth) noexcept nogil:
    return (<size_t*>frontier.layer_ends.items)[depth]


cdef inline size_t waiting(const Frontier* frontier) noexcept nogil:
    """Return how many waves of the last whole layer have yet to spread."""
    return layer_end(frontier, depth_of(frontier)) - frontier.head


cdef inline void end_layer(Frontier* frontier, Memory* memory) noexcept nogil:
    if reserve(memory, &frontier.layer_ends, 1, sizeof(size_t)):
        (<size_t*>frontier.layer_ends.items)[frontier.layer_ends.count] = frontier.waves.count
        frontier.layer_ends.count += 1


cdef inline bint reserve_edges(
    Reached* reached, Frontier* frontier, size_t count, Memory* memory, Bits* width
) noexcept nogil:
    """Make room for so many, each with a wave and a placement."""
    while not has_room(&reached.index, count) and not memory.exhausted:
        make_room(&reached.index, memory)
    reserve(memory, &reached.placements, count, placement_bytes(width))
    reserve(memory, &reached.edges, count, sizeof(Edge))
    reserve(memory, &frontier.waves, count, wave_bytes(width))
    return not memory.exhausted


cdef inline NodeId find_placement(Reached* reached, Placement wanted, Bits* boxes) noexcept nogil:
    """Add it if it is new."""
    cdef Probe probe = start_probe(&reached.index, wanted.hash)
    cdef Placement* placement
    cdef NodeId number
    while number := next_match(&reached.index, &probe):
        placement = placement_at(reached, number, boxes)
        if not memcmp(boxes_of(placement, boxes), boxes, sizeof(boxes[0])):
            return number
    number = reached.placements.count
    reached.placements.count += 1
    insert_at(&reached.index, probe, number)
    placement = placement_at(reached, number, boxes)
    placement[0], boxes_of(placement, boxes)[0] = wanted, boxes[0]
    forget_cells(placement, boxes)
    return number


cdef inline bint add_wave(
    Reached* reached, Frontier* frontier, int search_dir, Wave wave, Bits* cells
) noexcept nogil:
    """Add a wave of those cells that are new, and return whether any are.

    That is unpredictable, so the wave is always written, and counted only if it is wanted.
    """
    cdef Placement* placement = placement_at(reached, wave.placement, cells)
    cdef Bits* known = cells_reached(placement, search_dir, cells)
    cdef Bits* opposed = cells_reached(placement, not search_dir, cells)
    cdef Wave* added = wave_at(frontier, frontier.waves.count, cells)
    cdef Word fresh, any_fresh = 0
    cdef int i
    added[0] = wave
    for i in range(word_count(cells, 0)):
        fresh = cells_of(added, cells).word[i] = cells.word[i] & ~known.word[i]
        known.word[i] |= fresh
        any_fresh |= fresh
        if fresh & opposed.word[i]:
            reached.has_met = True
    frontier.waves.count += any_fresh != 0
    return any_fresh != 0
