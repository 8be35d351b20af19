# Every position that has been expanded, by all sub-searches, and the macro move that led to it.
#
# Memory: 80 to 96 bytes a node, and 8 a box. Another worker's node takes 24 to 40 bytes more.

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint8_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Cell, has
from sokoban._engine.board.box cimport Box, move_to_spot
from sokoban._engine.board.grid cimport Grid, step
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport spot_of
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.arena cimport Arena, take_bytes
from sokoban._engine.storage.hash_set cimport HashSet, has_room, insert, make_room
from sokoban._engine.storage.memory cimport Memory, Vector, append, reserve
from sokoban._engine.work cimport Work
from sokoban._search.fess.position cimport Position


cdef struct MacroMove:
    uint16_t box
    Cell cell  # Where it ends.
    uint8_t side  # Of the box, where the player ends.


cdef struct Lineage:
    # What a node's own sub-search knows of it. No other thread reads this.
    int64_t best_rank  # Of it and its ancestors.
    uint32_t feature_cell  # That of the best of them.
    uint32_t patterns_checked  # It includes none of so many patterns. The maximum means dead.


cdef struct Node:
    # Its boxes follow it.
    const Node* parent
    const Node* older  # The node that the same thread stored before it.
    uint32_t hash
    uint32_t subsearch
    MacroMove move
    uint16_t count  # Of boxes.
    Cell player
    uint16_t regions
    uint8_t search_dir
    uint8_t is_record  # It betters all its ancestors.
    Lineage lineage


cdef struct Tree:
    Arena arena
    const Node* newest
    int64_t count  # Of its own nodes.
    Vector known  # Pointers to those, and to the other workers'.
    HashSet seen
    Vector records[2]  # By search direction: the known nodes that are records, with all boxes.


cdef inline const Node* node_at(const Vector* nodes, size_t index) noexcept nogil:
    return (<const Node**>nodes.items)[index]


cdef inline const Box* boxes_of(const Node* node) noexcept nogil:
    return <const Box*>(node + 1)


cdef inline bint reserve_index(Tree* tree, Memory* memory, Work* work) noexcept nogil:
    while not has_room(&tree.seen, 1) and not memory.exhausted:
        work[0] += make_room(&tree.seen, memory)
    return not memory.exhausted and reserve(memory, &tree.known, 1, sizeof(Node*))


cdef inline void index_node(
    Tree* tree, const Grid* grid, Memory* memory, const Node* node
) noexcept nogil:
    """Make a node known. The index must have room."""
    invariant(tree.known.count < tree.known.capacity)
    append(memory, &tree.known, &node, sizeof(node))
    insert(&tree.seen, node.hash, tree.known.count)
    if node.is_record and node.count == grid.box_count:
        append(memory, &tree.records[node.search_dir], &node, sizeof(node))


cdef inline Node* add_node(
    Tree* tree, const Grid* grid, Memory* memory, const Node* node, const Position* position
) noexcept nogil:
    """Copy a node and its position into the tree, or return NULL. The index must have room."""
    cdef size_t size = position.count * sizeof(Box)
    cdef Node* added = <Node*>take_bytes(&tree.arena, memory, sizeof(Node) + size)
    if not added:
        return NULL
    added[0] = node[0]
    added.older, added.hash = tree.newest, position.hash
    added.count, added.player = position.count, position.player
    memcpy(added + 1, position.boxes, size)
    tree.newest = added
    tree.count += 1
    index_node(tree, grid, memory, added)
    return added


cdef inline void load_boxes(const Node* node, Position* position) noexcept nogil:
    """Set a position's boxes and player, and leave the rest to `lay_out`."""
    position.count, position.player = node.count, node.player
    memcpy(position.boxes, boxes_of(node), node.count * sizeof(Box))


cdef inline void make_move(
    const Problem* problem, Position* position, MacroMove move
) noexcept nogil:
    move_to_spot(&position.boxes[move.box], spot_of(&problem.spots, move.cell, move.side))
    position.player = step(&problem.grid, move.cell, move.side)


cdef inline bint is_reached_by(const Node* node, Position* position, MacroMove move) noexcept nogil:
    """Return whether a move from `position` leads to a node's boxes and region."""
    cdef const Box* boxes = boxes_of(node)
    cdef Cell left = position.boxes[move.box].cell
    cdef bint has_arrived = False
    cdef int i
    for i in range(node.count):
        if boxes[i].cell == move.cell:
            has_arrived = boxes[i].sides >> move.side & 1
        elif boxes[i].cell == left or not has(&position.occupied, boxes[i].cell):
            return False
    return has_arrived and node.count == position.count
