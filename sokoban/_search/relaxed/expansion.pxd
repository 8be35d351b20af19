# The search of the relaxed game: it takes the step with the least reduced cost, and queues the next
# ones.

from libc.stdint cimport int64_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Bits, Cell, Word, clear, has, toggle, word_count
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, is_goal, step
from sokoban._engine.board.placement cimport NO_CELL, next_cell
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot, spot_facing
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.deadlocks.pi_corrals cimport keep_corral_pushes
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport NodeId, has_room, make_room
from sokoban._engine.storage.heap cimport heap_pop, heap_push, heap_top
from sokoban._engine.storage.memory cimport reserve
from sokoban._engine.successors.flood cimport flood, sides_in
from sokoban._engine.successors.move_sets cimport (
    Move, find_moves, list_moves, move_cell, move_direction
)
from sokoban._engine.work cimport Work
from sokoban._search.relaxed.exits cimport ANY_TARGET, find_exit, spot_after, spot_before
from sokoban._search.relaxed.game cimport (
    EXIT, PUSH, START, Game, RelaxedNode, Step, cells_of, keep_node, node_at
)
from sokoban._search.relaxed.potentials cimport reduced_cost_of_push, reduced_cost_of_stop

cdef enum:
    BOX_BITS = 8  # Of a key in the queue. A distance table has at most 128 boxes.


cdef inline void queue_step(
    Game* game, Step queued, int reduced_cost, int box_count
) noexcept nogil:
    """`reduced_cost` is the step's own."""
    invariant(reduced_cost >= 0)
    invariant(box_count < 1 << BOX_BITS)
    cdef int64_t key = <int64_t>(game.reduced_cost + reduced_cost) << BOX_BITS | box_count
    if reserve(&game.memory, &game.steps, 1, sizeof(Step)):
        (<Step*>game.steps.items)[game.steps.count] = queued
        heap_push(&game.queue, &game.memory, key, game.steps.count)
        game.steps.count += 1


cdef inline Work take_next_step(Game* game, Bits* occupied) noexcept nogil:
    """Return the work that it took."""
    cdef const Grid* grid = &game.problem.grid
    cdef Bits region
    if not has_room(&game.seen, 1):
        return make_room(&game.seen, &game.memory)
    if not reserve(&game.memory, &game.positions, 1, game.node_bytes):
        return 0

    # 1. Make the position.
    cdef int64_t key = heap_top(&game.queue).key
    cdef int box_count = key & ((1 << BOX_BITS) - 1)
    cdef NodeId node = game.positions.count
    cdef RelaxedNode* position = node_at(game, node)
    invariant(key >> BOX_BITS >= game.reduced_cost)
    game.reduced_cost = key >> BOX_BITS
    position.step = (<Step*>game.steps.items)[heap_pop(&game.queue)]
    if not make_position(game, position, occupied, &region) or not keep_node(game):
        return 100 * grid.words

    # 2. End, or let one box go for nothing, or else try everything.
    if not box_count:
        game.end = node
    elif not queue_free_exit(game, node, box_count, occupied, &region):
        queue_every_step(game, node, box_count, occupied, &region)
    return 200 * grid.words + 50 * box_count


cdef inline bint make_position(
    const Game* game, RelaxedNode* position, Bits* occupied, Bits* region
) noexcept nogil:
    """Play a position's step, and set its two bitboards. Return False if it is dead."""
    cdef const Grid* grid = &game.problem.grid
    cdef const RelaxedNode* parent = node_at(game, position.step.parent)
    cdef Cell cell = move_cell(position.step.move)
    cdef int i
    clear(occupied, grid.words)
    if position.step.kind == START:
        for i in range(grid.box_count):
            toggle(occupied, grid.goals[BACKWARD][i])
        position.player = grid.player
    else:
        memcpy(occupied, cells_of(parent), grid.words * sizeof(Word))
        toggle(occupied, cell)
        position.player = parent.player
    if position.step.kind == PUSH:
        position.player, cell = cell, step(grid, cell, move_direction(position.step.move))
        toggle(occupied, cell)
        if is_frozen(game, occupied, cell):
            return False
    memcpy(cells_of(position), occupied, grid.words * sizeof(Word))
    flood(grid, occupied, position.player, region)
    position.first_cell = next_cell(grid, region.word, NO_CELL)
    return True


cdef inline bint is_frozen(const Game* game, Bits* occupied, Cell moved) noexcept nogil:
    """A box on a target can leave, so it holds no other."""
    cdef const Grid* grid = &game.problem.grid
    cdef Bits strays
    cdef int i
    for i in range(word_count(occupied, grid.words)):
        strays.word[i] = occupied.word[i] & ~grid.targets[i]
    return has(&strays, moved) and is_frozen_off_goal(&game.problem, FORWARD, &strays, moved)


cdef inline Spot spot_in(const Game* game, NodeId node, Cell box) noexcept nogil:
    return spot_facing(&game.problem.spots, &game.problem.grid, box, node_at(game, node).player)


cdef inline bint queue_free_exit(
    Game* game, NodeId node, int box_count, Bits* occupied, Bits* region
) noexcept nogil:
    """Queue the exit of one box that wastes nothing. With it gone, no other box is worse off."""
    cdef const Grid* grid = &game.problem.grid
    cdef int cell = next_cell(grid, occupied.word, NO_CELL)
    cdef Spot spot
    cdef unsigned sides
    while cell != NO_CELL:
        sides = sides_in(grid, region, cell)
        if sides or is_goal(grid, FORWARD, cell):
            spot = spot_in(game, node, cell)
            if find_exit(&game.exits, occupied, spot, sides, ANY_TARGET):
                queue_step(game, Step(node, spot, EXIT), 0, box_count - 1)
                return True
        cell = next_cell(grid, occupied.word, cell)
    return False


cdef inline void queue_every_step(
    Game* game, NodeId node, int box_count, Bits* occupied, Bits* region
) noexcept nogil:
    """Every exit is queued, so a PI-corral may still lose a box of its fence before a push."""
    cdef const Problem* problem = &game.problem
    cdef Bits[4] pushes
    cdef Move push
    cdef Spot spot
    cdef int i, reduced_cost
    for i in range(problem.grid.box_count):
        if has(occupied, problem.grid.goals[FORWARD][i]):
            spot = spot_in(game, node, problem.grid.goals[FORWARD][i])
            reduced_cost = reduced_cost_of_stop(&game.potentials, spot)
            queue_step(game, Step(node, spot, EXIT), reduced_cost, box_count - 1)
    find_moves(problem, FORWARD, occupied, region, pushes)
    keep_corral_pushes(problem, occupied, region, pushes)
    for i in range(list_moves(&problem.grid, pushes, game.pushes)):
        push = game.pushes[i]
        reduced_cost = reduced_cost_of_push(
            &game.potentials, spot_before(problem, push), spot_after(problem, push)
        )
        queue_step(game, Step(node, push, PUSH), reduced_cost, box_count)
