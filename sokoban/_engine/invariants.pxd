# C's `assert`. Python compiles extensions with NDEBUG, which removes it, and .ci/run turns it on.

cdef extern from "<assert.h>":
    void invariant "assert"(bint holds) noexcept nogil
