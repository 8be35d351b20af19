# The life of a sub-search: its start, and each step of its search.

from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memset

from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.board.placement cimport NO_CELL, cover_ending, new_ending
from sokoban._engine.storage.hash_set cimport NodeId, has_room, make_room
from sokoban._search.fess.chase cimport match_moved, match_root, start_chase
from sokoban._search.fess.context cimport Context, is_dead, is_known, take_root
from sokoban._search.fess.feature_space cimport (
    OpenEntry, clear_feature_cells, enter_feature_cell, is_novel, pop_entry, reserve_feature_cells
)
from sokoban._search.fess.features cimport Features, measure, point_of, rank_of
from sokoban._search.fess.move_ranking cimport FIRST_BATCH, MAX_WEIGHT, WEIGHT_SHIFT, queue_moves
from sokoban._search.fess.packing_order cimport build_packing_order
from sokoban._search.fess.position cimport MAX_BOXES, Position, lay_out
from sokoban._search.fess.subsearch cimport CHASE, PACK, UNPACK, SubSearch
from sokoban._search.fess.tree cimport Node, add_node, load_boxes, make_move, node_at, reserve_nodes
from sokoban._search.fess.unpacking cimport count_homes, drop_freest_boxes


cdef inline void start_subsearch(
    Context* context, SubSearch* subsearch, NodeId guide
) noexcept nogil:
    """Start afresh. `guide` is the node to chase or to pack by, or 0 to chase the goals."""
    cdef const Grid* grid = &context.problem.grid
    context.tree.subsearch_count += 1
    subsearch.name, subsearch.best, subsearch.best_rank = context.tree.subsearch_count, 0, INT64_MAX
    clear_feature_cells(&subsearch.space, context.memory)
    context.work += 100 * grid.floor_count * grid.box_count
    if subsearch.feature_set == PACK:
        build_packing_order(
            &subsearch.packing_order, &context.tree, guide, &context.routes, &context.problem,
            context.memory,
        )
    elif subsearch.feature_set == CHASE:
        if guide:
            load_boxes(&context.tree, guide, &context.position)
        start_chase(
            &subsearch.chase, &context.problem, subsearch.search_dir,
            &context.position if guide else NULL, context.memory,
        )
    elif subsearch.feature_set == UNPACK:
        count_homes(context, subsearch.search_dir)
    add_roots(context, subsearch)


cdef inline void add_roots(Context* context, SubSearch* subsearch) noexcept nogil:
    """Add the start, or else the end once for each region that the player may finish in."""
    cdef const Grid* grid = &context.problem.grid
    cdef uint8_t[MAX_BOXES] covered
    cdef Node root
    cdef int i, player
    memset(&root, 0, sizeof(root))
    if subsearch.search_dir == FORWARD:
        take_root(context, FORWARD, grid.player)
        set_out(context, subsearch, root)
        return
    memset(covered, 0, grid.box_count)
    for i in range(4 * grid.box_count):
        player = new_ending(grid, covered, i)
        if player != NO_CELL:
            take_root(context, BACKWARD, player)
            cover_ending(grid, covered, context.position.boxes)
            set_out(context, subsearch, root)


cdef inline void adopt(Context* context, SubSearch* subsearch, NodeId found) noexcept nogil:
    """Go on from another sub-search's node as well."""
    load_boxes(&context.tree, found, &context.position)
    lay_out(&context.position, &context.problem.grid)
    set_out(context, subsearch, node_at(&context.tree, found)[0])


cdef inline void set_out(Context* context, SubSearch* subsearch, Node node) noexcept nogil:
    """Expand the position in hand as one that has no past in this sub-search."""
    if not make_room_for_step(context, subsearch):
        return
    node.best_rank, node.weight = INT64_MAX, 0
    if subsearch.feature_set == CHASE:
        match_root(&subsearch.chase, &context.position)
    expand(context, subsearch, node)


cdef inline bint make_room_for_step(Context* context, SubSearch* subsearch) noexcept nogil:
    """Reserve all that one `expand` can add to the tree and the feature cells."""
    cdef size_t nodes = context.problem.grid.box_count + 1 if subsearch.feature_set == UNPACK else 1
    while not has_room(&context.tree.seen, nodes) and not context.memory.exhausted:
        context.work += make_room(&context.tree.seen, context.memory)
    return (
        not context.memory.exhausted
        and reserve_nodes(&context.tree, &context.problem.grid, context.memory, nodes)
        and reserve_feature_cells(&subsearch.space, &context.problem.grid, context.memory, nodes)
    )


cdef inline void step_subsearch(Context* context, SubSearch* subsearch) noexcept nogil:
    cdef const Grid* grid = &context.problem.grid
    cdef Position* position = &context.position
    cdef OpenEntry entry
    cdef int64_t key
    context.work += 200 + 100 * grid.words

    # 1. Take a move from the feature cell whose turn it is.
    if not make_room_for_step(context, subsearch) or not pop_entry(&subsearch.space, &entry, &key):
        clear_feature_cells(&subsearch.space, context.memory)
        return
    load_boxes(&context.tree, entry.parent, position)
    if entry.is_last:
        lay_out(position, grid)
        queue_moves(context, subsearch, entry.parent, measure(context, subsearch), key)

    # 2. Make it, and see whether the position is new and alive.
    make_move(&context.problem, position, entry.move)
    lay_out(position, grid)
    if is_known(context, subsearch.name, 0, entry.move):
        return
    if is_dead(context, subsearch.search_dir, entry.move.cell):
        return

    # 3. Store the position and offer its moves.
    cdef Node node = node_at(&context.tree, entry.parent)[0]
    node.parent, node.move = entry.parent, entry.move
    node.weight = min(key >> WEIGHT_SHIFT, <int>MAX_WEIGHT)
    if subsearch.feature_set == CHASE:
        match_moved(&subsearch.chase, position, entry.move.box)
    expand(context, subsearch, node)


cdef inline void expand(Context* context, SubSearch* subsearch, Node node) noexcept nogil:
    cdef Features features = measure(context, subsearch)
    cdef NodeId added = settle(context, subsearch, &node, &features)
    while subsearch.feature_set == UNPACK and drop_freest_boxes(context, subsearch.search_dir):
        node.parent, features = added, measure(context, subsearch)
        added = settle(context, subsearch, &node, &features)
    if context.position.count:
        queue_moves(context, subsearch, added, features, FIRST_BATCH)
    else:  # The packing order is complete.
        clear_feature_cells(&subsearch.space, context.memory)


cdef inline NodeId settle(
    Context* context, SubSearch* subsearch, Node* node, const Features* features
) noexcept nogil:
    """Store the position in hand. Unless it betters an ancestor, it keeps that feature cell."""
    cdef int64_t rank = rank_of(subsearch, features)
    node.subsearch, node.search_dir = subsearch.name, subsearch.search_dir
    if rank < node.best_rank:
        node.best_rank = rank
        node.feature_cell = enter_feature_cell(
            &subsearch.space, &context.problem.grid, point_of(subsearch, features), rank
        )
    if is_novel(&subsearch.space, node.feature_cell, &context.problem.grid, &context.position):
        node.weight = 0
    cdef NodeId added = add_node(&context.tree, node, &context.position)
    if rank < subsearch.best_rank:
        subsearch.best, subsearch.best_rank = added, rank
    return added
