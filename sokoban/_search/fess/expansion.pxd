# The life of a lane: its start, and each step of its search.

from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memset

from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.board.placement cimport NO_CELL, cover_ending, new_ending
from sokoban._engine.storage.hash_set cimport NodeId, has_room, make_room
from sokoban._search.fess.chase cimport match_moved, match_root, start_chase
from sokoban._search.fess.context cimport Workshop, is_dead, is_known, take_root
from sokoban._search.fess.feature_space cimport (
    Offer, clear_niches, enter_niche, is_novel, reserve_niches, take_offer
)
from sokoban._search.fess.features cimport Features, measure, point_of, rank_of
from sokoban._search.fess.move_ranking cimport FIRST_BATCH, MAX_WEIGHT, WEIGHT_SHIFT, offer_moves
from sokoban._search.fess.packing_order cimport build_plan
from sokoban._search.fess.position cimport MAX_BOXES, Position, lay_out
from sokoban._search.fess.subsearch cimport CHASE, PACK, UNPACK, Lane
from sokoban._search.fess.tree cimport Node, add_node, load_boxes, make_move, node_at, reserve_nodes
from sokoban._search.fess.unpacking cimport count_homes, drop_freest_boxes


cdef inline void start_lane(Workshop* shop, Lane* lane, NodeId guide) noexcept nogil:
    """Start afresh. `guide` is the node to chase or to plan from, or 0 to chase the goals."""
    cdef const Grid* grid = &shop.terrain.grid
    shop.tree.lane_count += 1
    lane.name, lane.best, lane.best_rank = shop.tree.lane_count, 0, INT64_MAX
    clear_niches(&lane.space, shop.memory)
    shop.work += 100 * grid.floor_count * grid.box_count
    if lane.aim == PACK:
        build_plan(&lane.plan, &shop.tree, guide, &shop.routes, &shop.terrain, shop.memory)
    elif lane.aim == CHASE:
        if guide:
            load_boxes(&shop.tree, guide, &shop.position)
        start_chase(
            &lane.chase, &shop.terrain, lane.way, &shop.position if guide else NULL, shop.memory
        )
    elif lane.aim == UNPACK:
        count_homes(shop, lane.way)
    add_roots(shop, lane)


cdef inline void add_roots(Workshop* shop, Lane* lane) noexcept nogil:
    """Add the start, or else the end once for each region that the player may finish in."""
    cdef const Grid* grid = &shop.terrain.grid
    cdef uint8_t[MAX_BOXES] covered
    cdef Node root
    cdef int i, player
    memset(&root, 0, sizeof(root))
    if lane.way == FORWARD:
        take_root(shop, FORWARD, grid.player)
        set_out(shop, lane, root)
        return
    memset(covered, 0, grid.box_count)
    for i in range(4 * grid.box_count):
        player = new_ending(grid, covered, i)
        if player != NO_CELL:
            take_root(shop, BACKWARD, player)
            cover_ending(grid, covered, shop.position.boxes)
            set_out(shop, lane, root)


cdef inline void adopt(Workshop* shop, Lane* lane, NodeId found) noexcept nogil:
    """Go on from another lane's node as well."""
    load_boxes(&shop.tree, found, &shop.position)
    lay_out(&shop.position, &shop.terrain.grid)
    set_out(shop, lane, node_at(&shop.tree, found)[0])


cdef inline void set_out(Workshop* shop, Lane* lane, Node node) noexcept nogil:
    """Expand the position in hand as one that has no past in this lane."""
    if not make_room_for_step(shop, lane):
        return
    node.best_rank, node.weight = INT64_MAX, 0
    if lane.aim == CHASE:
        match_root(&lane.chase, &shop.position)
    expand(shop, lane, node)


cdef inline bint make_room_for_step(Workshop* shop, Lane* lane) noexcept nogil:
    """Reserve all that one `expand` can add to the tree and the niches."""
    cdef size_t nodes = shop.terrain.grid.box_count + 1 if lane.aim == UNPACK else 1
    while not has_room(&shop.tree.seen, nodes) and not shop.memory.exhausted:
        shop.work += 6 * make_room(&shop.tree.seen, shop.memory)
    return (
        not shop.memory.exhausted
        and reserve_nodes(&shop.tree, &shop.terrain.grid, shop.memory, nodes)
        and reserve_niches(&lane.space, &shop.terrain.grid, shop.memory, nodes)
    )


cdef inline void step_lane(Workshop* shop, Lane* lane) noexcept nogil:
    cdef const Grid* grid = &shop.terrain.grid
    cdef Position* position = &shop.position
    cdef Offer offer
    cdef int64_t key
    shop.work += 200 + 100 * grid.words

    # 1. Take a move from the niche whose turn it is.
    if not make_room_for_step(shop, lane) or not take_offer(&lane.space, &offer, &key):
        clear_niches(&lane.space, shop.memory)
        return
    load_boxes(&shop.tree, offer.parent, position)
    if offer.is_last:
        lay_out(position, grid)
        offer_moves(shop, lane, offer.parent, measure(shop, lane), key)

    # 2. Make it, and see whether the position is new and alive.
    make_move(&shop.terrain, position, offer.move)
    lay_out(position, grid)
    if is_known(shop, lane.name, 0, offer.move) or is_dead(shop, lane.way, offer.move.cell):
        return

    # 3. Store the position and offer its moves.
    cdef Node node = node_at(&shop.tree, offer.parent)[0]
    node.parent, node.move = offer.parent, offer.move
    node.weight = min(key >> WEIGHT_SHIFT, <int>MAX_WEIGHT)
    if lane.aim == CHASE:
        match_moved(&lane.chase, position, offer.move.box)
    expand(shop, lane, node)


cdef inline void expand(Workshop* shop, Lane* lane, Node node) noexcept nogil:
    cdef Features features = measure(shop, lane)
    cdef NodeId added = settle(shop, lane, &node, &features)
    while lane.aim == UNPACK and drop_freest_boxes(shop, lane.way):
        node.parent, features = added, measure(shop, lane)
        added = settle(shop, lane, &node, &features)
    if shop.position.count:
        offer_moves(shop, lane, added, features, FIRST_BATCH)
    else:  # The plan is complete.
        clear_niches(&lane.space, shop.memory)


cdef inline NodeId settle(
    Workshop* shop, Lane* lane, Node* node, const Features* features
) noexcept nogil:
    """Store the position in hand. One that is no better than an ancestor stays in its niche."""
    cdef int64_t rank = rank_of(lane, features)
    node.lane, node.way = lane.name, lane.way
    if rank < node.best_rank:
        node.best_rank = rank
        node.niche = enter_niche(&lane.space, &shop.terrain.grid, point_of(lane, features), rank)
    if is_novel(&lane.space, node.niche, &shop.terrain.grid, &shop.position):
        node.weight = 0
    cdef NodeId added = add_node(&shop.tree, node, &shop.position)
    if rank < lane.best_rank:
        lane.best, lane.best_rank = added, rank
    return added
