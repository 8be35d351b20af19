# Every position that a search over single pushes has generated.
#
# A node records only the move that made it. Most are never looked at again. One that is gets
# opened: its boxes are written out and the player's region is flooded, once.
#
# Memory: 32 bytes a node. Once opened: 8 bytes a box, 8 more where walking has a cost, and its two
# bitboards if they have a fixed width. Wide ones are made again, so that large boards stay cheap.

from libc.stdint cimport uint16_t, uint32_t, uint8_t

from sokoban._engine.board.bitboard cimport (
    NARROW_CELLS, Bits, Bits64, Cell, WideBits, Word, has, word_count
)
from sokoban._engine.board.box cimport Box, find_sides, move_to_spot, occupy
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport Grid
from sokoban._engine.board.placement cimport move_box
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spots, spot_of
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.memory cimport Memory, Vector, allocate, discard, reserve
from sokoban._engine.successors.flood cimport flood, is_bypassed, spread
from sokoban._engine.successors.walks cimport Walks, flood_and_measure, measure_walks

cdef enum:
    APART = -1


cdef struct Node:
    Cost cost  # Of the path to it.
    NodeId parent
    NodeId next_in_queue
    uint32_t record  # Counted from 1, once it is opened.
    Cell player
    Cell cell  # Where the moved box now is.
    uint16_t moved  # Which box that is.
    uint8_t side  # Of that box, where the player is.
    uint8_t search_dir
    uint8_t is_closed  # Expanded, or beaten by a cheaper path.
    uint8_t has_deferred  # It was expanded, but left some moves for a second time.
    uint8_t needs_rematch  # Bit `search_dir`: the moved box should take another goal.


cdef struct Store:
    const Grid* grid
    const Spots* spots
    Memory* memory
    Vector nodes
    Vector records  # Each is the occupied cells, the player's region, the boxes and the walks.
    size_t record_bytes
    size_t boxes_offset
    uint16_t* walk_scratch  # NULL where walking has no cost.


cdef inline void start_store(
    Store* store, const Problem* problem, bint counts_walks, Memory* memory, Bits* width
) noexcept nogil:
    cdef const Grid* grid = &problem.grid
    store.grid, store.spots, store.memory = grid, &problem.spots, memory
    store.boxes_offset = 0 if Bits is WideBits else 2 * sizeof(width[0])
    store.record_bytes = store.boxes_offset + grid.box_count * sizeof(Box)
    if counts_walks:
        store.record_bytes += grid.box_count * sizeof(Walks)
        store.walk_scratch = <uint16_t*>allocate(
            memory, 2 * max(grid.cell_count + 1, NARROW_CELLS) * sizeof(uint16_t)
        )
    empty_store(store)


cdef inline void empty_store(Store* store) noexcept nogil:
    discard(store.memory, &store.nodes)
    discard(store.memory, &store.records)
    store.nodes.count = store.records.count = 1


cdef inline bint reserve_nodes(Store* store, size_t extra) noexcept nogil:
    return reserve(store.memory, &store.nodes, extra, sizeof(Node))


cdef inline Node* node_at(const Store* store, size_t node) noexcept nogil:
    return <Node*>store.nodes.items + node


cdef inline Node* draft_node(const Store* store) noexcept nogil:
    """Return the reserved room for the next node, which `keep_draft` makes one."""
    invariant(store.nodes.count < store.nodes.capacity)
    return node_at(store, store.nodes.count)


cdef inline NodeId keep_draft(Store* store) noexcept nogil:
    store.nodes.count += 1
    return store.nodes.count - 1


cdef inline char* record_of(const Store* store, const Node* node) noexcept nogil:
    """Opening another node may move the records."""
    invariant(node.record != 0)
    invariant(node.record < store.records.count)
    return store.records.items + node.record * store.record_bytes


cdef inline Box* boxes_of(const Store* store, const Node* node) noexcept nogil:
    return <Box*>(record_of(store, node) + store.boxes_offset)


cdef inline Walks* walks_of(const Store* store, const Node* node) noexcept nogil:
    return <Walks*>(boxes_of(store, node) + store.grid.box_count)


cdef inline bint add_record(Store* store, Node* node) noexcept nogil:
    if not reserve(store.memory, &store.records, 1, store.record_bytes):
        return False
    node.record = store.records.count
    store.records.count += 1
    return True


cdef inline void fill_record(
    Store* store, const Node* node, Bits* occupied, Bits* region
) noexcept nogil:
    """Fill the rest of a record from its boxes alone, and set the two bitboards."""
    cdef const Grid* grid = store.grid
    cdef Box* boxes = boxes_of(store, node)
    occupy(grid, boxes, grid.box_count, occupied)
    find_sides(grid, boxes, grid.box_count, occupied, node.player, region)
    if store.walk_scratch:
        measure_walks(grid, boxes, node.player, walks_of(store, node), store.walk_scratch)
    keep_bitboards(store, node, occupied, region)


cdef inline void keep_bitboards(
    Store* store, const Node* node, Bits* occupied, Bits* region
) noexcept nogil:
    cdef Bits* bitboards = <Bits*>record_of(store, node)
    if Bits is not WideBits:
        bitboards[0], bitboards[1] = occupied[0], region[0]


cdef inline bint open_node(Store* store, Node* node, Bits* occupied, Bits* region) noexcept nogil:
    """Open a node, and set its two bitboards. Return False if memory runs out."""
    if not add_record(store, node):
        return False
    cdef const Grid* grid = store.grid
    cdef const Node* parent = node_at(store, node.parent)
    cdef Bits* before = <Bits*>record_of(store, parent)
    cdef const Box* inherited = boxes_of(store, parent)
    cdef Box* boxes = boxes_of(store, node)
    cdef Word trust
    cdef int i
    for i in range(grid.box_count):
        boxes[i] = inherited[i]
    move_to_spot(&boxes[node.moved], spot_of(store.spots, node.cell, node.side))
    if Bits is WideBits:
        fill_record(store, node, occupied, region)
    else:
        occupied[0] = before[0]
        move_box(occupied, inherited[node.moved].cell, node.cell)
        if store.walk_scratch:
            flood_and_measure(
                grid, boxes, occupied, node.player, region, walks_of(store, node),
                store.walk_scratch,
            )
        else:  # The region before is a head start, unless the box may have parted it.
            trust = -<Word>(Bits is not Bits64 and is_bypassed(grid, occupied, node.cell))
            spread(grid, occupied, node.player, &before[1], trust, region)
        keep_bitboards(store, node, occupied, region)
    return True


cdef inline bint lay_out(Store* store, Node* node, Bits* occupied, Bits* region) noexcept nogil:
    """Set a node's two bitboards, opening it if need be. Return False if memory runs out."""
    if not node.record:
        return open_node(store, node, occupied, region)
    if Bits is WideBits:
        occupy(store.grid, boxes_of(store, node), store.grid.box_count, occupied)
        flood(store.grid, occupied, node.player, region)
    else:
        occupied[0] = (<Bits*>record_of(store, node))[0]
        region[0] = (<Bits*>record_of(store, node))[1]
    return True


cdef inline int walk_between(
    Store* store, Node* known, const Node* new, Bits* occupied
) noexcept nogil:
    """Return the steps from one node's player to the other's, or 0 where walking is free.

    Return `APART` unless they are one position: the `occupied` cells, and one region.
    """
    cdef Bits known_occupied, region
    if not known.record and not open_node(store, known, &known_occupied, &region):
        return APART
    cdef const Box* boxes = boxes_of(store, known)
    cdef Bits* bitboards = <Bits*>record_of(store, known)
    cdef Word differences = 0
    cdef int i, moved = 0
    if Bits is WideBits or store.walk_scratch:
        for i in range(store.grid.box_count):
            moved = i if boxes[i].cell == new.cell else moved
    if Bits is WideBits:
        differences = ~boxes[moved].sides >> new.side & 1
        for i in range(store.grid.box_count):
            differences |= has(occupied, boxes[i].cell) ^ 1
    else:
        differences = has(&bitboards[1], new.player) ^ 1
        for i in range(word_count(occupied, 0)):
            differences |= bitboards[0].word[i] ^ occupied.word[i]
    if differences:
        return APART
    return walks_of(store, known)[moved].to_side[new.side] if store.walk_scratch else 0
