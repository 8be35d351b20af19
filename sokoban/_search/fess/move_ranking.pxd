# From a position to the moves that wait in its feature cell.
#
# A feature cell takes the lightest path first. The best move weighs nothing if it betters the
# position, and every other weighs one, so a sub-search follows its features far before it tries
# anything else.
#
# A position has hundreds of macro moves and few are ever tried, so they are queued in batches.
# When the last of a batch is taken, the moves are made again.

from libc.stdint cimport int64_t

from sokoban._engine.board.bitboard cimport has
from sokoban._engine.board.grid cimport FORWARD
from sokoban._engine.deadlocks.pi_corrals cimport keep_corral_pushes
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.successors.macro_moves cimport Stop, trace_box
from sokoban._engine.successors.move_sets cimport find_moves
from sokoban._search.fess.chase cimport single_out
from sokoban._search.fess.context cimport Context, is_known, prefetch_move
from sokoban._search.fess.feature_space cimport OpenEntry, push_entry
from sokoban._search.fess.features cimport RANK_BITS, Features, measure_move, rank_of
from sokoban._search.fess.position cimport Board, Position
from sokoban._search.fess.subsearch cimport CHASE, SubSearch
from sokoban._search.fess.tree cimport MacroMove, Node, node_at

cdef enum:
    # A move's key is the weight of its path, then its rank, then a serial number.
    SERIAL_BITS = 11
    WEIGHT_SHIFT = RANK_BITS + SERIAL_BITS
    MAX_WEIGHT = 254
    BATCH_SIZE = 8
    FIRST_BATCH = -1


cdef struct Batch:
    # The least keys beyond `after`, in order and without weights.
    int64_t after
    int serial
    int count
    int64_t keys[BATCH_SIZE + 1]
    MacroMove moves[BATCH_SIZE + 1]


cdef inline void queue_moves(
    Context* context, SubSearch* subsearch, NodeId parent, Features features, int64_t last_key
) noexcept nogil:
    """Queue the batch that follows `last_key`. The node `parent` is in hand, and measured."""
    cdef Board movers
    cdef Batch batch
    cdef int box
    batch.after = last_key if last_key == FIRST_BATCH else last_key % (<int64_t>1 << WEIGHT_SHIFT)
    batch.serial = batch.count = 0
    find_movers(context, subsearch.search_dir, &movers)
    for box in range(context.position.count):
        if has(&movers, context.position.boxes[box].cell):
            weigh_moves(context, subsearch, parent, features, box, &batch)
    queue_batch(context, subsearch, parent, rank_of(subsearch, &features), &batch)


cdef inline void find_movers(Context* context, int search_dir, Board* movers) noexcept nogil:
    """Find the boxes that can move. A PI-corral must be entered anyway, so its fence goes first."""
    cdef Position* position = &context.position
    cdef Board[4] moves
    cdef int i
    find_moves(&context.problem, search_dir, &position.occupied, &position.region, &moves[0])
    if search_dir == FORWARD:
        keep_corral_pushes(&context.problem, &position.occupied, &position.region, &moves[0])
    for i in range(context.problem.grid.words):
        movers.word[i] = moves[0].word[i] | moves[1].word[i] | moves[2].word[i] | moves[3].word[i]


cdef inline void weigh_moves(
    Context* context, SubSearch* subsearch, NodeId parent, Features before, int box, Batch* batch
) noexcept nogil:
    cdef const Stop* stops = context.routes.stops
    cdef Features after
    cdef MacroMove move
    cdef int i
    trace_box(&context.routes, &context.problem, subsearch.search_dir, context.position.boxes, box)
    context.work += 100 + 5 * context.position.count + 45 * context.routes.count
    if subsearch.feature_set == CHASE:
        single_out(&subsearch.chase, &context.position.boxes[box])
    for i in range(1, context.routes.count):
        prefetch_move(context, box, stops[i].cell)
    for i in range(1, context.routes.count):
        move = MacroMove(box, stops[i].cell, stops[i].side)
        batch.serial = (batch.serial + 1) % (1 << SERIAL_BITS)
        if not is_known(context, subsearch.name, parent, move):
            after = measure_move(
                context, subsearch, before, &context.position.boxes[box], &stops[i]
            )
            enter_batch(batch, rank_of(subsearch, &after) << SERIAL_BITS | batch.serial, move)


cdef inline void enter_batch(Batch* batch, int64_t key, MacroMove move) noexcept nogil:
    cdef int place = batch.count
    if key <= batch.after:
        return
    while place and key < batch.keys[place - 1]:
        batch.keys[place], batch.moves[place] = batch.keys[place - 1], batch.moves[place - 1]
        place -= 1
    batch.keys[place], batch.moves[place] = key, move
    batch.count += batch.count < BATCH_SIZE


cdef inline void queue_batch(
    Context* context, SubSearch* subsearch, NodeId parent, int64_t parent_rank, const Batch* batch
) noexcept nogil:
    cdef const Node* node = node_at(&context.tree, parent)
    cdef bint is_advised
    cdef int64_t weight
    cdef OpenEntry entry
    cdef int i
    for i in range(batch.count):
        is_advised = i == 0 and batch.after < 0 and batch.keys[i] >> SERIAL_BITS < parent_rank
        weight = 0 if subsearch.is_greedy else node.weight + (not is_advised)
        entry.parent, entry.move, entry.is_last = parent, batch.moves[i], i == BATCH_SIZE - 1
        push_entry(
            &subsearch.space, context.memory, node.feature_cell,
            weight << WEIGHT_SHIFT | batch.keys[i], entry,
        )
