# The solution where the two search directions have met.

from sokoban._engine.board.bitboard cimport Bits, Word, word_count
from sokoban._engine.board.grid cimport BACKWARD, FORWARD
from sokoban._engine.storage.memory cimport reserve
from sokoban._engine.successors.move_sets cimport Move, reverse, undoing
from sokoban._search.wavefront.searcher cimport Wavefront
from sokoban._search.wavefront.waves cimport (
    Edge, Frontier, Placement, Reached, Wave, edge_at, cells_of, cells_reached, depth_of,
    layer_end, placement_at, wave_at,
)


cdef inline void keep_meeting(Wavefront* searcher, int search_dir, Bits* width) noexcept nogil:
    """Record a solution. The last layer of this search direction is the first to meet the other."""
    cdef const Frontier* frontier = &searcher.frontiers[search_dir]
    cdef const Frontier* other = &searcher.frontiers[not search_dir]
    cdef const Wave* wave = wave_at(frontier, frontier.head, width)
    cdef size_t number = other.waves.count - 1
    cdef size_t[2] edges
    cdef int depth = 0
    while not meets(&searcher.reached, wave, not search_dir, width):
        wave = <Wave*>(cells_of(wave, width) + 1)
    while not coincide(wave, wave_at(other, number, width), width):
        number -= 1
    while layer_end(other, depth) <= number:
        depth += 1
    edges[search_dir] = wave.edge
    edges[not search_dir] = wave_at(other, number, width).edge
    keep_solution(searcher, edges[FORWARD], edges[BACKWARD], depth_of(frontier) + depth)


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
    Wavefront* searcher, size_t forward, size_t backward, int cost
) noexcept nogil:
    if not reserve(&searcher.memory, &searcher.solution, cost, sizeof(Move)):
        return
    cdef Move* pushes = <Move*>searcher.solution.items
    cdef Edge edge
    cdef size_t count = 0
    while forward:
        edge = edge_at(&searcher.reached, forward)[0]
        pushes[count], forward = edge.move, edge.parent
        count += 1
    reverse(pushes, count)
    while backward:
        edge = edge_at(&searcher.reached, backward)[0]
        pushes[count], backward = undoing(&searcher.problem.grid, edge.move), edge.parent
        count += 1
    searcher.solution.count, searcher.best_cost = count, cost
