# A solution as box lines: runs of pushes of one box in one direction.
#
# A line names its box and not its cell, so that changing one line shifts that box's later ones.

from libc.stdint cimport uint16_t, uint8_t

from sokoban._engine.board.bitboard cimport (
    Bits, Cell, WideBits, Word, bit_of, clear, has, toggle, word_count, word_of
)
from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid, is_goal, opposite, step
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.memory cimport Memory, allocate
from sokoban._engine.successors.flood cimport neighbours
from sokoban._engine.successors.move_sets cimport (
    Move, entered_cell, move_cell, move_direction, move_of
)
from sokoban._engine.work cimport Work

cdef enum:
    BLOCKED = 1 << 28  # The length of a walk that cannot be made.


cdef struct Line:
    int walk  # The steps before it.
    uint16_t box
    uint16_t length
    uint8_t direction


cdef struct Solution:
    const Grid* grid
    Line* lines
    int count
    Cell* cells  # By box: where it is, while the solution is played.
    Work work
    int low  # On a wide board, the walk at hand has reached only the words from here
    int high  # up to here.


cdef inline bint read_pushes(
    Solution* solution, const Grid* grid, const Move* pushes, int count, Memory* memory
) noexcept nogil:
    """Make a line of each push of a legal solution. Return False if memory runs out."""
    solution.grid, solution.count, solution.work = grid, count, 0
    solution.lines = <Line*>allocate(memory, count * sizeof(Line))
    solution.cells = <Cell*>allocate(memory, (grid.box_count + grid.cell_count) * sizeof(Cell))
    if memory.exhausted:
        return False
    cdef uint16_t* box_at = solution.cells + grid.box_count
    cdef int i
    for i in range(grid.box_count):
        box_at[grid.goals[BACKWARD][i]] = i
    for i in range(count):
        solution.lines[i] = Line(0, box_at[move_cell(pushes[i])], 1, move_direction(pushes[i]))
        box_at[entered_cell(grid, pushes[i])] = solution.lines[i].box
    join_lines(solution)
    return True


cdef inline void join_lines(Solution* solution) noexcept nogil:
    """Drop the empty lines, and join each that goes straight on to the one before it."""
    cdef Line* lines = solution.lines
    cdef int i, last = -1
    for i in range(solution.count):
        if last >= 0 and (
            lines[i].box == lines[last].box and lines[i].direction == lines[last].direction
        ):
            lines[last].length += lines[i].length
        elif lines[i].length:
            last += 1
            lines[last] = lines[i]
    solution.count = last + 1


cdef inline void set_out(Solution* solution, Bits* occupied) noexcept nogil:
    """Put the boxes where they start."""
    cdef const Grid* grid = solution.grid
    cdef int box
    clear(occupied, grid.words)
    for box in range(grid.box_count):
        solution.cells[box] = grid.goals[BACKWARD][box]
        toggle(occupied, solution.cells[box])


cdef inline int offset_of(const Grid* grid, int direction) noexcept nogil:
    return (1 if direction & 1 else grid.stride) * (1 if direction & 2 else -1)


cdef inline Cell end_of(const Grid* grid, const Line* line, Cell start) noexcept nogil:
    return start + line.length * offset_of(grid, line.direction)


cdef inline Cell behind(const Grid* grid, const Line* line, Cell box) noexcept nogil:
    """Return the cell from which the line pushes a box, or the box's own if that is a wall."""
    return step(grid, box, opposite(line.direction))


cdef inline bint is_clear(
    const Grid* grid, const Line* line, Cell box, Bits* occupied
) noexcept nogil:
    """Return whether there is room for the player behind the box, and for the box ahead."""
    cdef Cell ahead
    if has(occupied, behind(grid, line, box)):
        return False
    for _ in range(line.length):
        ahead = step(grid, box, line.direction)
        if ahead == box or has(occupied, ahead):
            return False
        box = ahead
    return True


cdef inline Cell play(Solution* solution, const Line* line, Bits* occupied) noexcept nogil:
    """Move a line's box, and return where that leaves the player."""
    cdef Cell* cell = &solution.cells[line.box]
    toggle(occupied, cell[0])
    cell[0] = end_of(solution.grid, line, cell[0])
    toggle(occupied, cell[0])
    invariant(has(occupied, cell[0]))
    return behind(solution.grid, line, cell[0])


cdef inline void start_walk(
    Solution* solution, Bits* occupied, Cell player, Bits* layer, Bits* unseen
) noexcept nogil:
    cdef const Grid* grid = solution.grid
    cdef int i
    if Bits is WideBits:
        solution.low, solution.high = player >> 6, (player >> 6) + 1
        solution.work += grid.words // 2
    for i in range(word_count(layer, grid.words)):
        layer.word[i] = bit_of(player) if <size_t>i == word_of(layer, player) else 0
        unseen.word[i] = grid.floor[i] & ~(occupied.word[i] | layer.word[i])


cdef inline bint walk_on(Solution* solution, Bits* layer, Bits* unseen) noexcept nogil:
    """Make `layer` the cells that are one step further, and return whether there are any."""
    cdef const Grid* grid = solution.grid
    cdef int i, low = 0, high = word_count(layer, grid.words)
    cdef Word is_any = 0
    cdef Bits further
    if Bits is WideBits:
        low = solution.low = max(solution.low - 1 - (grid.stride >> 6), 0)
        high = solution.high = min(solution.high + 1 + (grid.stride >> 6), high)
    for i in range(low, high):
        further.word[i] = neighbours(grid, layer, i) & unseen.word[i]
    for i in range(low, high):
        layer.word[i] = further.word[i]
        unseen.word[i] ^= further.word[i]
        is_any |= further.word[i]
    solution.work += 1 + 2 * (high - low)
    return is_any != 0


cdef inline int walk_length(
    Solution* solution, Bits* occupied, Cell start, Cell end, int most
) noexcept nogil:
    """Return the steps from one cell to another, or `BLOCKED` if there are over `most`."""
    cdef Bits layer, unseen
    cdef int steps = 0
    start_walk(solution, occupied, start, &layer, &unseen)
    while not has(&layer, end):
        steps += 1
        if steps > most or not walk_on(solution, &layer, &unseen):
            return BLOCKED
    return steps


cdef inline bint measure_lines(Solution* solution, Work most, Bits* occupied) noexcept nogil:
    """Set every line's `walk`. Return False if that takes more than the `most` work."""
    cdef Cell stand, player = solution.grid.player
    cdef Line* line
    cdef int i
    set_out(solution, occupied)
    for i in range(solution.count):
        line = &solution.lines[i]
        stand = behind(solution.grid, line, solution.cells[line.box])
        line.walk = walk_length(solution, occupied, player, stand, BLOCKED)
        invariant(line.walk != BLOCKED)
        player = play(solution, line, occupied)
        if solution.work > most:
            return False
    return True


cdef inline int write_pushes(Solution* solution, Move* pushes) noexcept nogil:
    """Write the pushes up to the first that solves the level, and return how many they are."""
    cdef const Grid* grid = solution.grid
    cdef const Line* line
    cdef Cell* cell
    cdef int i, count = 0, off_target = 0
    for i in range(grid.box_count):
        solution.cells[i] = grid.goals[BACKWARD][i]
        off_target += not is_goal(grid, FORWARD, solution.cells[i])
    for i in range(solution.count):
        line, cell = &solution.lines[i], &solution.cells[solution.lines[i].box]
        for _ in range(line.length):
            pushes[count] = move_of(cell[0], line.direction)
            count += 1
            off_target += is_goal(grid, FORWARD, cell[0])
            cell[0] = step(grid, cell[0], line.direction)
            off_target -= is_goal(grid, FORWARD, cell[0])
            if not off_target:
                return count
    return count
