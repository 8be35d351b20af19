# Makes any solution shorter in moves, and no longer in pushes, at a cost that follows its search's.

from sokoban._engine.board.bitboard cimport Bits, Bits128, Bits256, Bits64, WideBits
from sokoban._engine.board.grid cimport Grid
from sokoban._engine.storage.memory cimport Memory, release_all
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.shortening.box_lines cimport Solution, measure_lines, read_pushes, write_pushes
from sokoban._search.shortening.interleaving cimport interleave
from sokoban._search.shortening.merging cimport merge_lines

cdef enum:
    LEAST_WORK = 300_000
    MOST_WORK = 40_000_000  # It cannot be interrupted.
    FIRST_WIDTH = 12
    MAX_WIDTH = 200
    MAX_BYTES = 1 << 26


cdef inline int shorten(
    const Grid* grid, Move* pushes, int count, Work search_work
) noexcept nogil:
    """Rewrite the pushes of a solution, and return how many are left."""
    cdef Memory memory = Memory(NULL, 0, MAX_BYTES, False)
    cdef Solution solution
    cdef WideBits scratch
    if count > 1 and read_pushes(&solution, grid, pushes, count, &memory):
        if grid.words == 1:
            shorten_lines(&solution, search_work, &memory, <Bits64*>&scratch)
        elif grid.words == 2:
            shorten_lines(&solution, search_work, &memory, <Bits128*>&scratch)
        elif grid.words <= 4:
            shorten_lines(&solution, search_work, &memory, <Bits256*>&scratch)
        else:
            shorten_lines(&solution, search_work, &memory, &scratch)
        count = write_pushes(&solution, pushes)
    release_all(&memory)
    return count


cdef inline void shorten_lines(
    Solution* solution, Work search_work, Memory* memory, Bits* scratch
) noexcept nogil:
    """The first round may cost a quarter of the search, and wider ones follow within a tenth."""
    cdef Work budget = min(LEAST_WORK + search_work // 4, <Work>MOST_WORK)
    cdef Work spare = min(search_work // 10, budget)
    cdef int width = FIRST_WIDTH
    if not measure_lines(solution, budget, scratch):
        return
    merge_lines(solution, budget, scratch)
    while width <= MAX_WIDTH and not memory.exhausted:
        interleave(solution, width, budget, memory, scratch)
        merge_lines(solution, solution.work + budget // 4, scratch)
        if 3 * solution.work > spare:
            return
        width *= 2
