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


cdef struct OpenList:
    Vector buckets
    size_t lowest  # No bucket below it holds a node.
    size_t in_buckets
    Vector heap


cdef inline size_t waiting(const OpenList* open_list) noexcept nogil:
    return open_list.in_buckets + open_list.heap.count


cdef inline void enqueue(
    OpenList* open_list, Store* store, Cost priority, NodeId node
) noexcept nogil:
    invariant(priority >= 0)
    if priority >= MAX_BUCKETS:
        heap_push(&open_list.heap, store.memory, priority, node)
        return
    cdef size_t bucket = priority
    if bucket >= open_list.buckets.count and not add_buckets(open_list, store, bucket):
        return
    cdef NodeId* first = <NodeId*>open_list.buckets.items + bucket
    node_at(store, node).next_in_queue, first[0] = first[0], node
    open_list.lowest = min(open_list.lowest, bucket)
    open_list.in_buckets += 1


cdef inline bint add_buckets(OpenList* open_list, Store* store, size_t last) noexcept nogil:
    cdef Vector* buckets = &open_list.buckets
    cdef size_t extra = last + 64 - buckets.count
    if not reserve(store.memory, buckets, extra, sizeof(NodeId)):
        return False
    memset(<NodeId*>buckets.items + buckets.count, 0, extra * sizeof(NodeId))
    buckets.count += extra
    return True


cdef inline Cost least_priority(OpenList* open_list) noexcept nogil:
    """Some node must be waiting."""
    if not open_list.in_buckets:
        return heap_top(&open_list.heap).key
    while not (<NodeId*>open_list.buckets.items)[open_list.lowest]:
        open_list.lowest += 1
    return open_list.lowest


cdef inline NodeId dequeue(OpenList* open_list, const Store* store) noexcept nogil:
    """Some node must be waiting."""
    if not open_list.in_buckets:
        return heap_pop(&open_list.heap)
    cdef NodeId* first = <NodeId*>open_list.buckets.items + least_priority(open_list)
    cdef NodeId node = first[0]
    first[0] = node_at(store, node).next_in_queue
    invariant(node != 0)
    open_list.in_buckets -= 1
    return node


cdef inline void empty_open_list(OpenList* open_list) noexcept nogil:
    open_list.buckets.count = open_list.lowest = open_list.in_buckets = open_list.heap.count = 0
