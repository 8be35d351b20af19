# Turns a solution of the relaxed game into a real one, by giving each box that left its own target.
#
# It works backward from the end, so that the targets fill in an order that blocks none of them.
# It may fail. What it finds is legal, and the best there is whenever it meets the bound.

from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Cell, WideBits, Word, has, toggle
from sokoban._engine.board.grid cimport FORWARD, Grid, opposite, step
from sokoban._engine.board.placement cimport NO_CELL, move_box
from sokoban._engine.board.spots cimport Spot
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.memory cimport Vector, reserve
from sokoban._engine.successors.flood cimport flood, sides_in
from sokoban._engine.successors.move_sets cimport Move
from sokoban._search.relaxed.exits cimport Exits, find_exit
from sokoban._search.relaxed.game cimport (
    EXIT, PUSH, START, Game, Kind, Position, cells_of, position_at
)


cdef struct Choice:
    # What is being tried for the step that led to a position.
    NodeId node
    int next_target
    int parked_on  # A cell, or `NO_CELL`.
    size_t push_count  # Of the later steps.


cdef struct Staging:
    Vector choices
    Vector pushes  # The last first.
    WideBits parked  # The boxes that have left the relaxed game, on their targets.
    bint is_complete


cdef inline void add_choice(Staging* staging, Game* game, NodeId node) noexcept nogil:
    if reserve(&game.memory, &staging.choices, 1, sizeof(Choice)):
        (<Choice*>staging.choices.items)[staging.choices.count] = Choice(
            node, 0, NO_CELL, staging.pushes.count
        )
        staging.choices.count += 1


cdef inline void start_staging(Staging* staging, Game* game) noexcept nogil:
    memcpy(&staging.parked, game.terrain.grid.targets, game.terrain.grid.words * sizeof(Word))
    add_choice(staging, game, game.end)


cdef inline void stage(Staging* staging, Game* game) noexcept nogil:
    """Try the next way to play the earliest step so far, or go back if there is none."""
    cdef const Grid* grid = &game.terrain.grid
    cdef Choice* choice = <Choice*>staging.choices.items + staging.choices.count - 1
    cdef const Position* position = position_at(game, choice.node)
    cdef Kind kind = position.step.kind
    cdef bint is_played
    staging.pushes.count = choice.push_count
    if choice.parked_on != NO_CELL:
        toggle(&staging.parked, choice.parked_on)
        choice.parked_on = NO_CELL
    if choice.next_target == (grid.box_count if kind == EXIT else 1):
        staging.choices.count -= 1
        return
    choice.next_target += 1
    if kind == START:
        staging.is_complete = leads_on(staging, grid, position, grid.player)
        return
    if kind == PUSH:
        is_played = play_push(staging, game, position)
    else:
        is_played = play_exit(staging, game, position, grid.goals[FORWARD][choice.next_target - 1])
        if is_played:
            choice.parked_on = grid.goals[FORWARD][choice.next_target - 1]
            toggle(&staging.parked, choice.parked_on)
    if is_played:
        add_choice(staging, game, position.step.parent)


cdef inline void real_boxes(
    const Staging* staging, const Grid* grid, const Position* position, WideBits* occupied
) noexcept nogil:
    cdef int i
    for i in range(grid.words):
        occupied.word[i] = cells_of(position)[i] | staging.parked.word[i]


cdef inline bint leads_on(
    const Staging* staging, const Grid* grid, const Position* position, Cell player
) noexcept nogil:
    """Return whether the player can walk from here to the push that comes next."""
    cdef WideBits occupied, region
    if not staging.pushes.count:
        return True
    cdef Move push = (<Move*>staging.pushes.items)[staging.pushes.count - 1]
    real_boxes(staging, grid, position, &occupied)
    flood(grid, &occupied, player, &region)
    return has(&region, step(grid, push >> 2, opposite(push & 3)))


cdef inline bint add_pushes(
    Staging* staging, Game* game, const Move* route, int count
) noexcept nogil:
    cdef int i
    if not reserve(&game.memory, &staging.pushes, count, sizeof(Move)):
        return False
    for i in range(count):
        (<Move*>staging.pushes.items)[staging.pushes.count + i] = route[count - 1 - i]
    staging.pushes.count += count
    return True


cdef inline bint play_push(Staging* staging, Game* game, const Position* after) noexcept nogil:
    cdef const Grid* grid = &game.terrain.grid
    cdef Move push = after.step.move
    return (
        not has(&staging.parked, push >> 2)
        and leads_on(staging, grid, after, push >> 2)
        and add_pushes(staging, game, &push, 1)
    )


cdef inline bint play_exit(
    Staging* staging, Game* game, const Position* after, Cell target
) noexcept nogil:
    cdef const Grid* grid = &game.terrain.grid
    cdef Exits* exits = &game.exits
    cdef Spot spot = after.step.move
    cdef Cell cell = spot >> 2
    cdef WideBits occupied, region
    if cell == target or has(&staging.parked, cell):
        return cell == target and has(&staging.parked, cell)
    if not has(&staging.parked, target):
        return False
    real_boxes(staging, grid, after, &occupied)
    move_box(&occupied, target, cell)
    cdef unsigned sides = game.terrain.spots.joined[spot] & ~sides_in(grid, &occupied, cell)
    if not has(&occupied, after.player):
        flood(grid, &occupied, after.player, &region)
        sides = sides_in(grid, &region, cell)
    return (
        find_exit(exits, &occupied, spot, sides, target)
        and leads_on(staging, grid, after, exits.route[exits.length - 1] >> 2)
        and add_pushes(staging, game, exits.route, exits.length)
    )
