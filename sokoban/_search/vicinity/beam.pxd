# Everything that the search near a solution holds.
#
# Memory: 32 to 48 bytes for each position of a pass, and two layers.

from libc.stdint cimport int64_t, uint16_t, uint8_t

from sokoban._engine.board.bitboard cimport WideBits
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.board.grid cimport FORWARD
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.heuristics.matching cimport Matching, start_matching
from sokoban._engine.storage.hash_set cimport HashSet, NodeId
from sokoban._engine.storage.memory cimport Memory, Vector, allocate
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.successors.walks cimport Walks
from sokoban._engine.work cimport Work
from sokoban._search.vicinity.incumbent cimport Incumbent
from sokoban._search.vicinity.layer cimport Layer
from sokoban._search.vicinity.window cimport SPAN, Displaced, Window


cdef struct BestNode:
    # The best solution so far: the trail to `node`, and then the incumbent from move `time` on.
    NodeId node
    size_t time
    Cost saving


cdef struct Beam:
    Memory memory
    Problem problem
    Matching matchings[2]  # By search direction.
    Cost step_cost
    Cost guess  # At the cost of each move that is still needed, for ranking.
    Incumbent incumbent
    int64_t expansions
    Work work
    Work work_a_node

    # The pass.
    bint is_running
    bint was_crowded  # Some layer had to leave candidates out.
    size_t width
    int most_displaced
    Window window
    BestNode best_node
    Vector trail  # By node: the transition that led to it.
    HashSet seen
    Layer older  # Whose candidates fill the newer layer.
    Layer newer

    # The position at hand.
    Displaced displaced
    WideBits occupied
    WideBits region
    WideBits moves[4]
    Move* listed
    uint16_t* box_at  # By cell.
    Walks* walks
    uint16_t* steps  # By cell: the length of the player's walk there.


cdef inline void start_beam(Beam* beam) noexcept nogil:
    cdef Problem* problem = &beam.problem
    cdef Memory* memory = &beam.memory
    cdef int search_dir, count = problem.grid.box_count, cells = problem.grid.cell_count
    for search_dir in range(2):
        start_matching(
            &beam.matchings[search_dir], &problem.distances[search_dir], search_dir, count, memory
        )
    beam.window.has_box = <uint8_t*>allocate(memory, cells * SPAN)
    beam.listed = <Move*>allocate(memory, (4 * count + 1) * sizeof(Move))
    beam.box_at = <uint16_t*>allocate(memory, cells * sizeof(uint16_t))
    beam.walks = <Walks*>allocate(memory, count * sizeof(Walks))
    beam.steps = <uint16_t*>allocate(memory, (2 * cells + 1) * sizeof(uint16_t))
    beam.work_a_node = 150 + 25 * count + 6 * problem.grid.floor_count
    beam.work_a_node += count * count * problem.distances[FORWARD].row_length // 20
