# The positions that a beam keeps after a number of moves, and the moves that they offer.
#
# Offers queue by how many strays they leave, and the queues take turns. Otherwise positions far
# from the course, which often look good and lead nowhere, would crowd out those near it.
#
# Memory: 8 bytes a box for each position, and 32 bytes an offer.

from libc.stdint cimport uint16_t, uint32_t, uint8_t

from sokoban._engine.board.box cimport Box
from sokoban._engine.board.cost cimport Cost
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.heap cimport heap_pop, heap_push
from sokoban._engine.storage.memory cimport Memory, Vector, discard, reserve

cdef enum:
    MAX_STRAYS = 8


cdef struct Offer:
    Cost spent  # Up to the move, with the walk to it.
    uint32_t parent  # Its place in the layer.
    uint16_t moved  # Which box.
    uint8_t direction
    uint8_t needs_rematch


cdef struct Layer:
    NodeId first  # Its positions are numbered on from here.
    Vector boxes
    Vector offers
    Vector queues[MAX_STRAYS + 1]
    size_t waiting
    int turn


cdef inline Box* boxes_at(const Layer* layer, size_t place, int box_count) noexcept nogil:
    return <Box*>layer.boxes.items + place * box_count


cdef inline void empty_layer(Layer* layer, NodeId first) noexcept nogil:
    cdef int strays
    layer.first = first
    layer.boxes.count = layer.offers.count = layer.waiting = layer.turn = 0
    for strays in range(MAX_STRAYS + 1):
        layer.queues[strays].count = 0


cdef inline void discard_layer(Layer* layer, Memory* memory) noexcept nogil:
    cdef int strays
    discard(memory, &layer.boxes)
    discard(memory, &layer.offers)
    for strays in range(MAX_STRAYS + 1):
        discard(memory, &layer.queues[strays])


cdef inline void add_offer(
    Layer* layer, Memory* memory, Offer offer, int strays, Cost rank
) noexcept nogil:
    if reserve(memory, &layer.offers, 1, sizeof(Offer)):
        (<Offer*>layer.offers.items)[layer.offers.count] = offer
        heap_push(&layer.queues[strays], memory, rank, layer.offers.count)
        layer.offers.count += 1
        layer.waiting += 1


cdef inline Offer take_offer(Layer* layer) noexcept nogil:
    """Return an offer that rejoins the course, or else the best whose turn it is. One must wait."""
    cdef int strays = 0
    while not layer.queues[strays].count:
        strays = 1 + layer.turn % MAX_STRAYS
        layer.turn += not layer.queues[strays].count
    layer.waiting -= 1
    return (<Offer*>layer.offers.items)[heap_pop(&layer.queues[strays])]
