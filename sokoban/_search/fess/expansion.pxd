# The life of a sub-search: its start, and each step of its search.

from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport Word
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.board.placement cimport NO_CELL, cover_ending, is_within, new_ending
from sokoban._engine.storage.memory cimport Vector, reserve
from sokoban._engine.successors.move_sets cimport find_moves
from sokoban._search.fess.context cimport Context, draw, has_died, is_dead, is_known, take_root
from sokoban._search.fess.feature_space cimport (
    FeatureCell, OpenEntry, clear_feature_cells, enter_feature_cell, next_queue, pop_entry
)
from sokoban._search.fess.features cimport Features, measure, point_of, rank_of
from sokoban._search.fess.front_to_front cimport match_moved, match_root, start_front
from sokoban._search.fess.move_ranking cimport TIES, queue_moves
from sokoban._search.fess.packing_order cimport build_packing_order
from sokoban._search.fess.position cimport MAX_BOXES, Board, Position, lay_out
from sokoban._search.fess.subsearch cimport FRONT_TO_FRONT, PACK, UNPACK, SubSearch, Weights
from sokoban._search.fess.tree cimport Lineage, Node, add_node, load_boxes, make_move, reserve_index
from sokoban._search.fess.unpacking cimport count_homes, drop_freest_boxes


cdef inline void start_subsearch(Context* context, SubSearch* subsearch) noexcept nogil:
    """Start afresh, from the roots."""
    cdef const Grid* grid = &context.problem.grid
    subsearch.name, subsearch.tie_breaker = draw(context) | 1, draw(context) | 1
    subsearch.best, subsearch.best_rank = NULL, INT64_MAX
    clear_feature_cells(&subsearch.space, context.memory)
    perturb_weights(context, subsearch)
    subsearch.space.staleness_cost = subsearch.weights.staleness * TIES
    context.work += 10_000
    if subsearch.settings.feature_set == PACK:
        build_packing_order(&subsearch.packing_order, subsearch.source, grid, context.memory)
    elif subsearch.settings.feature_set == FRONT_TO_FRONT:
        if subsearch.source:
            load_boxes(subsearch.source, &context.position)
        start_front(
            &subsearch.front, &context.problem, subsearch.settings.search_dir,
            &context.position if subsearch.source else NULL, context.memory,
        )
        context.work += grid.floor_count * (100 + 20 * subsearch.front.distances.row_length)
    elif subsearch.settings.feature_set == UNPACK:
        count_homes(context, subsearch.settings.search_dir)
    add_roots(context, subsearch)


cdef inline void perturb_weights(Context* context, SubSearch* subsearch) noexcept nogil:
    """No weights suit every level, so each start has others."""
    cdef int64_t* weights = <int64_t*>&subsearch.weights
    cdef size_t i
    subsearch.weights = subsearch.settings.weights
    for i in range(sizeof(Weights) // sizeof(int64_t)):
        weights[i] *= 100 + draw(context) % (context.tuning.jitter + 1)
        weights[i] //= 100 + draw(context) % (context.tuning.jitter + 1)


cdef inline void add_roots(Context* context, SubSearch* subsearch) noexcept nogil:
    """Add the start, or else the end once for each region that the player may finish in."""
    cdef const Grid* grid = &context.problem.grid
    cdef uint8_t[MAX_BOXES] covered
    cdef Node root
    cdef int i, player
    memset(&root, 0, sizeof(root))
    if subsearch.settings.search_dir == FORWARD:
        take_root(context, FORWARD, grid.player)
        set_out(context, subsearch, &root)
        return
    memset(covered, 0, grid.box_count)
    for i in range(4 * grid.box_count):
        player = new_ending(grid, covered, i)
        if player != NO_CELL:
            take_root(context, BACKWARD, player)
            cover_ending(grid, covered, context.position.boxes)
            if may_end_here(context):
                set_out(context, subsearch, &root)


cdef inline bint may_end_here(Context* context) noexcept nogil:
    """The last push of a solution can be pulled back, which most pockets among boxes rule out."""
    cdef const Grid* grid = &context.problem.grid
    cdef Position* position = &context.position
    cdef Board[4] pulls
    cdef Word any_pull = 0
    cdef int i, direction
    if is_within(grid, position.region.word, context.barred_endings.word):
        return False
    find_moves(&context.problem, BACKWARD, &position.occupied, &position.region, &pulls[0])
    for direction in range(4):
        for i in range(grid.words):
            any_pull |= pulls[direction].word[i]
    return any_pull != 0


cdef inline void adopt(Context* context, SubSearch* subsearch, const Node* found) noexcept nogil:
    """Go on from another sub-search's node as well."""
    load_boxes(found, &context.position)
    lay_out(&context.position, &context.problem.grid)
    set_out(context, subsearch, found)


cdef inline void set_out(Context* context, SubSearch* subsearch, const Node* like) noexcept nogil:
    """Expand the position in hand as one that has no past in this sub-search."""
    cdef Node node
    if context.memory.exhausted:
        return
    node.parent, node.move, node.lineage = like.parent, like.move, Lineage(INT64_MAX, 0, 0)
    if subsearch.settings.feature_set == FRONT_TO_FRONT:
        context.work += match_root(&subsearch.front, &context.position)
    expand(context, subsearch, node)


cdef inline bint is_idle(const SubSearch* subsearch) noexcept nogil:
    return not subsearch.space.entries.count


cdef inline void step_subsearch(Context* context, SubSearch* subsearch) noexcept nogil:
    cdef Position* position = &context.position
    cdef Node node

    # 1. Take a move from the feature cell whose turn it is.
    cdef Vector* queue = next_queue(&subsearch.space)
    if not queue:
        clear_feature_cells(&subsearch.space, context.memory)
        return
    cdef OpenEntry entry = pop_entry(&subsearch.space, queue, &context.work)
    load_boxes(entry.parent, position)
    if has_died(context, entry.parent):
        return

    # 2. Make it, and see whether the position is new and alive.
    context.work += 200 + 100 * context.problem.grid.words
    make_move(&context.problem, position, entry.move)
    lay_out(position, &context.problem.grid)
    if is_known(context, subsearch.name, NULL, entry.move):
        return
    if is_dead(context, subsearch.settings.search_dir, entry.move):
        return

    # 3. Store the position and offer its moves.
    node.parent, node.move, node.lineage = entry.parent, entry.move, entry.parent.lineage
    if subsearch.settings.feature_set == FRONT_TO_FRONT:
        match_moved(&subsearch.front, position, entry.move.box)
    expand(context, subsearch, node)


cdef inline void expand(Context* context, SubSearch* subsearch, Node node) noexcept nogil:
    cdef Features features = measure(context, subsearch)
    cdef Node* added = settle(context, subsearch, &node, &features)
    while added and subsearch.settings.feature_set == UNPACK and (
        drop_freest_boxes(context, subsearch.settings.search_dir)
    ):
        node.parent, features = added, measure(context, subsearch)
        added = settle(context, subsearch, &node, &features)
    if added and context.position.count:
        queue_moves(context, subsearch, added, features)
    else:  # The packing order is complete.
        clear_feature_cells(&subsearch.space, context.memory)


cdef inline Node* settle(
    Context* context, SubSearch* subsearch, Node* node, const Features* features
) noexcept nogil:
    """Store the position in hand, or return NULL if memory runs out.

    Unless it betters its ancestors, it stays in their feature cell.
    """
    cdef const Grid* grid = &context.problem.grid
    cdef int64_t rank = rank_of(subsearch, features)
    if not reserve_index(&context.tree, context.memory, &context.work):
        return NULL
    node.subsearch, node.search_dir = subsearch.name, subsearch.settings.search_dir
    node.regions, node.is_record = features.regions, rank < node.lineage.best_rank
    if node.is_record:
        if not reserve(context.memory, &subsearch.space.feature_cells, 1, sizeof(FeatureCell)):
            return NULL
        node.lineage.best_rank = rank
        node.lineage.feature_cell = enter_feature_cell(
            &subsearch.space, point_of(&subsearch.settings, features), rank
        )
    cdef Node* added = add_node(&context.tree, grid, context.memory, node, &context.position)
    if added and rank < subsearch.best_rank:
        subsearch.best, subsearch.best_rank = added, rank
    return added
