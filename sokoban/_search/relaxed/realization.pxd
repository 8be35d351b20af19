# Turns a solution of the relaxed game into a real one, by giving each box that left its own target.
#
# It works backward from the end, so that the targets fill in an order that blocks none of them.
# It may fail. What it finds is legal, and the best there is whenever it meets the bound.

from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Cell, WideBits, Word, has, toggle
from sokoban._engine.board.grid cimport FORWARD, Grid, opposite, step
from sokoban._engine.board.placement cimport NO_CELL, move_box
from sokoban._engine.board.spots cimport Spot, spot_cell
from sokoban._engine.storage.memory cimport Vector, append, reserve
from sokoban._engine.successors.flood cimport flood, sides_in
from sokoban._engine.successors.move_sets cimport Move, move_cell, move_direction
from sokoban._search.relaxed.exits cimport Exits, find_exit
from sokoban._search.relaxed.game cimport EXIT, PUSH, START, Game, Kind, Step, cells_of, step_at


cdef struct Choice:
    # What is being tried for the step that led to a position.
    size_t node
    int next_target
    int parked_on  # A cell, or `NO_CELL`.
    size_t push_count  # Of the later steps.


cdef struct Realization:
    Vector choices
    Vector pushes  # The last first.
    WideBits parked  # The boxes that have left the relaxed game, on their targets.
    bint is_complete


cdef inline void add_choice(Realization* realization, Game* game, size_t node) noexcept nogil:
    cdef Choice choice = Choice(node, 0, NO_CELL, realization.pushes.count)
    append(&game.memory, &realization.choices, &choice, sizeof(Choice))


cdef inline void start_realization(Realization* realization, Game* game) noexcept nogil:
    memcpy(&realization.parked, game.problem.grid.targets, game.problem.grid.words * sizeof(Word))
    add_choice(realization, game, game.steps.count - 1)


cdef inline void realize(Realization* realization, Game* game) noexcept nogil:
    """Try the next way to play the earliest step so far, or go back if there is none."""
    cdef const Grid* grid = &game.problem.grid
    cdef Choice* choice = <Choice*>realization.choices.items + realization.choices.count - 1
    cdef const Step* position = step_at(game, choice.node)
    cdef Kind kind = position.kind
    cdef bint is_played
    realization.pushes.count = choice.push_count
    if choice.parked_on != NO_CELL:
        toggle(&realization.parked, choice.parked_on)
        choice.parked_on = NO_CELL
    if choice.next_target == (grid.box_count if kind == EXIT else 1):
        realization.choices.count -= 1
        return
    choice.next_target += 1
    if kind == START:
        realization.is_complete = leads_on(realization, grid, position, grid.player)
        return
    if kind == PUSH:
        is_played = play_push(realization, game, position)
    else:
        is_played = play_exit(
            realization, game, position, grid.goals[FORWARD][choice.next_target - 1]
        )
        if is_played:
            choice.parked_on = grid.goals[FORWARD][choice.next_target - 1]
            toggle(&realization.parked, choice.parked_on)
    if is_played:
        add_choice(realization, game, choice.node - 1)


cdef inline void real_boxes(
    const Realization* realization, const Grid* grid, const Step* position,
    WideBits* occupied,
) noexcept nogil:
    cdef int i
    for i in range(grid.words):
        occupied.word[i] = cells_of(position)[i] | realization.parked.word[i]


cdef inline bint leads_on(
    const Realization* realization, const Grid* grid, const Step* position, Cell player
) noexcept nogil:
    """Return whether the player can walk from here to the push that comes next."""
    cdef WideBits occupied, region
    if not realization.pushes.count:
        return True
    cdef Move push = (<Move*>realization.pushes.items)[realization.pushes.count - 1]
    real_boxes(realization, grid, position, &occupied)
    flood(grid, &occupied, player, &region)
    return has(&region, step(grid, move_cell(push), opposite(move_direction(push))))


cdef inline bint add_pushes(
    Realization* realization, Game* game, const Move* route, int count
) noexcept nogil:
    cdef int i
    if not reserve(&game.memory, &realization.pushes, count, sizeof(Move)):
        return False
    for i in range(count):
        (<Move*>realization.pushes.items)[realization.pushes.count + i] = route[count - 1 - i]
    realization.pushes.count += count
    return True


cdef inline bint play_push(
    Realization* realization, Game* game, const Step* after
) noexcept nogil:
    cdef const Grid* grid = &game.problem.grid
    cdef Move push = after.move
    return (
        not has(&realization.parked, move_cell(push))
        and leads_on(realization, grid, after, move_cell(push))
        and add_pushes(realization, game, &push, 1)
    )


cdef inline bint play_exit(
    Realization* realization, Game* game, const Step* after, Cell target
) noexcept nogil:
    cdef const Grid* grid = &game.problem.grid
    cdef Exits* exits = &game.exits
    cdef Spot spot = after.move
    cdef Cell cell = spot_cell(spot)
    cdef WideBits occupied, region
    if cell == target or has(&realization.parked, cell):
        return cell == target and has(&realization.parked, cell)
    if not has(&realization.parked, target):
        return False
    real_boxes(realization, grid, after, &occupied)
    move_box(&occupied, target, cell)
    cdef unsigned sides = game.problem.spots.joined[spot] & ~sides_in(grid, &occupied, cell)
    if not has(&occupied, after.player):
        flood(grid, &occupied, after.player, &region)
        sides = sides_in(grid, &region, cell)
    return (
        find_exit(exits, &occupied, spot, sides, target)
        and leads_on(realization, grid, after, move_cell(exits.route[exits.length - 1]))
        and add_pushes(realization, game, exits.route, exits.length)
    )
