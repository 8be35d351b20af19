# Which pushes have no reduced cost, and which others a relaxed game's solution makes.

from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport WideBits, Word
from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.placement cimport tile_push
from sokoban._engine.board.spots cimport spot_cell
from sokoban._engine.successors.flood cimport flood, sides_in
from sokoban._engine.successors.move_sets cimport Move, undoing
from sokoban._search.relaxed.costs cimport reduced_cost_of_move
from sokoban._search.relaxed.exits cimport ANY_TARGET, find_exit
from sokoban._search.relaxed.game cimport PUSH, Game, Step, cells_of, step_at


cdef inline list free_pushes(const Game* game):
    return [
        push_of(game, move)
        for move in range(4 * game.problem.grid.cell_count)
        if not reduced_cost_of_move(&game.costs, &game.potentials, move)
    ]


cdef inline list paid_pushes(Game* game):
    """The path has no record of the routes that boxes left by, so those are found again."""
    cdef const Grid* grid = &game.problem.grid
    cdef const Step* taken
    cdef WideBits occupied, region
    cdef size_t number
    cdef unsigned sides
    moves = []
    for number in range(1, game.steps.count):
        taken = step_at(game, number)
        if taken.kind == PUSH:
            moves.append(taken.move)
            continue
        memcpy(&occupied, cells_of(step_at(game, number - 1)), grid.words * sizeof(Word))
        flood(grid, &occupied, taken.player, &region)
        sides = sides_in(grid, &region, spot_cell(taken.move))
        if find_exit(&game.exits, &occupied, taken.move, sides, ANY_TARGET):
            moves += [move for move in game.exits.route[:game.exits.length]]
    return [
        push_of(game, move)
        for move in moves
        if reduced_cost_of_move(&game.costs, &game.potentials, move)
    ]


cdef inline Move push_of(const Game* game, Move move) noexcept:
    """Return a push, or the push that a pull undoes, as Python takes it."""
    cdef const Grid* grid = &game.problem.grid
    return tile_push(grid, move if game.costs.search_dir == FORWARD else undoing(grid, move))
