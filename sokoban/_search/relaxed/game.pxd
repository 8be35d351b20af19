# One relaxed game, and the path of its depth-first search.

from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.string cimport memcpy

from sokoban._engine.board.bitboard cimport Bits, Cell, Word, clear, lowest_bit, toggle
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.board.spots cimport Spot, spot_facing
from sokoban._engine.deadlocks.patterns cimport Patterns
from sokoban._engine.storage.memory cimport Memory, Vector, reserve
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.relaxed.costs cimport Costs
from sokoban._search.relaxed.exits cimport Exits
from sokoban._search.relaxed.penalties cimport MAX_BOXES, BoxSet, Penalty
from sokoban._search.relaxed.potentials cimport Potentials

cdef enum:
    STOP = 4  # What a box may do besides move in a direction: leave from a goal.
    ACTIONS = 5
    NO_ACTION = -1


cdef enum Kind:
    START
    PUSH
    EXIT


cdef struct Step:
    # One step of the path. The cells that are occupied after it follow it in memory.
    Move move  # A push or pull, or the spot of a box that leaves.
    Kind kind
    Cell player


cdef struct Outlook:
    # What is known of the position after one action.
    Penalty refutation  # With the action's cost, it is over the budget, unless its amount is 0.
    uint32_t first  # In `Game.foreseen`: the penalties that have the moved box.
    uint32_t end


cdef struct Frame:
    # A position on the path, with no box that can leave for nothing. Its outlooks follow it in
    # memory, by box and action.
    Cell cells[MAX_BOXES]
    BoxSet boxes
    Cell player
    int budget
    BoxSet focus  # The boxes whose actions must be refuted.
    int action  # That is being searched: `ACTIONS` times the box, plus what it does.
    BoxSet has_outlook[ACTIONS]
    size_t patterns_seen
    # Where its part of each of the game's stacks begins.
    size_t first_penalty
    size_t first_foreseen
    size_t first_step


cdef struct Root:
    Cell player
    int price  # What the boxes would pay even if each were alone.
    int penalty  # Proved so far.


cdef struct Game:
    Memory memory
    Problem problem
    Potentials potentials
    Costs costs
    Exits exits
    Patterns patterns
    Root* roots  # The start or, going backward, each region that the player may end in.
    int root_count
    Root* root  # With the least bound.
    Vector frames
    Vector penalties  # That apply to each frame's position.
    Vector foreseen
    Vector steps
    uint8_t* box_at  # By cell, in the last frame.
    Move* listed
    bint is_cleared  # The path leads to an empty board, at the cost of the least bound.
    int64_t nodes
    Work work


cdef inline size_t frame_bytes(const Game* game) noexcept nogil:
    return sizeof(Frame) + ACTIONS * game.problem.grid.box_count * sizeof(Outlook)


cdef inline Frame* frame_at(const Game* game, size_t depth) noexcept nogil:
    return <Frame*>(game.frames.items + depth * frame_bytes(game))


cdef inline Outlook* outlook_of(const Frame* frame, int action) noexcept nogil:
    return <Outlook*>(frame + 1) + action


cdef inline size_t step_bytes(const Game* game) noexcept nogil:
    return (2 + game.problem.grid.words) * sizeof(Word)


cdef inline Step* step_at(const Game* game, size_t number) noexcept nogil:
    return <Step*>(game.steps.items + number * step_bytes(game))


cdef inline Word* cells_of(const Step* taken) noexcept nogil:
    return <Word*>taken + 2


cdef inline void add_step(Game* game, Step taken, Bits* occupied) noexcept nogil:
    if reserve(&game.memory, &game.steps, 1, step_bytes(game)):
        step_at(game, game.steps.count)[0] = taken
        memcpy(
            cells_of(step_at(game, game.steps.count)), occupied,
            game.problem.grid.words * sizeof(Word),
        )
        game.steps.count += 1


cdef inline Spot spot_in(const Game* game, const Frame* frame, int box) noexcept nogil:
    return spot_facing(&game.problem.spots, &game.problem.grid, frame.cells[box], frame.player)


cdef inline void lay_out(
    const Game* game, const Frame* frame, BoxSet boxes, Bits* occupied
) noexcept nogil:
    """Set the cells of some of a frame's boxes."""
    clear(occupied, game.problem.grid.words)
    while boxes:
        toggle(occupied, frame.cells[lowest_bit(boxes)])
        boxes &= boxes - 1
