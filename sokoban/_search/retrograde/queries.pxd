# What a complete table says about one position.

from libc.stdint cimport int64_t, uint16_t, uint64_t

from sokoban._engine.board.bitboard cimport Cell, WideBits, clear, has, toggle
from sokoban._engine.board.grid cimport FORWARD, Grid, is_goal, opposite, step, tile_direction
from sokoban._engine.board.placement cimport NO_CELL, move_box
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.successors.walks cimport UNREACHED, measure_walks
from sokoban._search.retrograde.entries cimport Push, Table, entry_of, rank_of, read_entry

cdef enum:
    PUSH_SHIFT = 4  # In a set of moves, the four pushes follow the four steps.


cdef struct Query:
    WideBits occupied
    Cell player
    size_t rank


cdef inline int64_t evaluate(
    Table* table, const char* tiles, int tile_count, Query* position
) noexcept nogil:
    """Read XSB tiles into `position`, and return its distance, or `DEAD`."""
    cdef const Grid* grid = &table.problem.grid
    cdef int tile, cell, count = 0
    cdef bint is_solved = True
    clear(&position.occupied, table.words)
    position.player = grid.player
    for tile in range(tile_count):
        if tiles[tile] in b"# ":
            continue
        cell = table.cell_of_tile[tile]
        if cell == NO_CELL:
            if tiles[tile] in b"$.":  # Walled off, so it stays as it is.
                return DEAD
        elif tiles[tile] in b"$*":
            if table.live_index[cell] == DEAD:
                return DEAD
            toggle(&position.occupied, cell)
            count += 1
            is_solved &= is_goal(grid, FORWARD, cell)
        elif tiles[tile] in b"@+":
            position.player = cell
    if count != grid.box_count or grid.is_stranded:
        return DEAD
    return 0 if is_solved else look_up(table, position)


cdef inline int64_t look_up(Table* table, Query* position) noexcept nogil:
    """Return an unsolved position's distance, and leave its boxes and walks in the table."""
    cdef const Grid* grid = &table.problem.grid
    cdef uint64_t best = <uint64_t>DEAD  # Unsigned, that is the furthest.
    cdef int box, side
    position.rank = rank_of(table, &position.occupied, table.boxes)
    measure_walks(grid, table.boxes, position.player, table.walks, table.steps)
    for box in range(grid.box_count):
        for side in range(4):
            best = min(best, <uint64_t>distance_via(table, position, box, side))
    return best


cdef inline int64_t distance_via(
    const Table* table, const Query* position, int box, int side
) noexcept nogil:
    """Return the distance of the position if the player first walks to this side."""
    cdef int walk = table.walks[box].to_side[side]
    cdef int64_t rest = read_entry(table, entry_of(table, position.rank, box, side))
    return (walk * table.counts_walks + rest) | -<int64_t>((walk == UNREACHED) | (rest == DEAD))


cdef inline int64_t distance_by(Table* table, Query* position, int box, int side) noexcept nogil:
    """After `look_up`, return the distance of the position if this push is to be the next."""
    cdef const Grid* grid = &table.problem.grid
    cdef WideBits* occupied = &position.occupied
    cdef Cell cell = table.boxes[box].cell, entered = step(grid, cell, opposite(side))
    cdef int walk = table.walks[box].to_side[side], place = 0, i
    if walk == UNREACHED or has(occupied, step(grid, cell, side)):
        return DEAD
    if has(occupied, entered) or table.live_index[entered] == DEAD:
        return DEAD
    for i in range(grid.box_count):
        place += i != box and table.boxes[i].cell < entered
    move_box(occupied, cell, entered)
    cdef size_t entry = entry_of(table, rank_of(table, occupied, NULL), place, side)
    move_box(occupied, entered, cell)
    cdef int64_t rest = read_entry(table, entry)
    return DEAD if rest == DEAD else walk * table.counts_walks + 1 + rest


cdef inline int list_best_pushes(
    Table* table, Query* position, int64_t distance, Push* pushes
) noexcept nogil:
    """After `evaluate`, list each push that a best solution starts with, and return how many."""
    cdef int box, side, count = 0
    for box in range(table.problem.grid.box_count if distance > 0 else 0):
        for side in range(4):
            if (
                distance_via(table, position, box, side) == distance
                and distance_by(table, position, box, side) == distance
            ):
                pushes[count] = Push(table.walks[box].to_side[side], table.boxes[box].cell, side)
                count += 1
    return count


cdef inline unsigned first_moves(Table* table, Query* position, Push push) noexcept nogil:
    """Return the first move of each shortest way to a push, by the tiles' directions.

    It goes back along the walks that `look_up` measured, and erases them. A later push then
    misses only moves that an earlier one gave.
    """
    cdef const Grid* grid = &table.problem.grid
    cdef uint16_t* steps = table.steps
    cdef Cell* queue = steps + grid.cell_count
    cdef int head = 0, count = 1, layer_end, walk, side
    cdef unsigned moves = 0
    cdef Cell beside
    cdef bint is_before
    if not push.walk:
        return 1 << PUSH_SHIFT + tile_direction(grid, opposite(push.side))
    queue[0] = step(grid, push.cell, push.side)
    for walk in range(push.walk - 1, 0, -1):
        layer_end = count
        while head < layer_end:
            for side in range(4):  # Without branches, which would be mispredicted.
                beside = queue[count] = step(grid, queue[head], side)
                is_before = steps[beside] == walk
                steps[beside] |= -is_before
                count += is_before
            head += 1
    for beside in queue[head:count]:
        for side in range(4):
            moves |= (step(grid, position.player, side) == beside) << tile_direction(grid, side)
    return moves


cdef inline unsigned best_moves(Table* table, Query* position, int64_t distance) noexcept nogil:
    """After `evaluate`, return the first move of each shortest walk to a best push.

    Where walking is free, only the nearest best pushes count, or the moves could go round.
    """
    cdef Push* pushes = table.pushes
    cdef int count = list_best_pushes(table, position, distance, pushes), nearest = UNREACHED, i
    cdef unsigned moves = 0
    for i in range(count):
        nearest = min(nearest, pushes[i].walk)
    for i in range(count):
        if table.counts_walks or pushes[i].walk == nearest:
            moves |= first_moves(table, position, pushes[i])
    return moves


cdef inline void measure_everywhere(
    Table* table, WideBits* occupied, int64_t* distances
) noexcept nogil:
    """Set by cell the distance with the player there, given boxes on live cells."""
    cdef const Grid* grid = &table.problem.grid
    cdef size_t rank = rank_of(table, occupied, table.boxes)
    cdef bint is_solved = True
    cdef int box, side, cell
    cdef int64_t distance
    for box in range(grid.box_count):
        is_solved &= is_goal(grid, FORWARD, table.boxes[box].cell)
    for cell in range(grid.cell_count):
        distances[cell] = 0 if is_solved else DEAD
    for box in range(grid.box_count):
        for side in range(4):
            distance = read_entry(table, entry_of(table, rank, box, side))
            cell = step(grid, table.boxes[box].cell, side)
            if is_nearer(distance, distances[cell]):
                spread_distance(table, occupied, cell, distance, distances)


cdef inline void spread_distance(
    Table* table, WideBits* occupied, Cell start, int64_t distance, int64_t* distances
) noexcept nogil:
    """Search out from a cell of this distance, through those that are the nearer for it."""
    cdef Cell* queue = table.steps
    cdef int head = 0, count = 1, side
    cdef Cell beside
    queue[0], distances[start] = start, distance
    while head < count:
        distance = distances[queue[head]] + table.counts_walks
        for side in range(4):
            beside = step(&table.problem.grid, queue[head], side)
            if is_nearer(distance, distances[beside]) and not has(occupied, beside):
                queue[count], distances[beside] = beside, distance
                count += 1
        head += 1


cdef inline bint is_nearer(int64_t distance, int64_t other) noexcept nogil:
    return <uint64_t>distance < <uint64_t>other  # `DEAD` is then the furthest.
