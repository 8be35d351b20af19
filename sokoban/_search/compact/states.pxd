# The positions that each search direction has reached, in the order of reaching them.
#
# Memory: a word for each, and 5 to 8 bytes in the index.

from libc.stdint cimport uint32_t, uint64_t

from sokoban._engine.board.packing cimport Placement, placement_hash
from sokoban._engine.storage.memory cimport Memory, Vector, allocate, append, release

cdef enum:
    MAX_BOXES = 5
    SIDES_SHIFT = 8 * MAX_BOXES
    TAG_BITS = 5
    MAX_STATES = 1 << 30 - TAG_BITS

# A placement, and above it four bits for each box: the sides that the player can walk to.
ctypedef uint64_t State
ctypedef uint32_t StateId  # Twice its number, from 1, plus its search direction.


cdef struct States:
    Vector reached[2]  # By search direction.
    uint32_t* slots  # Each is empty, or a `StateId` above a few bits of its placement's hash.
    size_t size
    size_t indexed  # The ids below this are in the slots.


cdef inline Placement placement_in(State state) noexcept nogil:
    return state & (<State>1 << SIDES_SHIFT) - 1


cdef inline State side_bit(int box, int side) noexcept nogil:
    return <State>1 << SIDES_SHIFT + 4 * box + side


cdef inline int search_dir_of(StateId id) noexcept nogil:
    return id & 1


cdef inline State state_of(const States* states, StateId id) noexcept nogil:
    return (<State*>states.reached[id & 1].items)[(id >> 1) - 1]


cdef inline uint32_t* first_slot(const States* states, State state) noexcept nogil:
    return states.slots + (<uint64_t>placement_hash(placement_in(state)) * states.size >> 32)


cdef inline uint32_t tag_of(State state) noexcept nogil:
    return placement_hash(placement_in(state)) >> 3 & (1 << TAG_BITS) - 1


cdef inline uint32_t* slot_for(const States* states, State sought) noexcept nogil:
    """Return the slot of the state with that placement and those sides, or else an empty one."""
    cdef uint32_t* slot = first_slot(states, sought)
    cdef State known
    while slot[0]:
        if slot[0] & (1 << TAG_BITS) - 1 == tag_of(sought):
            known = state_of(states, slot[0] >> TAG_BITS)
            if placement_in(known) == placement_in(sought) and known & sought == sought:
                break
        slot = slot + 1 if slot + 1 < states.slots + states.size else states.slots
    return slot


cdef inline StateId id_in(const uint32_t* slot) noexcept nogil:
    return slot[0] >> TAG_BITS


cdef inline void add_state(
    States* states, Memory* memory, uint32_t* slot, State state, int search_dir
) noexcept nogil:
    if append(memory, &states.reached[search_dir], &state, sizeof(State)):
        slot[0] = 2 * states.reached[search_dir].count + search_dir << TAG_BITS | tag_of(state)


cdef inline bint is_crowded(const States* states) noexcept nogil:
    return 5 * (states.reached[0].count + states.reached[1].count + 8 * MAX_BOXES) > 4 * states.size


cdef inline void enlarge(States* states, Memory* memory) noexcept nogil:
    """The old index goes first, so that the two are never held at once."""
    release(memory, states.slots)
    states.size += 4096 + (states.size * 3 if states.size < 1 << 20 else states.size // 2)
    states.slots, states.indexed = <uint32_t*>allocate(memory, states.size * sizeof(uint32_t)), 2
    memory.exhausted |= states.size > MAX_STATES


cdef inline bint index_another(States* states) noexcept nogil:
    """Put the next state in the enlarged index. Return False once all are there."""
    cdef StateId id = states.indexed
    cdef uint32_t* slot
    if not id or id >> 1 > max(states.reached[0].count, states.reached[1].count):
        states.indexed = 0
        return False
    if id >> 1 <= states.reached[id & 1].count:
        slot = first_slot(states, state_of(states, id))
        while slot[0]:
            slot = slot + 1 if slot + 1 < states.slots + states.size else states.slots
        slot[0] = id << TAG_BITS | tag_of(state_of(states, id))
    states.indexed += 1
    return True
