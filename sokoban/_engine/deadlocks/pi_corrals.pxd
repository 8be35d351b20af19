# PI-corral pruning.
#
# A corral is floor that the player cannot reach, with the boxes that fence it. Suppose that it
# needs work, that every push of a fence box that could ever come first goes inward, and that the
# player can make each of them now. Some such push is in every solution, and it commutes with all
# pushes before it, so it may as well be next. That keeps the fewest pushes, but not the fewest
# moves. It is used for pushes only.

from sokoban._engine.board.bitboard cimport Bits, WideBits, Word, clear, lowest_bit, word_count
from sokoban._engine.board.grid cimport FORWARD, Grid, opposite
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.successors.flood cimport flood, neighbours, shifted


cdef inline void keep_corral_pushes(
    const Problem* problem, Bits* occupied, Bits* region, Bits* pushes
) noexcept nogil:
    """Narrow all four directions' `pushes` to those into a PI-corral, if there is one."""
    cdef const Grid* grid = &problem.grid
    cdef Bits unseen, corral
    cdef Word any_unseen = 0
    cdef int i, j, words = word_count(region, grid.words)
    for i in range(words):
        unseen.word[i] = grid.floor[i] & ~(occupied.word[i] | region.word[i])
        any_unseen |= unseen.word[i]
    # Often all that is out of reach makes one corral, which needs no flood.
    if not any_unseen or keep_inward(problem, occupied, region, pushes, &unseen):
        return
    if Bits is WideBits:  # Floods cost much there, so they start only where a push leads.
        for i in range(words):
            unseen.word[i] &= entered_cells(grid, pushes, i)
    for i in range(words):
        while unseen.word[i]:
            flood(grid, occupied, 64 * i + lowest_bit(unseen.word[i]), &corral)
            for j in range(words):
                unseen.word[j] &= ~corral.word[j]
            if keep_inward(problem, occupied, region, pushes, &corral):
                return


cdef inline Word entered_cells(const Grid* grid, Bits* pushes, int i) noexcept nogil:
    cdef Word entered = 0
    cdef int direction
    for direction in range(4):
        entered |= shifted(grid, &pushes[direction], i, direction)
    return entered


cdef inline bint keep_inward(
    const Problem* problem, Bits* occupied, Bits* region, Bits* pushes, Bits* corral
) noexcept nogil:
    """If this floor lies in a PI-corral, keep only the pushes of its fence, and return True."""
    cdef Bits fence
    cdef int i, direction
    if not fence_in(problem, occupied, region, pushes, corral, &fence):
        return False
    if not needs_work(problem, corral, &fence):
        return False
    for direction in range(4):
        for i in range(word_count(region, problem.grid.words)):
            pushes[direction].word[i] &= fence.word[i]
    return True


cdef inline bint fence_in(
    const Problem* problem, Bits* occupied, Bits* region, Bits* pushes, Bits* corral, Bits* fence
) noexcept nogil:
    """Set the `fence`, and return whether it makes a PI-corral.

    Where a fence box has another way out, whatever lies beside it out of reach joins the corral.
    """
    cdef const Grid* grid = &problem.grid
    cdef Bits loose, room
    cdef Word beside
    cdef int i, j, words = word_count(region, grid.words)
    cdef bint has_grown = True
    clear(fence, words)
    while has_grown:
        for i in range(words):
            fence.word[i] |= neighbours(grid, corral, i) & occupied.word[i]
        if has_outward_push(grid, region, pushes, fence):
            return False
        if not find_loose(problem, pushes, corral, fence, &loose):
            return True
        has_grown = False
        for i in range(words):
            beside = neighbours(grid, &loose, i) & grid.floor[i]
            beside &= ~(region.word[i] | corral.word[i] | fence.word[i])
            has_grown |= beside != 0
            fence.word[i] |= beside & occupied.word[i]
            beside &= ~occupied.word[i]
            while beside:
                flood(grid, occupied, 64 * i + lowest_bit(beside), &room)
                beside &= ~room.word[i]
                for j in range(words):
                    corral.word[j] |= room.word[j]
    return False


cdef inline bint has_outward_push(
    const Grid* grid, Bits* region, Bits* pushes, Bits* fence
) noexcept nogil:
    """A push into the player's region is outward however far the corral grows."""
    cdef Word boxes
    cdef int i, direction
    for i in range(word_count(fence, grid.words)):
        for direction in range(4):
            boxes = fence.word[i] & pushes[direction].word[i]
            if boxes & shifted(grid, region, i, opposite(direction)):
                return True
    return False


cdef inline bint find_loose(
    const Problem* problem, Bits* pushes, Bits* corral, Bits* fence, Bits* loose
) noexcept nogil:
    """Find the fence boxes with a possible first push that is not inward, or not open now."""
    cdef const Grid* grid = &problem.grid
    cdef Bits enclosed
    cdef Word boxes, found = 0
    cdef int i, direction, words = word_count(fence, grid.words)
    for i in range(words):
        enclosed.word[i] = corral.word[i] | fence.word[i]
    for i in range(words):
        boxes = 0
        for direction in range(4):
            boxes |= problem.distances[FORWARD].movable[4 * i + direction] & ~(
                shifted(grid, &enclosed, i, direction)
                | shifted(grid, fence, i, opposite(direction))
                | shifted(grid, corral, i, opposite(direction)) & pushes[direction].word[i]
            )
        loose.word[i] = boxes & fence.word[i]
        found |= loose.word[i]
    return found != 0


cdef inline bint needs_work(const Problem* problem, Bits* corral, Bits* fence) noexcept nogil:
    cdef const Grid* grid = &problem.grid
    cdef Word empty_targets = 0, stray_boxes = 0
    cdef int i
    for i in range(word_count(fence, grid.words)):
        empty_targets |= corral.word[i] & grid.targets[i]
        stray_boxes |= fence.word[i] & ~grid.targets[i]
    return stray_boxes != 0 or empty_targets != 0 and not problem.boxes_may_leave
