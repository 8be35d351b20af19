# From a position to the moves that wait in its feature cell.
#
# The best move is advised if it betters the position, and goes first, so a sub-search follows its
# features as far as they lead before it tries anything else. The others wait by their rank and
# their staleness. On a large board only the boxes nearest the player are looked at.

from libc.stdint cimport int64_t

from sokoban._engine.board.bitboard cimport has
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport FORWARD, Grid, Point, point_at, steps_apart
from sokoban._engine.deadlocks.pi_corrals cimport keep_corral_pushes
from sokoban._engine.storage.hash_set cimport prefetch_hash
from sokoban._engine.storage.heap cimport heap_pop, heap_push
from sokoban._engine.successors.macro_moves cimport ALL_STOPS, Stop, trace_box
from sokoban._engine.successors.move_sets cimport find_moves
from sokoban._search.fess.batch cimport MAX_BATCH, Batch, enter_batch, would_enter
from sokoban._search.fess.context cimport Context, is_known
from sokoban._search.fess.feature_space cimport OpenEntry, advise, push_entry
from sokoban._search.fess.features cimport Features, measure_move, rank_of
from sokoban._search.fess.front_to_front cimport is_placed, single_out
from sokoban._search.fess.novelty cimport Atoms, Novelty, atom_at, atoms_from, origin_staleness
from sokoban._search.fess.position cimport Board, Position, hash_after
from sokoban._search.fess.subsearch cimport FRONT_TO_FRONT, SubSearch
from sokoban._search.fess.tree cimport MacroMove, Node

cdef enum:
    TIES = 1 << 11  # A key is its rank times this, plus a number below it that breaks ties.
    PUSH_TIES = 8  # That number is random, but for the advised move the fewest pushes come first.
    MAX_STOPS = 1 << 19  # Even where all moves are kept, so that no step is long on a huge board.
    # The steps of distance that a box is put back for a step of staleness, or for being in place.
    STALE_STEPS = 2
    PLACED_STEPS = 6


cdef struct Ranking:
    Node* parent
    Features features
    int boxes_in_reach
    int stops  # How many have been weighed.
    Batch batch
    int64_t best_key
    OpenEntry best


cdef inline void queue_moves(
    Context* context, SubSearch* subsearch, Node* parent, Features features
) noexcept nogil:
    """The node `parent` is in hand, and measured."""
    cdef Ranking ranking
    cdef const Batch* batch = &ranking.batch
    cdef int64_t to_beat = rank_of(subsearch, &features) * TIES
    cdef bint is_stray, has_had_a_stray = False
    cdef int i, box, most_stops = MAX_STOPS if subsearch.keeps_all else context.tuning.most_stops
    ranking.batch.size = min(context.tuning.batch_size, MAX_BATCH)
    ranking.parent, ranking.features, ranking.best_key = parent, features, to_beat
    ranking.batch.count = ranking.stops = ranking.boxes_in_reach = 0
    for i in range(parent.count):
        ranking.boxes_in_reach += context.position.boxes[i].sides != 0
    list_movers(context, subsearch, &ranking)
    while context.movers.count:
        box = heap_pop(&context.movers)
        is_stray = not is_placed(&subsearch.front, context.position.boxes[box].cell)
        if ranking.stops < most_stops or is_stray and not has_had_a_stray:
            trace_mover(context, subsearch, box)
            weigh_moves(context, subsearch, &ranking, box)
            has_had_a_stray |= is_stray
    for i in range(batch.count):
        push_entry(&subsearch.space, context.memory, batch.keys[i], batch.entries[i])
    context.work += 40 * batch.count
    if ranking.best_key < to_beat:
        advise(&subsearch.space, context.memory, ranking.best)


cdef inline Atoms atoms_of(const Ranking* ranking, const Box* box) noexcept nogil:
    cdef const Node* parent = ranking.parent
    return atoms_from(
        parent.lineage.feature_cell, box.cell, parent.move.cell, ranking.boxes_in_reach
    )


cdef inline bint has_just_moved(const Node* node, int box) noexcept nogil:
    """If so, the node's parent had every move of the box that the node has."""
    return box == node.move.box and node.parent and (
        node.parent.subsearch == node.subsearch and node.parent.count == node.count
    )


cdef inline void list_movers(
    Context* context, const SubSearch* subsearch, const Ranking* ranking
) noexcept nogil:
    """Queue the boxes that can move, the near and the fresh first."""
    cdef const Grid* grid = &context.problem.grid
    cdef const Node* parent = ranking.parent
    cdef Position* position = &context.position
    cdef Point player = point_at(grid, position.player)
    cdef const Box* box
    cdef Board[4] moves
    cdef Atoms atoms
    cdef int i, key
    find_moves(&context.problem, parent.search_dir, &position.occupied, &position.region, &moves[0])
    if parent.search_dir == FORWARD and context.tuning.pi_corrals:
        keep_corral_pushes(&context.problem, &position.occupied, &position.region, &moves[0])
    for i in range(grid.words):
        moves[0].word[i] |= moves[1].word[i] | moves[2].word[i] | moves[3].word[i]
    context.movers.count = 0
    for i in range(position.count):
        box = &position.boxes[i]
        if has(&moves[0], box.cell) and not has_just_moved(parent, i):
            atoms = atoms_of(ranking, box)
            key = steps_apart(player, point_at(grid, box.cell))
            key += STALE_STEPS * origin_staleness(&subsearch.space.novelty, &atoms)
            key += PLACED_STEPS * is_placed(&subsearch.front, box.cell)
            heap_push(&context.movers, context.memory, key, i)


cdef inline void trace_mover(Context* context, SubSearch* subsearch, int box) noexcept nogil:
    cdef const Box* boxes = context.position.boxes
    cdef int stops = ALL_STOPS
    if is_placed(&subsearch.front, boxes[box].cell) and not subsearch.keeps_all:
        stops = context.tuning.parking_stops
    trace_box(&context.routes, &context.problem, subsearch.settings.search_dir, boxes, box, stops)
    context.work += 150 + 30 * context.routes.count
    if subsearch.settings.feature_set == FRONT_TO_FRONT:
        single_out(&subsearch.front, &boxes[box])


cdef inline void weigh_moves(
    Context* context, SubSearch* subsearch, Ranking* ranking, int box
) noexcept nogil:
    """Rank each stop of the traced box. Only those that might be kept are looked up in the tree."""
    cdef const Grid* grid = &context.problem.grid
    cdef const Novelty* novelty = &subsearch.space.novelty
    cdef const Box* moved = &context.position.boxes[box]
    cdef const Stop* stop
    cdef Features after
    cdef OpenEntry entry
    cdef int64_t key, charged, luck
    entry.parent, entry.atoms = ranking.parent, atoms_of(ranking, moved)
    cdef int staleness = origin_staleness(novelty, &entry.atoms)
    # Each look-up would miss the cache. gcc drops this loop if it is a function of its own.
    for stop in context.routes.stops[1:context.routes.count]:
        prefetch_hash(&context.tree.seen, hash_after(grid, &context.position, box, stop.cell))
    for stop in context.routes.stops[1:context.routes.count]:
        ranking.stops += 1
        after = measure_move(context, subsearch, ranking.features, moved, stop)
        key = rank_of(subsearch, &after) * TIES
        luck = (ranking.stops * subsearch.tie_breaker >> 16) % TIES
        entry.atoms.destination = atom_at(entry.parent.lineage.feature_cell, stop.cell, stop.side)
        entry.staleness = staleness + novelty.staleness[entry.atoms.destination]
        charged = key + luck + (1 + entry.staleness) * subsearch.space.staleness_cost
        key += min(stop.pushes * PUSH_TIES + luck % PUSH_TIES, TIES - 1)
        if key >= ranking.best_key and not would_enter(&ranking.batch, charged):
            continue
        entry.move = MacroMove(box, stop.cell, stop.side)
        if is_known(context, subsearch.name, entry.parent, entry.move):
            continue
        if key < ranking.best_key:
            ranking.best_key, ranking.best = key, entry
        if subsearch.keeps_all:
            push_entry(&subsearch.space, context.memory, charged, entry)
        else:
            enter_batch(&ranking.batch, charged, &entry)
