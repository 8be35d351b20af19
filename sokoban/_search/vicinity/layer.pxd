# The positions that a beam keeps after a number of moves, and the candidate moves from them.
#
# Candidates queue by how many displaced boxes they leave, and the queues take turns. Otherwise
# positions far from the incumbent, which often look good and lead nowhere, would crowd out those
# near it.
#
# Memory: 8 bytes a box for each position, and 32 bytes a candidate.

from libc.stdint cimport uint16_t, uint32_t, uint8_t

from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.heap cimport heap_pop, heap_push
from sokoban._engine.storage.memory cimport Memory, Vector, append

cdef enum:
    MAX_DISPLACED = 8


cdef struct Candidate:
    Cost spent  # Up to the move, with the walk to it.
    uint32_t parent  # Its place in the layer.
    uint16_t moved  # Which box.
    uint8_t direction
    uint8_t needs_rematch


cdef struct Layer:
    NodeId first  # Its positions are numbered on from here.
    Vector boxes
    Vector candidates
    Vector queues[MAX_DISPLACED + 1]
    size_t waiting
    int turn


cdef inline Box* boxes_at(const Layer* layer, size_t place, int box_count) noexcept nogil:
    return <Box*>layer.boxes.items + place * box_count


cdef inline void empty_layer(Layer* layer, NodeId first) noexcept nogil:
    cdef int displaced
    layer.first = first
    layer.boxes.count = layer.candidates.count = layer.waiting = layer.turn = 0
    for displaced in range(MAX_DISPLACED + 1):
        layer.queues[displaced].count = 0


cdef inline void add_candidate(
    Layer* layer, Memory* memory, Candidate candidate, int displaced, Cost rank
) noexcept nogil:
    if append(memory, &layer.candidates, &candidate, sizeof(Candidate)):
        heap_push(&layer.queues[displaced], memory, rank, layer.candidates.count - 1)
        layer.waiting += 1


cdef inline Candidate take_candidate(Layer* layer) noexcept nogil:
    """Return one that rejoins the incumbent, or else the best whose turn it is. One must wait."""
    cdef int displaced = 0
    while not layer.queues[displaced].count:
        displaced = 1 + layer.turn % MAX_DISPLACED
        layer.turn += not layer.queues[displaced].count
    layer.waiting -= 1
    return (<Candidate*>layer.candidates.items)[heap_pop(&layer.queues[displaced])]
