# What one thread's sub-searches share: the level, the tree, what is known of deadlocks, and the
# position in hand.

from libc.stdint cimport UINT32_MAX, uint16_t, uint32_t, uint64_t

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.box cimport occupy
from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.placement cimport place_root
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.deadlocks.patterns cimport Patterns, next_pattern
from sokoban._engine.storage.hash_set cimport NodeId, Probe, next_match, start_probe
from sokoban._engine.storage.memory cimport Memory, Vector
from sokoban._engine.successors.macro_moves cimport Routes
from sokoban._engine.work cimport Work
from sokoban._search.fess.bipartite_deadlocks cimport BipartiteCheck, has_bipartite_deadlock
from sokoban._search.fess.corral_deadlocks cimport CorralSearch, has_dead_corral, is_plainly_dead
from sokoban._search.fess.position cimport Board, Position, hash_after, lay_out, mixed
from sokoban._search.fess.tree cimport MacroMove, Node, Tree, is_reached_by, node_at


cdef struct Meeting:
    const Node* ends[2]  # By search direction. Both are NULL until the level is solved.
    MacroMove bridge  # From the end of one way to that of the other.
    int bridge_search_dir


cdef struct Tuning:
    # `config.py` has the values, and says what they mean.
    Work first_round
    int round_growth
    int jitter
    int batch_size
    int most_stops
    int parking_stops
    bint adoption
    bint pi_corrals
    bint bipartite
    bint corrals
    int merging_passes


cdef struct Context:
    Tuning tuning
    Memory* memory
    Work work
    uint64_t random
    Problem problem
    Board barred_endings  # The player must end in a region that has some other cell.
    Tree tree
    Meeting meeting
    bint is_exhausted  # A sub-search has tried every move from its roots.
    Position position
    Routes routes
    Vector movers  # A heap.
    CorralSearch corral_searches[2]  # By search direction, like `bipartite_checks`.
    BipartiteCheck bipartite_checks[2]
    # By search direction and cell: how many goals a lone box can reach.
    uint16_t* homes[2]


cdef inline bint is_over(const Context* context) noexcept nogil:
    return context.memory.exhausted or context.meeting.ends[FORWARD] or context.is_exhausted


cdef inline uint32_t draw(Context* context) noexcept nogil:
    context.random += 1
    return mixed(mixed(context.random)) >> 32


cdef inline void take_root(Context* context, int search_dir, Cell player) noexcept nogil:
    """Take in hand a position that `search_dir` sets out from."""
    context.position.count, context.position.player = context.problem.grid.box_count, player
    place_root(&context.problem, search_dir, player, context.position.boxes)
    lay_out(&context.position, &context.problem.grid)


cdef inline bint is_dead(Context* context, int search_dir, MacroMove move) noexcept nogil:
    """Put the position in hand to every deadlock test, cheapest first."""
    cdef Position* position = &context.position
    cdef CorralSearch* corrals = &context.corral_searches[search_dir]
    cdef BipartiteCheck* bipartite = &context.bipartite_checks[search_dir]
    return (
        is_plainly_dead(corrals, &position.occupied, move.cell, move.side)
        or context.tuning.bipartite and has_bipartite_deadlock(bipartite, &context.routes, position)
        or context.tuning.corrals and has_dead_corral(corrals, position, move.cell)
    )


cdef inline bint has_died(Context* context, Node* node) noexcept nogil:
    """Return whether a node, whose boxes are in hand, includes a pattern that is newer than it."""
    cdef const Patterns* patterns = &context.corral_searches[node.search_dir].patterns
    cdef Position* position = &context.position
    cdef size_t checked = node.lineage.patterns_checked
    if checked < patterns.listings.count:
        occupy(patterns.grid, position.boxes, position.count, &position.occupied)
        if next_pattern(
            patterns, &patterns.listings, &checked, position.occupied.word, node.player,
            &context.work,
        ):
            checked = UINT32_MAX
        node.lineage.patterns_checked = checked
    return checked == UINT32_MAX


cdef inline bint is_known(
    Context* context, uint32_t subsearch, const Node* parent, MacroMove move
) noexcept nogil:
    """Return whether a sub-search has been where a move from the position in hand leads.

    If that position is the node `parent`, and the other direction has been there, they meet.
    """
    cdef const Tree* tree = &context.tree
    cdef const Grid* grid = &context.problem.grid
    cdef Position* position = &context.position
    cdef Probe probe = start_probe(&tree.seen, hash_after(grid, position, move.box, move.cell))
    cdef bint can_meet = parent and position.count == grid.box_count, is_own
    cdef const Node* node
    cdef NodeId match
    while match := next_match(&tree.seen, &probe):
        node = node_at(&tree.known, match - 1)
        is_own = node.subsearch == subsearch
        if is_own or can_meet and node.search_dir != parent.search_dir:
            if not is_reached_by(node, position, move):
                continue
            if is_own:
                return True
            context.meeting.ends[parent.search_dir] = parent
            context.meeting.ends[node.search_dir] = node
            context.meeting.bridge, context.meeting.bridge_search_dir = move, parent.search_dir
    return False
