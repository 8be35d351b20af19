# The solution where the two search directions have met.

from sokoban._engine.board.bitboard cimport Bits, Word, word_count
from sokoban._engine.board.grid cimport BACKWARD, FORWARD
from sokoban._engine.storage.memory cimport reserve
from sokoban._engine.successors.move_sets cimport Move, reverse, undoing
from sokoban._search.wavefront.searcher cimport Searcher
from sokoban._search.wavefront.waves cimport (
    Arrival, Front, Placement, Reached, Wave, arrival_at, cells_of, cells_reached, depth_of,
    layer_end, placement_at, wave_at,
)


cdef inline void keep_meeting(Searcher* searcher, int search_dir, Bits* width) noexcept nogil:
    """Record a solution. The last layer of this search direction is the first to meet the other."""
    cdef const Front* front = &searcher.fronts[search_dir]
    cdef const Front* other = &searcher.fronts[not search_dir]
    cdef const Wave* wave = wave_at(front, front.head, width)
    cdef size_t number = other.waves.count - 1
    cdef size_t[2] arrivals
    cdef int depth = 0
    while not meets(&searcher.reached, wave, not search_dir, width):
        wave = <Wave*>(cells_of(wave, width) + 1)
    while not coincide(wave, wave_at(other, number, width), width):
        number -= 1
    while layer_end(other, depth) <= number:
        depth += 1
    arrivals[search_dir] = wave.arrival
    arrivals[not search_dir] = wave_at(other, number, width).arrival
    keep_solution(searcher, arrivals[FORWARD], arrivals[BACKWARD], depth_of(front) + depth)


cdef inline bint meets(
    const Reached* reached, const Wave* wave, int search_dir, Bits* width
) noexcept nogil:
    cdef const Placement* placement = placement_at(reached, wave.placement, width)
    return overlap(cells_of(wave, width), cells_reached(placement, search_dir, width))


cdef inline bint coincide(const Wave* first, const Wave* second, Bits* width) noexcept nogil:
    return first.placement == second.placement and overlap(
        cells_of(first, width), cells_of(second, width)
    )


cdef inline bint overlap(Bits* first, Bits* second) noexcept nogil:
    cdef Word common = 0
    cdef int i
    for i in range(word_count(first, 0)):
        common |= first.word[i] & second.word[i]
    return common != 0


cdef inline void keep_solution(
    Searcher* searcher, size_t forward, size_t backward, int cost
) noexcept nogil:
    if not reserve(&searcher.memory, &searcher.solution, cost, sizeof(Move)):
        return
    cdef Move* pushes = <Move*>searcher.solution.items
    cdef Arrival arrival
    cdef size_t count = 0
    while forward:
        arrival = arrival_at(&searcher.reached, forward)[0]
        pushes[count], forward = arrival.move, arrival.parent
        count += 1
    reverse(pushes, count)
    while backward:
        arrival = arrival_at(&searcher.reached, backward)[0]
        pushes[count], backward = undoing(&searcher.problem.grid, arrival.move), arrival.parent
        count += 1
    searcher.solution.count, searcher.best_cost = count, cost
