# The partitioned bound as a heuristic, in both search directions. See `projections` for its proof.

from sokoban._engine.board.bitboard cimport Cell
from sokoban._engine.board.box cimport Box
from sokoban._search.push.node_store cimport Node
from sokoban._search.push.partitioning.ascent cimport Ascent
from sokoban._search.push.partitioning.partition cimport MAX_PARTITION_BOXES, STEP_COST
from sokoban._search.push.partitioning.projections cimport Projections, projected_cost


cdef struct PartitionedBound:
    Projections projections[2]  # By search direction.
    Ascent ascents[2]
    int iterations  # Of each ascent, when the tables were last settled.


cdef inline int partitioned_moves(
    const PartitionedBound* bound, int search_dir, const Box* boxes, const Node* child
) noexcept nogil:
    """Return 0 until the first round of ascent is over."""
    cdef const Projections* projections = &bound.projections[search_dir]
    cdef Cell[MAX_PARTITION_BOXES] cells
    cdef int i
    if not bound.iterations:
        return 0
    for i in range(projections.grid.box_count):
        cells[i] = boxes[i].cell
    cells[child.moved] = child.cell
    return (projected_cost(projections, cells, child.player, NULL) + STEP_COST - 1) // STEP_COST
