# What a complete table says about one position.

from libc.stdint cimport INT64_MAX, int64_t, uint16_t, uint8_t

from sokoban._engine.board.bitboard cimport Cell, WideBits, clear, has, toggle
from sokoban._engine.board.grid cimport FORWARD, Grid, is_goal, opposite, step, tile_direction
from sokoban._engine.board.placement cimport NO_CELL, move_box
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.successors.walks cimport UNREACHED, measure_walks
from sokoban._search.retrograde.entries cimport Table, entry_of, rank_of, read_entry

cdef enum:
    PUSH_SHIFT = 4  # In a set of moves, the four pushes follow the four steps.


cdef struct Push:
    uint16_t walk  # The player's steps before it.
    Cell cell
    uint8_t side  # Of the box, where the player stands.


cdef struct Query:
    WideBits occupied
    Cell player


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
    cdef size_t rank = rank_of(table, &position.occupied, table.boxes)
    cdef int64_t best = INT64_MAX, rest
    cdef int i, side, walk
    measure_walks(grid, table.boxes, position.player, table.walks, table.steps)
    for i in range(grid.box_count):
        for side in range(4):
            walk = table.walks[i].to_side[side]
            rest = read_entry(table, entry_of(table, rank, i, side))
            if walk != UNREACHED and rest != DEAD:
                best = min(best, walk * table.counts_walks + rest)
    return best if best < INT64_MAX else DEAD


cdef inline int64_t distance_by(
    Table* table, Query* position, int box, int side
) noexcept nogil:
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
            if distance_by(table, position, box, side) == distance:
                pushes[count] = Push(table.walks[box].to_side[side], table.boxes[box].cell, side)
                count += 1
    return count


cdef inline unsigned first_moves(Table* table, Query* position, Push push) noexcept nogil:
    """Return the first move of each shortest way to a push, by the tiles' directions."""
    cdef const Grid* grid = &table.problem.grid
    cdef unsigned moves = 0
    cdef int direction
    cdef Cell beside
    if not push.walk:
        return 1 << PUSH_SHIFT + tile_direction(grid, opposite(push.side))
    measure_walks(grid, table.boxes, step(grid, push.cell, push.side), table.walks, table.steps)
    for direction in range(4):
        beside = step(grid, position.player, direction)
        if table.steps[beside] < push.walk and not has(&position.occupied, beside):
            moves |= 1 << tile_direction(grid, direction)
    return moves
