# Random numbers that are the same on every platform (SplitMix64, by Steele, Lea and Flood).
#
# C leaves open the order in which operands are evaluated, so draw once in a statement.

from libc.stdint cimport uint64_t

ctypedef uint64_t RandomGenerator


cdef inline uint64_t draw(RandomGenerator* rng) noexcept nogil:
    rng[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = rng[0]
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline int below(RandomGenerator* rng, int end) noexcept nogil:
    return (draw(rng) >> 32) * <uint64_t>end >> 32


cdef inline int between(RandomGenerator* rng, int least, int most) noexcept nogil:
    return least + below(rng, most - least + 1)
