# The relaxed game's positions, and the steps between them.
#
# Memory: 16 bytes and a bitboard for each position, and 28 bytes for each step that waits.

from libc.stdint cimport uint32_t
from libc.string cimport memcmp

from sokoban._engine.board.bitboard cimport Cell, Word
from sokoban._engine.board.grid cimport scrambled
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.storage.hash_set cimport (
    HashSet, NodeId, Probe, insert_at, next_match, start_probe
)
from sokoban._engine.storage.memory cimport Memory, Vector
from sokoban._engine.successors.move_sets cimport Move
from sokoban._search.relaxed.exits cimport Exits
from sokoban._search.relaxed.potentials cimport Potentials


cdef enum Kind:
    START
    PUSH
    EXIT


cdef struct Step:
    NodeId parent
    Move move  # A push, or the spot of a box that leaves.
    Kind kind


cdef struct RelaxedNode:
    # The occupied cells follow it in memory.
    Step step
    Cell player
    Cell first_cell  # Of the player's region, which it names.


cdef struct Game:
    Memory memory
    Problem problem
    Potentials potentials
    Exits exits
    HashSet seen
    Vector positions
    size_t node_bytes
    Vector steps
    Vector queue  # A heap of steps: least reduced cost first, then fewest boxes.
    Move* pushes
    int reduced_cost  # No solution has a lower reduced cost.
    NodeId end  # The position with no boxes, once it is reached.


cdef inline RelaxedNode* node_at(const Game* game, size_t node) noexcept nogil:
    return <RelaxedNode*>(game.positions.items + node * game.node_bytes)


cdef inline Word* cells_of(const RelaxedNode* position) noexcept nogil:
    return <Word*>(position + 1)


cdef inline bint keep_node(Game* game) noexcept nogil:
    """Keep the position that was drafted after the last one, and return whether it is new."""
    cdef const RelaxedNode* position = node_at(game, game.positions.count)
    cdef const RelaxedNode* known
    cdef int words = game.problem.grid.words, i
    cdef uint32_t hash = position.first_cell
    for i in range(words):
        hash = scrambled(cells_of(position)[i] + scrambled(hash))
    cdef Probe probe = start_probe(&game.seen, hash)
    cdef NodeId match
    while match := next_match(&game.seen, &probe):
        known = node_at(game, match)
        if known.first_cell == position.first_cell and not memcmp(
            cells_of(known), cells_of(position), words * sizeof(Word)
        ):
            return False
    insert_at(&game.seen, probe, game.positions.count)
    game.positions.count += 1
    return True
