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
    MAX_BYTES = 1 << 23  # They come on top of a search's memory limit.


cdef struct Shortening:
    # `config.py` has the values, and says what they mean.
    bint merging
    int first_width
    int most_width
    Work least_work
    Work most_work


cdef inline int shorten(
    const Grid* grid, Move* pushes, int count, Work search_work, Shortening tuning
) noexcept nogil:
    """Rewrite the pushes of a solution, and return how many are left."""
    cdef Memory memory = Memory(NULL, 0, MAX_BYTES, False)
    cdef Solution solution
    cdef WideBits scratch
    if count > 1 and read_pushes(&solution, grid, pushes, count, &memory):
        if grid.words == 1:
            shorten_lines(&solution, search_work, tuning, &memory, <Bits64*>&scratch)
        elif grid.words == 2:
            shorten_lines(&solution, search_work, tuning, &memory, <Bits128*>&scratch)
        elif grid.words <= 4:
            shorten_lines(&solution, search_work, tuning, &memory, <Bits256*>&scratch)
        else:
            shorten_lines(&solution, search_work, tuning, &memory, &scratch)
        count = write_pushes(&solution, pushes)
    release_all(&memory)
    return count


cdef inline void shorten_lines(
    Solution* solution, Work search_work, Shortening tuning, Memory* memory, Bits* scratch
) noexcept nogil:
    """The first round may cost a quarter of the search, and wider ones follow within a tenth."""
    cdef Work budget = min(tuning.least_work + search_work // 4, tuning.most_work)
    cdef Work spare = min(search_work // 10, budget)
    cdef int width = tuning.first_width
    if not measure_lines(solution, budget, scratch):
        return
    merge_lines(solution, budget * tuning.merging, scratch)
    while width <= tuning.most_width and not memory.exhausted:
        interleave(solution, width, budget, memory, scratch)
        merge_lines(solution, (solution.work + budget // 4) * tuning.merging, scratch)
        if 3 * solution.work > spare:
            return
        width *= 2
