# A solution, as pushes from the start or as pulls from the end.
#
# Memory: 16 bytes a move.

from libc.stdint cimport uint8_t
from libc.string cimport strchr

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport BACKWARD, Grid, opposite, step, tile_direction
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.memory cimport Memory, Vector, append
from sokoban._engine.successors.rules cimport player_side


cdef struct Transition:
    # A walk, and then one move of a box.
    Cost spent  # From the beginning to the end of the walk.
    NodeId parent  # In a search's trail, the transition before it.
    Cell cell
    uint8_t direction


cdef struct Incumbent:
    # The last has no move. Going backward, its walk leads to the player's start.
    Vector transitions
    int search_dir
    Cost move_cost


cdef inline Transition* transition_at(const Vector* transitions, size_t place) noexcept nogil:
    return <Transition*>transitions.items + place


cdef inline size_t length_of(const Incumbent* incumbent) noexcept nogil:
    return incumbent.transitions.count - 1


cdef inline Cost cost_of(const Incumbent* incumbent) noexcept nogil:
    return transition_at(&incumbent.transitions, length_of(incumbent)).spent


cdef inline Cell player_before(
    const Grid* grid, int search_dir, const Transition* transition
) noexcept nogil:
    return step(grid, transition.cell, player_side(search_dir, transition.direction))


cdef inline Cell player_after(
    const Grid* grid, int search_dir, const Transition* transition
) noexcept nogil:
    return step(grid, player_before(grid, search_dir, transition), transition.direction)


cdef inline int moved_box(const Box* boxes, const Transition* transition) noexcept nogil:
    """The `boxes` are those of the position before it."""
    cdef int box = 0
    while boxes[box].cell != transition.cell:
        box += 1
    return box


cdef inline void read_moves(
    Incumbent* incumbent, const Grid* grid, const char* moves, Cost step_cost, Memory* memory
) noexcept nogil:
    """Take a legal solution in LURD."""
    cdef const char* letters = b"uldrULDR"
    cdef Transition transition = Transition(0, 0, grid.player, 0)
    cdef int letter
    while moves[0]:
        letter, moves = strchr(letters, moves[0]) - letters, moves + 1
        transition.direction = tile_direction(grid, letter % 4)
        transition.cell = step(grid, transition.cell, transition.direction)
        if letter >= 4:
            append(memory, &incumbent.transitions, &transition, sizeof(Transition))
        transition.spent += incumbent.move_cost if letter >= 4 else step_cost
    append(memory, &incumbent.transitions, &transition, sizeof(Transition))


cdef inline void turn_round(Incumbent* incumbent, const Grid* grid) noexcept nogil:
    """Make the pushes pulls."""
    cdef Transition* transitions = transition_at(&incumbent.transitions, 0)
    cdef size_t length = length_of(incumbent), i
    for i in range(length // 2):
        transitions[i], transitions[length - 1 - i] = transitions[length - 1 - i], transitions[i]
    for i in range(length):
        transitions[i].cell = step(grid, transitions[i].cell, transitions[i].direction)
        transitions[i].direction = opposite(transitions[i].direction)
        transitions[i].spent = cost_of(incumbent) - incumbent.move_cost - transitions[i].spent
    incumbent.search_dir = BACKWARD
