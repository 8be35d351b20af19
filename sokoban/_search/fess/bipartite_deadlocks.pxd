# Bipartite deadlocks: boxes that are frozen on goals are walls, and each other box needs a goal of
# its own that it can reach past them. The routes ignore every other box, which can only add to
# them, so the test is sound. That holds in both search directions.
#
# Memory: 32 bytes a cell for each set of frozen boxes in the cache.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport Cell, clear, has, lowest_bit, toggle
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.grid cimport ALL_SIDES, Grid, is_goal, step
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.deadlocks.freeze cimport can_move
from sokoban._engine.storage.memory cimport Memory, allocate
from sokoban._engine.successors.islands cimport place_boxes
from sokoban._engine.successors.macro_moves cimport (
    ALL_STOPS, Routes, Stop, add_source, exits_of, follow_routes, forget_routes
)
from sokoban._engine.successors.rules cimport player_side
from sokoban._engine.work cimport Work
from sokoban._search.fess.position cimport MAX_BOXES, Board, Position, fingerprint, slot_of

ctypedef uint64_t Goals  # Goal `i` is bit `i % GOAL_BITS`.

cdef enum:
    MAX_TESTED_CELLS = 4096  # On a larger board the test costs more than it saves.
    CACHE_SLOTS = 512
    GOAL_BITS = 64  # With more free goals some share a bit, and only a box with none is found out.


cdef struct BipartiteCheck:
    const Problem* problem
    Memory* memory
    int search_dir
    Work* work
    uint64_t marks[CACHE_SLOTS]  # Fingerprints of the frozen boxes.
    Goals* reaches[CACHE_SLOTS]  # By cell and side: where a box can go.


cdef inline void start_bipartite_check(
    BipartiteCheck* check, const Problem* problem, int search_dir, Memory* memory, Work* work
) noexcept nogil:
    check.problem, check.search_dir, check.memory, check.work = problem, search_dir, memory, work


cdef inline bint has_bipartite_deadlock(
    BipartiteCheck* check, Routes* routes, Position* position
) noexcept nogil:
    cdef const Grid* grid = &check.problem.grid
    cdef Box[MAX_BOXES] walls
    cdef Goals[MAX_BOXES] choices
    cdef Board frozen
    if grid.cell_count > MAX_TESTED_CELLS:
        return False
    cdef int i, count = 0, wall_count = find_frozen(check, position, walls, &frozen)
    cdef uint64_t mark = fingerprint(grid, frozen.word, 0)
    cdef size_t slot = slot_of(mark, CACHE_SLOTS)
    if not check.reaches[slot]:
        check.reaches[slot] = <Goals*>allocate(check.memory, 4 * grid.cell_count * sizeof(Goals))
        if not check.reaches[slot]:
            return False
    if check.marks[slot] != mark:
        check.marks[slot] = mark
        place_boxes(&routes.islands, walls, wall_count)
        find_reaches(check, routes, &frozen, check.reaches[slot])
    for i in range(position.count):
        if not has(&frozen, position.boxes[i].cell):
            choices[count] = choices_of(check.reaches[slot], &position.boxes[i])
            if not choices[count]:
                return True
            count += 1
    check.work[0] += 30 * position.count
    return grid.box_count - wall_count <= GOAL_BITS and not can_match(choices, count)


cdef inline int find_frozen(
    const BipartiteCheck* check, const Position* position, Box* walls, Board* frozen
) noexcept nogil:
    """List the boxes on goals that hold one another, and return how many they are."""
    cdef const Grid* grid = &check.problem.grid
    cdef int i, search_dir = check.search_dir, count = 0, before = -1
    clear(frozen, grid.words)
    for i in range(position.count):
        if is_goal(grid, search_dir, position.boxes[i].cell):
            walls[count] = position.boxes[i]
            toggle(frozen, walls[count].cell)
            count += 1
    while count != before:
        before, count = count, 0
        for i in range(before):
            if can_move(check.problem, search_dir, frozen, walls[i].cell):
                toggle(frozen, walls[i].cell)
            else:
                walls[count] = walls[i]
                count += 1
    return count


cdef inline void find_reaches(
    BipartiteCheck* check, Routes* routes, Board* frozen, Goals* reaches
) noexcept nogil:
    """Spread each free goal's bit along the moves of the other search direction."""
    cdef const Grid* grid = &check.problem.grid
    cdef int i, side, count = 0
    cdef Cell goal
    cdef bint grew = True
    memset(reaches, 0, 4 * grid.cell_count * sizeof(Goals))
    forget_routes(routes)
    for i in range(grid.box_count):
        goal = grid.goals[check.search_dir][i]
        if not has(frozen, goal):
            add_source(routes, goal, ALL_SIDES)
            for side in range(4):
                reaches[4 * goal + side] = <Goals>1 << count % GOAL_BITS
            count += 1
    follow_routes(routes, check.problem, not check.search_dir, ALL_STOPS)
    while grew:
        grew = False
        for i in range(routes.count):
            grew |= pass_on(check, routes, &routes.stops[i], reaches)
        for i in range(routes.count - 1, -1, -1):
            grew |= pass_on(check, routes, &routes.stops[i], reaches)
        check.work[0] += 40 * routes.count


cdef inline bint pass_on(
    const BipartiteCheck* check, const Routes* routes, const Stop* stop, Goals* reaches
) noexcept nogil:
    """Share a stop's goals among its sides and with the next stops. Return whether any is new."""
    cdef unsigned directions = exits_of(routes, check.problem, not check.search_dir, stop)
    cdef Goals goals = 0, added = 0
    cdef Goals* entered
    cdef int side, direction
    for side in range(4):
        goals |= reaches[4 * stop.cell + side] & -<Goals>(stop.sides >> side & 1)
    for side in range(4):
        reaches[4 * stop.cell + side] |= goals & -<Goals>(stop.sides >> side & 1)
    while directions:
        direction = lowest_bit(directions)
        directions &= directions - 1
        entered = &reaches[4 * step(&check.problem.grid, stop.cell, direction)]
        side = player_side(not check.search_dir, direction)
        added |= goals & ~entered[side]
        entered[side] |= goals
    return added != 0


cdef inline Goals choices_of(const Goals* reaches, const Box* box) noexcept nogil:
    cdef const Goals* by_side = &reaches[4 * box.cell]
    if box.sides:
        return by_side[lowest_bit(box.sides)]
    return by_side[0] | by_side[1] | by_side[2] | by_side[3]


cdef inline bint can_match(const Goals* choices, int count) noexcept nogil:
    cdef int[GOAL_BITS] holders
    cdef Goals taken = 0, visited
    cdef int box
    for box in range(count):
        visited = 0
        if not augment(choices, holders, box, &taken, &visited):
            return False
    return True


cdef inline bint augment(
    const Goals* choices, int* holders, int box, Goals* taken, Goals* visited
) noexcept nogil:
    """Give a box a goal, moving others on to theirs if need be (Kuhn's algorithm)."""
    cdef int goal
    if choices[box] & ~taken[0]:
        goal = lowest_bit(choices[box] & ~taken[0])
        taken[0] |= <Goals>1 << goal
        holders[goal] = box
        return True
    while choices[box] & ~visited[0]:
        goal = lowest_bit(choices[box] & ~visited[0])
        visited[0] |= <Goals>1 << goal
        if augment(choices, holders, holders[goal], taken, visited):
            holders[goal] = box
            return True
    return False
