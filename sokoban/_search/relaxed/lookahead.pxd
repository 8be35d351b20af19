# One step of proof: a set of boxes costs more than a budget if each action that they have is
# refuted, by known penalties among themselves.

from sokoban._engine.board.bitboard cimport Bits, Cell, Word, has, lowest_bit, toggle
from sokoban._engine.board.grid cimport FORWARD, Grid, is_goal, step
from sokoban._engine.board.spots cimport spot_at
from sokoban._engine.deadlocks.patterns cimport HOPELESS, Pattern, boxes_in, next_pattern
from sokoban._engine.deadlocks.pi_corrals cimport keep_corral_pushes
from sokoban._engine.storage.memory cimport Vector
from sokoban._engine.successors.flood cimport flood
from sokoban._engine.successors.move_sets cimport (
    find_moves, list_moves, move_cell, move_direction, move_of
)
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.relaxed.game cimport (
    ACTIONS, NO_ACTION, STOP, Frame, Game, Outlook, lay_out, outlook_of, spot_in
)
from sokoban._search.relaxed.penalties cimport (
    BoxSet, Penalty, Selection, add_penalty, box_bit, offer, select, start_selection
)
from sokoban._search.relaxed.potentials cimport NO_ROUTE


cdef inline Penalty penalty_of(
    const Game* game, const Pattern* pattern, int moved, int entered
) noexcept nogil:
    """Name the boxes of a pattern in the last frame, where box `moved` is on cell `entered`."""
    cdef BoxSet boxes = 0
    cdef Word cells
    cdef int i, cell
    for i in range(game.problem.grid.words):
        cells = boxes_in(pattern)[i]
        while cells:
            cell = 64 * i + lowest_bit(cells)
            cells &= cells - 1
            boxes |= box_bit(moved if cell == entered else game.box_at[cell])
    return Penalty(boxes, pattern.penalty)


cdef inline void find_penalties(
    Game* game, Bits* occupied, int moved, Cell entered, int side, Vector* found, size_t first
) noexcept nogil:
    """Add the patterns that a box completes, with the player on this side, to a list."""
    cdef const Vector* listed = &game.patterns.by_spot[spot_at(entered, side)]
    cdef Cell player = step(&game.problem.grid, entered, side)
    cdef const Pattern* pattern
    cdef size_t i = 0
    game.work += 30
    while pattern := next_pattern(&game.patterns, listed, &i, occupied.word, player, &game.work):
        add_penalty(found, first, penalty_of(game, pattern, moved, entered), &game.memory)


cdef inline int cost_of(const Game* game, const Frame* frame, int action) noexcept nogil:
    cdef Cell cell = frame.cells[action // ACTIONS]
    if action % ACTIONS != STOP:
        return game.costs.of_move[move_of(cell, action % ACTIONS)]
    return game.costs.of_stop[spot_in(game, frame, action // ACTIONS)]


cdef inline bint removes_box(const Game* game, const Frame* frame, int action) noexcept nogil:
    cdef Cell cell = frame.cells[action // ACTIONS]
    return action % ACTIONS == STOP or game.costs.leaves[move_of(cell, action % ACTIONS)]


cdef inline Outlook* foresee(Game* game, Frame* frame, int action, Bits* width) noexcept nogil:
    """Return an action's outlook. Other boxes of the frame may bar the action."""
    cdef Outlook* outlook = outlook_of(frame, action)
    cdef int box = action // ACTIONS, direction = action % ACTIONS
    cdef Bits occupied
    cdef Cell entered
    if frame.has_outlook[direction] & box_bit(box):
        return outlook
    frame.has_outlook[direction] |= box_bit(box)
    outlook.refutation, outlook.first = Penalty(0, 0), game.foreseen.count
    if not removes_box(game, frame, action):
        entered = step(&game.problem.grid, frame.cells[box], direction)
        lay_out(game, frame, frame.boxes & ~box_bit(box), &occupied)
        if not has(&occupied, entered):
            toggle(&occupied, entered)
        find_penalties(
            game, &occupied, box, entered, player_side(game.costs.search_dir, direction),
            &game.foreseen, outlook.first,
        )
    outlook.end = game.foreseen.count
    return outlook


cdef inline Penalty refute(
    Game* game, Frame* frame, int action, BoxSet boxes, Bits* width
) noexcept nogil:
    """Return what `boxes` are sure to cost by way of an action, if that is over the budget."""
    cdef int cost = cost_of(game, frame, action)
    cdef BoxSet mover = box_bit(action // ACTIONS)
    cdef Selection selection
    if cost > frame.budget:
        return Penalty(mover, min(cost, HOPELESS))
    cdef Outlook* outlook = foresee(game, frame, action, width)
    cdef Penalty found = outlook.refutation
    if not found.amount or found.boxes & ~boxes:
        free = frame.focus if boxes == frame.boxes else boxes
        start_selection(&selection, frame.budget + 1 - cost, free)
        offer(&selection, &game.foreseen, outlook.first, outlook.end, boxes)
        offer(&selection, &game.penalties, frame.first_penalty, game.penalties.count, boxes ^ mover)
        found = select(&selection)
        game.work += 50 + 20 * selection.count + 10 * selection.tries
        if not found.amount:
            return found
        outlook.refutation = found
    return Penalty(found.boxes | mover, min(cost + found.amount, HOPELESS))


cdef inline int list_actions(
    Game* game, const Frame* frame, BoxSet boxes, BoxSet movers, Bits* occupied
) noexcept nogil:
    """List the actions of the `movers` in a game of `boxes` alone, and return how many they are.

    Where there is a PI-corral, its pushes stand for those of every box. A box of its fence may
    stop before any push, so then every stop is listed.
    """
    cdef const Grid* grid = &game.problem.grid
    cdef Bits region
    cdef Bits[4] moves
    cdef int search_dir = game.costs.search_dir, i, box, count, kept = 0
    lay_out(game, frame, boxes, occupied)
    flood(grid, occupied, frame.player, &region)
    find_moves(&game.problem, search_dir, occupied, &region, moves)
    count = list_moves(grid, moves, game.listed)
    game.work += 100 * grid.words
    if search_dir == FORWARD:
        keep_corral_pushes(&game.problem, occupied, &region, moves)
        kept = list_moves(grid, moves, game.listed)
        if kept < count:
            count, movers = kept, boxes
    kept = 0
    for i in range(count):
        box = game.box_at[move_cell(game.listed[i])]
        game.listed[kept] = ACTIONS * box + move_direction(game.listed[i])
        kept += movers >> box & 1
    movers &= boxes
    while movers:
        box = lowest_bit(movers)
        movers &= movers - 1
        game.listed[kept] = ACTIONS * box + STOP
        kept += is_goal(grid, search_dir, frame.cells[box])
    return kept


cdef inline Penalty look_ahead(
    Game* game, Frame* frame, BoxSet boxes, BoxSet movers, Bits* scratch
) noexcept nogil:
    """Refute each action of the `movers` among `boxes`, or else return the amount 0.

    Return the boxes that the refutations rest on, and the least of their amounts.
    """
    cdef Penalty total = Penalty(0, HOPELESS if boxes else 0), found
    cdef int i
    for i in range(list_actions(game, frame, boxes, movers, scratch)):
        found = refute(game, frame, game.listed[i], boxes, scratch)
        if not found.amount:
            return found
        total = Penalty(total.boxes | found.boxes, min(total.amount, found.amount))
    return total


cdef inline int open_action(Game* game, Frame* frame, Bits* scratch) noexcept nogil:
    """Return the cheapest action in the focus that is not refuted, or `NO_ACTION`."""
    cdef int i, action, rank, best = NO_ACTION, least = NO_ROUTE
    for i in range(list_actions(game, frame, frame.boxes, frame.focus, scratch)):
        action = game.listed[i]
        rank = cost_of(game, frame, action)
        if rank < least and not refute(game, frame, action, frame.boxes, scratch).amount:
            best, least = action, rank
    return best


cdef inline BoxSet drop_needless(
    Game* game, Frame* frame, BoxSet boxes, BoxSet kept, BoxSet movers, Bits* scratch
) noexcept nogil:
    """Return `boxes` less each that is not `kept`, nor needed to refute the `movers`."""
    cdef BoxSet box, untried = boxes & ~kept
    while untried:
        box = untried & -untried
        untried ^= box
        if look_ahead(game, frame, boxes ^ box, movers, scratch).amount:
            boxes ^= box
    return boxes
