# What a path costs, in pushes, moves or both.

from libc.stdint cimport int64_t

ctypedef int64_t Cost

cdef extern from *:
    # A second measure only breaks ties: the first is counted above its 32 bits.
    const Cost FIRST_MEASURE "((int64_t)1 << 32)"
