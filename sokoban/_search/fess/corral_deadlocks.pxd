# Corral deadlocks, proved by a small search and kept as patterns.
#
# The search keeps only the boxes round a corral, and drops each that leaves the corral's area.
# Fewer boxes never bar a move, so if the player still can neither reach all the floor nor bring
# the boxes to goals, the position is dead. That holds in both search directions. A search that is
# cut short proves nothing, and is tried again at greater length if the corral keeps coming up.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport MAX_CELLS, Cell, Word, has, lowest_bit, toggle
from sokoban._engine.board.grid cimport FORWARD, Grid, step
from sokoban._engine.board.placement cimport NO_CELL, is_within, move_box, next_cell
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport spot_at
from sokoban._engine.deadlocks.freeze cimport is_frozen_off_goal
from sokoban._engine.deadlocks.patterns cimport (
    HOPELESS, Listing, Patterns, add_pattern, next_pattern, start_patterns
)
from sokoban._engine.storage.memory cimport Memory, Vector, allocate, reserve
from sokoban._engine.successors.flood cimport flood, neighbours
from sokoban._engine.successors.move_sets cimport (
    Move, entered_cell, find_moves, list_moves, move_cell, move_direction
)
from sokoban._engine.successors.rules cimport player_side
from sokoban._engine.work cimport Work
from sokoban._search.fess.position cimport MAX_BOXES, Board, Position, fingerprint, slot_of, widen

cdef enum:
    FIRST_TRIALS = 12  # Positions in a first proof. Patterns build on one another, so few will do.
    TRIALS_A_SIGHTING = 8
    MAX_TRIALS = 4000
    SWEEP = 8  # One position in so many has all its corrals tried, not only those of its last move.
    VISIT_SLOTS = 1 << 13
    MEMO_SLOTS = 1 << 15
    MOST_WORK = 10_000_000  # For one position, so that no step is long on a huge board.


cdef struct Memo:
    # A corral that was tried in vain.
    uint64_t mark
    uint32_t sightings  # 0 if the player could open it.


cdef struct CorralSearch:
    const Problem* problem
    Memory* memory
    int search_dir
    Work* work
    Work work_end
    Board goals
    Board area
    Patterns patterns
    Vector trials  # Each is a board of boxes, and a word for the player's cell.
    int most_trials
    int trial_count  # Of the last proof.
    uint64_t proof_count
    uint64_t* visits  # Fingerprints, salted with the proof's number.
    Memo* memos
    size_t position_count


cdef inline void start_corral_search(
    CorralSearch* search, const Problem* problem, int search_dir, Memory* memory, Work* work
) noexcept nogil:
    cdef int i
    search.problem, search.search_dir = problem, search_dir
    search.memory, search.work = memory, work
    search.visits = <uint64_t*>allocate(memory, VISIT_SLOTS * sizeof(uint64_t))
    search.memos = <Memo*>allocate(memory, MEMO_SLOTS * sizeof(Memo))
    start_patterns(&search.patterns, &problem.grid, memory)
    for i in range(problem.grid.box_count):
        toggle(&search.goals, problem.grid.goals[search_dir][i])


cdef inline bint is_plainly_dead(
    CorralSearch* search, Board* boxes, Cell moved, int side
) noexcept nogil:
    """Return whether the last move, from this side, froze a box or completed a pattern."""
    cdef const Vector* listed = &search.patterns.by_spot[spot_at(moved, side)]
    cdef Cell player = step(&search.problem.grid, moved, side)
    cdef Listing* listings = <Listing*>listed.items
    cdef size_t end = 0
    if is_frozen_off_goal(search.problem, search.search_dir, boxes, moved):
        return True
    if not next_pattern(&search.patterns, listed, &end, boxes.word, player, search.work):
        return False
    end -= 1
    listings[end // 2], listings[end] = listings[end], listings[end // 2]  # Useful ones rise.
    return True


cdef inline bint has_dead_corral(
    CorralSearch* search, Position* position, Cell moved
) noexcept nogil:
    cdef const Grid* grid = &search.problem.grid
    cdef Board seen
    cdef int i, side
    cdef Cell cell
    search.work_end = search.work[0] + MOST_WORK
    for i in range(grid.words):
        seen.word[i] = position.occupied.word[i] | position.region.word[i]
    for side in range(4):
        cell = step(grid, moved, side)
        if not has(&seen, cell) and is_dead_corral(search, position, cell, &seen, 1):
            return True
    search.position_count += 1
    for i in range(0 if search.position_count % SWEEP else grid.words):
        while grid.floor[i] & ~seen.word[i] and search.work[0] < search.work_end:
            cell = 64 * i + lowest_bit(grid.floor[i] & ~seen.word[i])
            if is_dead_corral(search, position, cell, &seen, SWEEP):
                return True
    return False


cdef inline bint is_dead_corral(
    CorralSearch* search, Position* position, Cell cell, Board* seen, int sightings
) noexcept nogil:
    """Try the corral of a cell, with its fence and the boxes that touch that. Add it to `seen`."""
    cdef const Grid* grid = &search.problem.grid
    cdef Board corral, fenced, boxes, region
    cdef int i
    flood(grid, seen, cell, &corral)
    widen(grid, &corral, &fenced)
    for i in range(grid.words):
        seen.word[i] |= corral.word[i]
        boxes.word[i] = position.occupied.word[i] & (fenced.word[i] | neighbours(grid, &fenced, i))
        search.area.word[i] = fenced.word[i] | boxes.word[i]
    flood(grid, &boxes, position.player, &region)
    search.work[0] += 100 * grid.words
    cdef uint64_t mark = fingerprint(grid, boxes.word, next_cell(grid, region.word, NO_CELL))
    cdef Memo* memo = &search.memos[slot_of(mark, MEMO_SLOTS)]
    search.most_trials = trials_due(memo, mark, sightings)
    if not search.most_trials:
        return False
    if not is_proved_dead(search, &boxes, position.player):
        if search.trial_count < search.most_trials:
            memo.sightings = 0
        return False
    memo.mark = 0
    search.most_trials = max(<int>FIRST_TRIALS, 2 * search.trial_count)
    learn(search, &boxes, position.player)
    return True


cdef inline int trials_due(Memo* memo, uint64_t mark, int sightings) noexcept nogil:
    """Count a corral. It earns a longer proof, or else 0, each time that its count doubles."""
    cdef uint32_t before = memo.sightings
    if memo.mark != mark:
        memo.mark, memo.sightings = mark, sightings
        return FIRST_TRIALS
    if not 0 < before * TRIALS_A_SIGHTING < MAX_TRIALS:
        return 0
    memo.sightings += sightings
    if before ^ memo.sightings < before:
        return 0
    return max(<int>FIRST_TRIALS, <int>memo.sightings * TRIALS_A_SIGHTING)


cdef inline void learn(CorralSearch* search, Board* boxes, Cell player) noexcept nogil:
    """Keep a dead set of boxes as a pattern, without those that it does not need."""
    cdef const Grid* grid = &search.problem.grid
    cdef Board region
    cdef int cell = next_cell(grid, boxes.word, NO_CELL)
    while cell != NO_CELL:
        toggle(boxes, cell)
        if not is_proved_dead(search, boxes, player):
            toggle(boxes, cell)
        cell = next_cell(grid, boxes.word, cell)
    flood(grid, boxes, player, &region)
    add_pattern(&search.patterns, boxes.word, region.word, HOPELESS)


cdef inline bint is_proved_dead(CorralSearch* search, Board* start, Cell player) noexcept nogil:
    cdef const Grid* grid = &search.problem.grid
    cdef Board boxes, region
    cdef const Word* trial
    cdef size_t head = 0
    search.proof_count += 1
    search.trials.count = search.trial_count = 0
    add_trial(search, start, player)
    while head < search.trials.count:
        if search.work[0] > search.work_end:
            return False
        trial = <Word*>search.trials.items + head * (grid.words + 1)
        head += 1
        memcpy(&boxes, trial, grid.words * sizeof(Word))
        flood(grid, &boxes, trial[grid.words], &region)
        search.work[0] += 60 * grid.words
        if is_first_visit(search, &boxes, &region):
            search.trial_count += 1
            if search.trial_count == search.most_trials or is_resolved(search, &boxes, &region):
                return False
            add_successors(search, &boxes, &region)
    return not search.memory.exhausted


cdef inline bint is_resolved(
    const CorralSearch* search, Board* boxes, Board* region
) noexcept nogil:
    cdef const Grid* grid = &search.problem.grid
    cdef Word shut = 0
    cdef int i
    for i in range(grid.words):
        shut |= grid.floor[i] & ~(region.word[i] | boxes.word[i])
    return not shut or is_within(grid, boxes.word, search.goals.word) and (
        search.search_dir == FORWARD or has(region, grid.player)
    )


cdef inline bint is_first_visit(CorralSearch* search, Board* boxes, Board* region) noexcept nogil:
    cdef const Grid* grid = &search.problem.grid
    cdef uint64_t salt = search.proof_count * MAX_CELLS + next_cell(grid, region.word, NO_CELL)
    cdef uint64_t mark = fingerprint(grid, boxes.word, salt)
    cdef uint64_t* visit = &search.visits[slot_of(mark, VISIT_SLOTS)]
    if visit[0] == mark:
        return False
    visit[0] = mark
    return True


cdef inline void add_successors(CorralSearch* search, Board* boxes, Board* region) noexcept nogil:
    cdef const Grid* grid = &search.problem.grid
    cdef Board[4] moves
    cdef Move[4 * MAX_BOXES] listed
    cdef size_t first = search.trials.count
    cdef int i, side
    cdef Cell cell, entered, player
    find_moves(search.problem, search.search_dir, boxes, region, &moves[0])
    for i in range(list_moves(grid, &moves[0], listed)):
        cell, entered = move_cell(listed[i]), entered_cell(grid, listed[i])
        side = player_side(search.search_dir, move_direction(listed[i]))
        player = step(grid, entered, side)
        move_box(boxes, cell, entered)
        search.work[0] += 80
        if not is_plainly_dead(search, boxes, entered, side):
            if not has(&search.area, entered):  # No other move can beat being rid of a box.
                search.trials.count = first
                toggle(boxes, entered)
                add_trial(search, boxes, player)
                return
            add_trial(search, boxes, player)
        move_box(boxes, entered, cell)


cdef inline void add_trial(CorralSearch* search, Board* boxes, Cell player) noexcept nogil:
    cdef int words = search.problem.grid.words
    if not reserve(search.memory, &search.trials, 1, (words + 1) * sizeof(Word)):
        return
    cdef Word* trial = <Word*>search.trials.items + search.trials.count * (words + 1)
    memcpy(trial, boxes, words * sizeof(Word))
    trial[words] = player
    search.trials.count += 1
