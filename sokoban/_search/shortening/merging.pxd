# Shortens a solution by making one line of two that move the same box along the same axis.
#
# In one direction, that straightens a zigzag, or spares the player a second visit. In opposite
# directions, the pushes cancel. Each change is played out, and kept if it costs no moves.

from libc.stdlib cimport abs
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Bits, Cell
from sokoban._engine.board.grid cimport Grid, opposite
from sokoban._engine.work cimport Work
from sokoban._search.shortening.box_lines cimport (
    Line, Solution, behind, is_clear, join_lines, play, set_out, walk_length
)

cdef enum:
    MAX_SPAN = 64  # In lines.


cdef inline void merge_lines(Solution* solution, Work most, Bits* occupied) noexcept nogil:
    """Go through a measured solution once, or until its work passes `most`."""
    cdef Line* lines = solution.lines
    cdef Cell player = solution.grid.player
    cdef int first, second
    set_out(solution, occupied)
    for first in range(solution.count):
        if not lines[first].length or solution.work > most:
            continue
        for second in range(first + 1, min(first + MAX_SPAN, solution.count)):
            if is_parallel(&lines[first], &lines[second]):
                merge(solution, first, second, player, occupied)
                break
        if lines[first].length:
            player = play(solution, &lines[first], occupied)
    join_lines(solution)


cdef inline bint is_parallel(const Line* first, const Line* second) noexcept nogil:
    return (first.box == second.box) & ~(first.direction ^ second.direction) & (second.length > 0)


cdef inline void merge(
    Solution* solution, int first, int second, Cell player, Bits* occupied
) noexcept nogil:
    """Try the sum of two lines in the place of each, from the position before the first."""
    cdef Line[MAX_SPAN] trial
    cdef Line* lines = solution.lines + first
    cdef int i, place, moves = 0, last = second - first, following = second + 1
    while following < solution.count and not solution.lines[following].length:
        following += 1
    cdef int count = min(following + 1, solution.count) - first  # The next walk changes too.
    if count > MAX_SPAN:
        return
    for i in range(count):
        moves += lines[i].walk + lines[i].length
    cdef Line total = sum_of_lines(lines[0], lines[last])
    for place in range(1 + (total.length > 0)):
        memcpy(trial, lines, count * sizeof(Line))
        trial[0].length = trial[last].length = 0
        trial[place * last] = total
        if fits(solution, trial, count, player, moves, occupied):
            memcpy(lines, trial, count * sizeof(Line))
            return


cdef inline Line sum_of_lines(Line first, Line second) noexcept nogil:
    cdef int length = first.length + (
        second.length if second.direction == first.direction else -second.length
    )
    return Line(0, first.box, abs(length), first.direction if length > 0 else second.direction)


cdef inline bint fits(
    Solution* solution, Line* lines, int count, Cell player, int moves, Bits* occupied
) noexcept nogil:
    """Measure the lines, and return whether they are legal within so many moves."""
    cdef const Grid* grid = solution.grid
    cdef int i, played = 0
    cdef Line* line
    cdef Cell box
    for i in range(count):
        moves -= lines[i].length
    while played < count:
        line = &lines[played]
        line.walk = 0
        if line.length:
            box = solution.cells[line.box]
            if not is_clear(grid, line, box, occupied):
                break
            line.walk = walk_length(solution, occupied, player, behind(grid, line, box), moves)
            moves -= line.walk
            if moves < 0:
                break
            player = play(solution, line, occupied)
        played += 1
    for i in range(played - 1, -1, -1):
        take_back(solution, lines[i], occupied)
    return played == count and moves >= 0


cdef inline void take_back(Solution* solution, Line line, Bits* occupied) noexcept nogil:
    line.direction = opposite(line.direction)
    play(solution, &line, occupied)
