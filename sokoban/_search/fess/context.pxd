# What all lanes share: the level, the tree, what is known of deadlocks, and the position in hand.

from libc.stdint cimport int64_t, uint16_t, uint32_t

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.placement cimport place_root
from sokoban._engine.board.problem cimport Terrain
from sokoban._engine.storage.hash_set cimport NodeId, first_slot, next_slot, prefetch
from sokoban._engine.storage.memory cimport Memory
from sokoban._engine.successors.macro_moves cimport Routes
from sokoban._search.fess.bipartite_deadlocks cimport Supply, is_short_of_supply
from sokoban._search.fess.corral_deadlocks cimport Prover, has_dead_corral, is_plainly_dead
from sokoban._search.fess.position cimport MAX_BOARD_CELLS, Position, lay_out
from sokoban._search.fess.tree cimport MacroMove, Node, Tree, is_reached_by, node_at


cdef struct Meeting:
    NodeId ends[2]  # By way. Both are 0 until the level is solved.
    MacroMove bridge  # From the end of one way to that of the other.
    int bridge_way


cdef struct Workshop:
    Memory* memory
    int64_t work  # In ns. Each step adds an estimate of its time, so no clock is needed.
    Terrain terrain
    Tree tree
    Meeting meeting
    Position position
    Routes routes
    Prover provers[2]  # By way, like `supplies`.
    Supply supplies[2]
    uint16_t homes[2][MAX_BOARD_CELLS]  # By way and cell: how many goals a lone box can reach.


cdef inline bint is_over(const Workshop* shop) noexcept nogil:
    return shop.memory.exhausted or shop.meeting.ends[FORWARD]


cdef inline void take_root(Workshop* shop, int way, Cell player) noexcept nogil:
    """Take in hand a position that `way` sets out from."""
    shop.position.count, shop.position.player = shop.terrain.grid.box_count, player
    place_root(&shop.terrain, way, player, shop.position.boxes)
    lay_out(&shop.position, &shop.terrain.grid)


cdef inline bint is_dead(Workshop* shop, int way, Cell moved) noexcept nogil:
    """Put the position in hand to every deadlock test, cheapest first."""
    cdef Position* position = &shop.position
    return (
        is_plainly_dead(&shop.provers[way], &position.occupied, moved, position.player)
        or is_short_of_supply(&shop.supplies[way], &shop.routes, position)
        or has_dead_corral(&shop.provers[way], position, moved)
    )


cdef inline uint32_t hash_after(const Workshop* shop, int box, Cell cell) noexcept nogil:
    cdef const uint32_t* keys = shop.terrain.grid.keys
    return shop.position.hash - keys[shop.position.boxes[box].cell] + keys[cell]


cdef inline void foresee(const Workshop* shop, int box, Cell cell) noexcept nogil:
    """Start to load what `is_known` will need."""
    prefetch(&shop.tree.seen.slots[first_slot(&shop.tree.seen, hash_after(shop, box, cell))])


cdef inline bint is_known(Workshop* shop, int lane, NodeId parent, MacroMove move) noexcept nogil:
    """Return whether a lane has been where a move from the position in hand leads.

    If that position is the node `parent`, and the other way has been there, the level is solved.
    """
    cdef const Tree* tree = &shop.tree
    cdef const Grid* grid = &shop.terrain.grid
    cdef Position* position = &shop.position
    cdef uint32_t hash = hash_after(shop, move.box, move.cell)
    cdef size_t slot = first_slot(&tree.seen, hash)
    cdef const Node* node
    cdef bint can_meet = parent and position.count == grid.box_count
    cdef int way
    while tree.seen.slots[slot].node:
        if tree.seen.slots[slot].hash == hash:
            node = node_at(tree, tree.seen.slots[slot].node)
            way = node_at(tree, parent).way if can_meet else node.way
            if (node.lane == lane or node.way != way) and is_reached_by(tree, node, position, move):
                if node.lane == lane:
                    return True
                shop.meeting.ends[way] = parent
                shop.meeting.ends[node.way] = tree.seen.slots[slot].node
                shop.meeting.bridge, shop.meeting.bridge_way = move, way
        slot = next_slot(&tree.seen, slot)
    return False
