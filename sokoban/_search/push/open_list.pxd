# The nodes that wait to be expanded: least priority first, and the newest among equals.
#
# Small priorities index lists that are linked through the nodes, at 4 bytes a priority.
# Priorities with a tie-break in their low bits are too sparse for that, and go in a heap.

from libc.string cimport memset

from sokoban._engine.board.cost cimport Cost
from sokoban._engine.invariants cimport invariant
from sokoban._engine.storage.hash_set cimport NodeId
from sokoban._engine.storage.heap cimport heap_pop, heap_push, heap_top
from sokoban._engine.storage.memory cimport Vector, reserve
from sokoban._search.push.node_store cimport Store, node_at

cdef enum:
    MAX_BUCKETS = 1 << 16


cdef struct Frontier:
    Vector buckets
    size_t lowest  # No bucket below it holds a node.
    size_t in_buckets
    Vector heap


cdef inline size_t waiting(const Frontier* frontier) noexcept nogil:
    return frontier.in_buckets + frontier.heap.count


cdef inline void enqueue(
    Frontier* frontier, Store* store, Cost priority, NodeId node
) noexcept nogil:
    invariant(priority >= 0)
    if priority >= MAX_BUCKETS:
        heap_push(&frontier.heap, store.memory, priority, node)
        return
    cdef size_t bucket = priority
    if bucket >= frontier.buckets.count and not add_buckets(frontier, store, bucket):
        return
    cdef NodeId* first = <NodeId*>frontier.buckets.items + bucket
    node_at(store, node).next_in_queue, first[0] = first[0], node
    frontier.lowest = min(frontier.lowest, bucket)
    frontier.in_buckets += 1


cdef inline bint add_buckets(Frontier* frontier, Store* store, size_t last) noexcept nogil:
    cdef Vector* buckets = &frontier.buckets
    cdef size_t extra = last + 64 - buckets.count
    if not reserve(store.memory, buckets, extra, sizeof(NodeId)):
        return False
    memset(<NodeId*>buckets.items + buckets.count, 0, extra * sizeof(NodeId))
    buckets.count += extra
    return True


cdef inline Cost least_priority(Frontier* frontier) noexcept nogil:
    """Some node must be waiting."""
    if not frontier.in_buckets:
        return heap_top(&frontier.heap).key
    while not (<NodeId*>frontier.buckets.items)[frontier.lowest]:
        frontier.lowest += 1
    return frontier.lowest


cdef inline NodeId dequeue(Frontier* frontier, const Store* store) noexcept nogil:
    """Some node must be waiting."""
    if not frontier.in_buckets:
        return heap_pop(&frontier.heap)
    cdef NodeId* first = <NodeId*>frontier.buckets.items + least_priority(frontier)
    cdef NodeId node = first[0]
    first[0] = node_at(store, node).next_in_queue
    invariant(node != 0)
    frontier.in_buckets -= 1
    return node


cdef inline void empty_frontier(Frontier* frontier) noexcept nogil:
    frontier.buckets.count = frontier.lowest = frontier.in_buckets = frontier.heap.count = 0
