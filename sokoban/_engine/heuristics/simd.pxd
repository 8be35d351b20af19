# Eight small numbers at once. Compilers turn each function here into one vector instruction.

from libc.stdint cimport int16_t

cdef enum:
    LANES = 8


cdef struct Lanes:
    int16_t lane[LANES]


cdef inline Lanes plus(Lanes lanes, int16_t amount) noexcept nogil:
    cdef int i
    for i in range(LANES):
        lanes.lane[i] += amount
    return lanes


cdef inline Lanes lesser(Lanes first, Lanes second) noexcept nogil:
    cdef int i
    for i in range(LANES):
        first.lane[i] = min(first.lane[i], second.lane[i])
    return first
