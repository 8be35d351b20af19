# Sets of cells, a bit for each.
#
# Code is written once over the fused type `Bits`. The fixed widths unroll and stay in registers;
# `WideBits` uses as many of its words as the board needs.

from libc.stdint cimport uint16_t, uint64_t


cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static __inline int lowest_bit(unsigned __int64 word) {
        unsigned long index;
    #ifdef _WIN64
        _BitScanForward64(&index, word);
    #else
        if (!_BitScanForward(&index, (unsigned long)word)) {
            _BitScanForward(&index, (unsigned long)(word >> 32));
            index += 32;
        }
    #endif
        return (int)index;
    }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit(uint64_t word) noexcept nogil  # `word` is not 0.


ctypedef uint64_t Word
ctypedef uint16_t Cell

cdef enum:
    MAX_CELLS = 65536
    MAX_WORDS = 1024
    NARROW_CELLS = 256  # The most that a fixed width holds.
    NARROW_WORDS = 4


cdef struct Bits64:
    Word word[1]


cdef struct Bits128:
    Word word[2]


cdef struct Bits256:
    Word word[4]


cdef struct WideBits:
    Word word[MAX_WORDS]


ctypedef fused Bits:
    Bits64
    Bits128
    Bits256
    WideBits


cdef inline int word_count(Bits* bits, int words) noexcept nogil:
    """Return how many words to loop over, given that the board needs `words`."""
    if Bits is WideBits:
        return words
    else:
        return sizeof(bits.word) // sizeof(Word)


cdef inline size_t word_of(Bits* bits, size_t cell) noexcept nogil:
    if Bits is Bits64:
        return 0
    else:
        return cell >> 6


cdef inline Word bit_of(size_t cell) noexcept nogil:
    return <Word>1 << (cell & 63)


cdef inline int count_bits(Word word) noexcept nogil:
    """Portable builds have no instruction for this."""
    word -= word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL)
    return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline unsigned has(Bits* bits, size_t cell) noexcept nogil:
    """Return 1 or 0."""
    return bits.word[word_of(bits, cell)] >> (cell & 63) & 1


cdef inline bint holds(const Word* cells, size_t cell) noexcept nogil:
    """Do the same for a bitboard that is stored with only the board's words."""
    return cells[cell >> 6] >> (cell & 63) & 1


cdef inline void toggle(Bits* bits, size_t cell) noexcept nogil:
    bits.word[word_of(bits, cell)] ^= bit_of(cell)


cdef inline void clear(Bits* bits, int words) noexcept nogil:
    cdef int i
    for i in range(word_count(bits, words)):
        bits.word[i] = 0


cdef inline void copy(Bits* bits, Bits* source, int words) noexcept nogil:
    cdef int i
    for i in range(word_count(bits, words)):
        bits.word[i] = source.word[i]
