# Every position that has been expanded, by all sub-searches, and the macro move that led to it.
#
# Memory: 56 to 72 bytes a node, and 8 a box.

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint8_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Cell, has
from sokoban._engine.board.box cimport Box, move_to_spot
from sokoban._engine.board.grid cimport Grid, step
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport spot_of
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport HashSet, NodeId, insert
from sokoban._engine.storage.memory cimport Memory, Vector, reserve
from sokoban._search.fess.position cimport Position


cdef struct MacroMove:
    uint16_t box
    Cell cell  # Where it ends.
    uint8_t side  # Of the box, where the player ends.


cdef struct Node:
    size_t first_box
    int64_t best_rank  # Of it and its ancestors.
    NodeId parent
    uint32_t feature_cell  # That of the best of them.
    MacroMove move
    uint16_t count  # Of boxes.
    Cell player
    uint16_t weight
    uint16_t subsearch
    uint8_t search_dir


cdef struct Tree:
    Vector nodes
    Vector boxes
    HashSet seen
    int subsearch_count


cdef inline Node* node_at(const Tree* tree, size_t node) noexcept nogil:
    return <Node*>tree.nodes.items + node - 1


cdef inline Box* boxes_of(const Tree* tree, const Node* node) noexcept nogil:
    return <Box*>tree.boxes.items + node.first_box


cdef inline bint reserve_nodes(
    Tree* tree, const Grid* grid, Memory* memory, size_t extra
) noexcept nogil:
    return reserve(memory, &tree.nodes, extra, sizeof(Node)) and (
        reserve(memory, &tree.boxes, extra * grid.box_count, sizeof(Box))
    )


cdef inline NodeId add_node(Tree* tree, const Node* node, const Position* position) noexcept nogil:
    """Copy a node and its position into reserved room."""
    invariant(tree.nodes.count < tree.nodes.capacity)
    invariant(tree.boxes.count + position.count <= tree.boxes.capacity)
    tree.nodes.count += 1
    cdef Node* added = node_at(tree, tree.nodes.count)
    added[0] = node[0]
    added.first_box, added.count, added.player = tree.boxes.count, position.count, position.player
    memcpy(boxes_of(tree, added), position.boxes, position.count * sizeof(Box))
    tree.boxes.count += position.count
    insert(&tree.seen, position.hash, tree.nodes.count)
    return tree.nodes.count


cdef inline void load_boxes(const Tree* tree, NodeId node, Position* position) noexcept nogil:
    """Set a position's boxes and player, and leave the rest to `lay_out`."""
    position.count, position.player = node_at(tree, node).count, node_at(tree, node).player
    memcpy(position.boxes, boxes_of(tree, node_at(tree, node)), position.count * sizeof(Box))


cdef inline void make_move(
    const Problem* problem, Position* position, MacroMove move
) noexcept nogil:
    move_to_spot(&position.boxes[move.box], spot_of(&problem.spots, move.cell, move.side))
    position.player = step(&problem.grid, move.cell, move.side)


cdef inline bint is_reached_by(
    const Tree* tree, const Node* node, Position* position, MacroMove move
) noexcept nogil:
    """Return whether a move from `position` leads to a node's boxes and region."""
    cdef const Box* boxes = boxes_of(tree, node)
    cdef Cell left = position.boxes[move.box].cell
    cdef bint has_arrived = False
    cdef int i
    for i in range(node.count):
        if boxes[i].cell == move.cell:
            has_arrived = boxes[i].sides >> move.side & 1
        elif boxes[i].cell == left or not has(&position.occupied, boxes[i].cell):
            return False
    return has_arrived and node.count == position.count
