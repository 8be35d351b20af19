# The search of a relaxed game: iterative deepening that learns a pattern from each failure.
#
# A frame does not try every action. It refutes those of the boxes in its focus, and widens the
# focus only by the boxes that those refutations need. Once no more are needed, the focus alone
# costs more than the budget, whatever the other boxes do.

from libc.string cimport memset

from sokoban._engine.board.bitboard cimport Bits, Cell, lowest_bit, toggle
from sokoban._engine.board.grid cimport Grid, is_goal, step
from sokoban._engine.board.placement cimport NO_CELL
from sokoban._engine.deadlocks.patterns cimport Pattern, Patterns, add_pattern, next_pattern
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.memory cimport Vector, reserve
from sokoban._engine.successors.flood cimport flood, sides_in
from sokoban._engine.successors.move_sets cimport move_of
from sokoban._engine.successors.rules cimport player_side
from sokoban._search.relaxed.exits cimport ANY_TARGET, find_exit
from sokoban._search.relaxed.game cimport (
    ACTIONS, EXIT, NO_ACTION, PUSH, START, STOP, Frame, Game, Step, add_step, frame_at, frame_bytes,
    lay_out, outlook_of, spot_in,
)
from sokoban._search.relaxed.lookahead cimport (
    cost_of, drop_needless, find_penalties, list_actions, look_ahead, open_action, penalty_of,
    removes_box,
)
from sokoban._search.relaxed.penalties cimport (
    MAX_BOXES, BoxSet, Penalty, Selection, add_penalty, box_bit, offer, penalty_at, select,
    start_selection,
)


cdef inline void take_step(Game* game, Bits* occupied) noexcept nogil:
    """Take the search one frame down or up."""
    if not reserve(&game.memory, &game.frames, 1, frame_bytes(game)):
        return
    if not game.frames.count:
        enter_root(game, occupied)
        return
    cdef Frame* frame = frame_at(game, game.frames.count - 1)

    # 1. What was learnt further down may already refute the position.
    add_new_penalties(game, frame, occupied)
    cdef Penalty refutation = known_refutation(game, frame)

    # 2. Search the next action in the focus, or widen the focus.
    while not refutation.amount and not game.memory.exhausted:
        frame.action = open_action(game, frame, occupied)
        if frame.action != NO_ACTION:
            enter_child(game, frame, occupied)
            return
        refutation = widen_or_learn(game, frame, occupied)

    # 3. Hand the refutation up.
    leave_frame(game, frame, refutation)


cdef inline Frame* add_frame(Game* game, Cell player, int budget) noexcept nogil:
    cdef Frame* frame = frame_at(game, game.frames.count)
    game.frames.count += 1
    game.nodes += 1
    frame.player, frame.budget, frame.focus = player, budget, 0
    frame.first_penalty, frame.first_foreseen = game.penalties.count, game.foreseen.count
    frame.first_step = game.steps.count
    memset(frame.has_outlook, 0, sizeof(frame.has_outlook))
    return frame


cdef inline void enter_root(Game* game, Bits* occupied) noexcept nogil:
    cdef const Grid* grid = &game.problem.grid
    cdef Frame* frame = add_frame(game, game.root.player, game.root.penalty)
    cdef int box
    frame.boxes, frame.patterns_seen = ~<BoxSet>0 >> (MAX_BOXES - grid.box_count), 0
    for box in range(grid.box_count):
        frame.cells[box] = grid.goals[not game.costs.search_dir][box]
    name_boxes(game, frame)
    lay_out(game, frame, frame.boxes, occupied)
    add_step(game, Step(0, START, frame.player), occupied)
    remove_free_boxes(game, frame, occupied)


cdef inline void enter_child(Game* game, Frame* parent, Bits* occupied) noexcept nogil:
    cdef const Grid* grid = &game.problem.grid
    cdef int box = parent.action // ACTIONS, direction = parent.action % ACTIONS
    cdef int side = player_side(game.costs.search_dir, direction)
    cdef Frame* frame = add_frame(
        game, parent.player, parent.budget - cost_of(game, parent, parent.action)
    )
    cdef Cell cell = parent.cells[box]
    frame.cells, frame.boxes, frame.patterns_seen = parent.cells, parent.boxes, parent.patterns_seen
    if direction != STOP:
        frame.cells[box] = step(grid, cell, direction)
        frame.player = step(grid, frame.cells[box], side)
        game.box_at[frame.cells[box]] = box
    lay_out(game, frame, frame.boxes, occupied)
    if direction != STOP:
        add_step(game, Step(move_of(cell, direction), PUSH, frame.player), occupied)
    if removes_box(game, parent, parent.action):
        remove_box(game, frame, box, occupied)
    remove_free_boxes(game, frame, occupied)
    if frame.boxes & box_bit(box):
        frame.focus = box_bit(box)
        find_penalties(
            game, occupied, box, frame.cells[box], side, &game.penalties, frame.first_penalty
        )
    inherit_penalties(game, parent, frame, frame.boxes & ~box_bit(box))


cdef inline void inherit_penalties(
    Game* game, const Frame* parent, const Frame* frame, BoxSet unmoved
) noexcept nogil:
    """A move of another box leaves the player in a pattern's region."""
    cdef Vector* penalties = &game.penalties
    cdef size_t i, count = frame.first_penalty - parent.first_penalty
    if reserve(&game.memory, penalties, count, sizeof(Penalty)):
        for i in range(parent.first_penalty, frame.first_penalty):
            penalty_at(penalties, penalties.count)[0] = penalty_at(penalties, i)[0]
            penalties.count += not penalty_at(penalties, i).boxes & ~unmoved


cdef inline void leave_frame(Game* game, const Frame* frame, Penalty refutation) noexcept nogil:
    cdef Frame* parent
    game.frames.count -= 1
    game.penalties.count, game.foreseen.count = frame.first_penalty, frame.first_foreseen
    game.steps.count = frame.first_step
    if game.memory.exhausted:
        return
    invariant(refutation.amount > frame.budget)
    if game.frames.count:
        parent = frame_at(game, game.frames.count - 1)
        outlook_of(parent, parent.action).refutation = refutation
        name_boxes(game, parent)
        return
    game.root.penalty = refutation.amount
    choose_root(game)


cdef inline void choose_root(Game* game) noexcept nogil:
    cdef int i
    game.root = game.roots
    for i in range(game.root_count):
        if game.roots[i].price + game.roots[i].penalty < game.root.price + game.root.penalty:
            game.root = &game.roots[i]


cdef inline void name_boxes(Game* game, const Frame* frame) noexcept nogil:
    cdef BoxSet boxes = frame.boxes
    while boxes:
        game.box_at[frame.cells[lowest_bit(boxes)]] = lowest_bit(boxes)
        boxes &= boxes - 1


cdef inline void remove_box(Game* game, Frame* frame, int box, Bits* occupied) noexcept nogil:
    frame.boxes ^= box_bit(box)
    toggle(occupied, frame.cells[box])
    add_step(game, Step(spot_in(game, frame, box), EXIT, frame.player), occupied)


cdef inline void remove_free_boxes(Game* game, Frame* frame, Bits* occupied) noexcept nogil:
    """Take away each box that can leave for nothing. With it gone, no other box is worse off."""
    cdef const Grid* grid = &game.problem.grid
    cdef BoxSet untried = frame.boxes
    cdef Bits region
    cdef unsigned sides
    cdef int box
    flood(grid, occupied, frame.player, &region)
    game.exits.work = 0
    while untried:
        box = lowest_bit(untried)
        untried &= untried - 1
        sides = sides_in(grid, &region, frame.cells[box])
        if not sides and not is_goal(grid, game.costs.search_dir, frame.cells[box]):
            continue
        if find_exit(&game.exits, occupied, spot_in(game, frame, box), sides, ANY_TARGET):
            remove_box(game, frame, box, occupied)
            flood(grid, occupied, frame.player, &region)
            untried = frame.boxes
    game.work += 100 * grid.words + game.exits.work
    game.is_cleared = not frame.boxes


cdef inline void add_new_penalties(Game* game, Frame* frame, Bits* occupied) noexcept nogil:
    cdef const Patterns* patterns = &game.patterns
    cdef const Pattern* pattern
    lay_out(game, frame, frame.boxes, occupied)
    game.work += 100
    while pattern := next_pattern(
        patterns, &patterns.listings, &frame.patterns_seen, occupied.word, frame.player, &game.work
    ):
        add_penalty(
            &game.penalties, frame.first_penalty, penalty_of(game, pattern, 0, NO_CELL),
            &game.memory,
        )


cdef inline Penalty known_refutation(Game* game, const Frame* frame) noexcept nogil:
    cdef Selection selection
    cdef BoxSet free = frame_at(game, game.frames.count - 2).focus if game.frames.count > 1 else 0
    start_selection(&selection, frame.budget + 1, free)
    offer(&selection, &game.penalties, frame.first_penalty, game.penalties.count, frame.boxes)
    select(&selection)
    game.work += 50 + 20 * selection.count + 10 * selection.tries
    return selection.best


cdef inline Penalty widen_or_learn(Game* game, Frame* frame, Bits* occupied) noexcept nogil:
    """Every action in the focus is refuted. Return the new pattern, or else the amount 0."""
    cdef BoxSet everything = frame.boxes, focus = frame.focus, needed
    cdef Bits region
    if not focus:
        frame.focus = everything & -everything
        if list_actions(game, frame, everything, everything, occupied):
            frame.focus = box_bit(game.listed[0] // ACTIONS)
        return Penalty(0, 0)

    # 1. The boxes that the refutations rest on come first, and then those that bar other actions.
    frame.focus |= look_ahead(game, frame, everything, focus, occupied).boxes
    if frame.focus != focus:
        return Penalty(0, 0)
    frame.focus = needed = drop_needless(game, frame, everything, focus, focus, occupied)
    if not look_ahead(game, frame, needed, needed, occupied).amount:
        invariant(needed != focus)
        return Penalty(0, 0)

    # 2. The fewer boxes a pattern has, the more positions it refutes.
    needed = drop_needless(game, frame, needed, 0, needed, occupied)
    cdef int amount = look_ahead(game, frame, needed, needed, occupied).amount
    invariant(amount > frame.budget or game.memory.exhausted)
    lay_out(game, frame, needed, occupied)
    flood(&game.problem.grid, occupied, frame.player, &region)
    add_pattern(&game.patterns, occupied.word, region.word, amount)
    return Penalty(needed, amount)
