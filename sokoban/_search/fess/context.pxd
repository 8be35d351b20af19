# What all sub-searches share: the level, the tree, what is known of deadlocks, and the position in
# hand.

from libc.stdint cimport uint16_t, uint32_t

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.placement cimport place_root
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.storage.hash_set cimport NodeId, Probe, next_match, prefetch_hash, start_probe
from sokoban._engine.storage.memory cimport Memory
from sokoban._engine.successors.macro_moves cimport Routes
from sokoban._engine.work cimport Work
from sokoban._search.fess.bipartite_deadlocks cimport BipartiteCheck, has_bipartite_deadlock
from sokoban._search.fess.corral_deadlocks cimport CorralSearch, has_dead_corral, is_plainly_dead
from sokoban._search.fess.position cimport MAX_BOARD_CELLS, Position, lay_out
from sokoban._search.fess.tree cimport MacroMove, Node, Tree, is_reached_by, node_at


cdef struct Meeting:
    NodeId ends[2]  # By search direction. Both are 0 until the level is solved.
    MacroMove bridge  # From the end of one way to that of the other.
    int bridge_search_dir


cdef struct Context:
    Memory* memory
    Work work
    Problem problem
    Tree tree
    Meeting meeting
    Position position
    Routes routes
    CorralSearch corral_searches[2]  # By search direction, like `bipartite_checks`.
    BipartiteCheck bipartite_checks[2]
    # By search direction and cell: how many goals a lone box can reach.
    uint16_t homes[2][MAX_BOARD_CELLS]


cdef inline bint is_over(const Context* context) noexcept nogil:
    return context.memory.exhausted or context.meeting.ends[FORWARD]


cdef inline void take_root(Context* context, int search_dir, Cell player) noexcept nogil:
    """Take in hand a position that `search_dir` sets out from."""
    context.position.count, context.position.player = context.problem.grid.box_count, player
    place_root(&context.problem, search_dir, player, context.position.boxes)
    lay_out(&context.position, &context.problem.grid)


cdef inline bint is_dead(Context* context, int search_dir, Cell moved) noexcept nogil:
    """Put the position in hand to every deadlock test, cheapest first."""
    cdef Position* position = &context.position
    cdef CorralSearch* corrals = &context.corral_searches[search_dir]
    return (
        is_plainly_dead(corrals, &position.occupied, moved, position.player)
        or has_bipartite_deadlock(&context.bipartite_checks[search_dir], &context.routes, position)
        or has_dead_corral(corrals, position, moved)
    )


cdef inline uint32_t hash_after(const Context* context, int box, Cell cell) noexcept nogil:
    cdef const uint32_t* keys = context.problem.grid.keys
    return context.position.hash - keys[context.position.boxes[box].cell] + keys[cell]


cdef inline void prefetch_move(const Context* context, int box, Cell cell) noexcept nogil:
    """Start to load what `is_known` will need."""
    prefetch_hash(&context.tree.seen, hash_after(context, box, cell))


cdef inline bint is_known(
    Context* context, int subsearch, NodeId parent, MacroMove move
) noexcept nogil:
    """Return whether a sub-search has been where a move from the position in hand leads.

    If that position is the node `parent`, and the other direction has been there, they meet.
    """
    cdef const Tree* tree = &context.tree
    cdef const Grid* grid = &context.problem.grid
    cdef Position* position = &context.position
    cdef Probe probe = start_probe(&tree.seen, hash_after(context, move.box, move.cell))
    cdef bint can_meet = parent and position.count == grid.box_count, is_own
    cdef const Node* node
    cdef NodeId match
    cdef int search_dir
    while match := next_match(&tree.seen, &probe):
        node = node_at(tree, match)
        is_own = node.subsearch == subsearch
        search_dir = node_at(tree, parent).search_dir if can_meet else node.search_dir
        if (is_own or node.search_dir != search_dir) and is_reached_by(tree, node, position, move):
            if is_own:
                return True
            context.meeting.ends[search_dir], context.meeting.ends[node.search_dir] = parent, match
            context.meeting.bridge, context.meeting.bridge_search_dir = move, search_dir
    return False
