// The Huffman codes of a deflate block, as tables for decoding.
#pragma once

#include "zlib.cuh"

namespace pragmatte::exr {

enum class Alphabet { Lengths, Literals, Distances };

/// What a code means, in one word so that a look-up is one load.
class Meaning {
public:
    /// A plain symbol has none of these. `Long` is for the start of a code that is longer than the table's index.
    enum Kind : uint { Match = 1 << 5, End = 1 << 6, Invalid = 1 << 7, Long = 1 << 8 };

    Meaning() = default;
    PRAGMATTE_INLINE Meaning(uint kind, int code_bits = 0, Range range = {})
        : word_(uint(code_bits + range.extra_bits) | kind | uint(code_bits) << 12 | uint(range.base) << 16)
    {
    }

    PRAGMATTE_INLINE bool is(uint kinds) const { return (word_ & kinds) != 0; }
    /// Of the code and its extra bits.
    PRAGMATTE_INLINE int bits() const { return int(word_ & 31); }
    PRAGMATTE_INLINE uint base() const { return word_ >> 16; }
    /// Given the bits that start with the code.
    PRAGMATTE_INLINE uint value(uint next) const { return base() + (low_bits(next, bits()) >> (word_ >> 12 & 15)); }

private:
    uint word_;
};

/// Lives in shared memory.
template <Alphabet alphabet, int table_bits, int most_symbols>
class CodeTable {
public:
    /// Waits for the block. Like zlib it refuses a code with too many or too few symbols, unless it has only one.
    PRAGMATTE_INLINE bool build(const uint8_t* lengths, int count)
    {
        __syncthreads();
        // The last threads have the fewest symbols to sort.
        if (const int length = block_threads - thread(); length <= longest_code + 1)
            firsts_[length] = turn_of(0, length, lengths, count);
        for (int symbol = thread(); symbol < count; symbol += block_threads)
            if (lengths[symbol] != 0)
                sorted_[turn_of(symbol, lengths[symbol], lengths, count).rank] = uint16_t(symbol);
        __syncthreads();
        const Turn all = firsts_[longest_code + 1];
        const bool is_trivial = alphabet != Alphabet::Lengths && all.rank <= 1 && all.rank == firsts_[2].rank;
        if (all.code != 1u << longest_code && !is_trivial)
            return false;
        for (int bits = thread(); bits < 1 << table_bits; bits += block_threads)
            table_[bits] = search(bits, 1, table_bits);
        __syncthreads();
        return true;
    }

    PRAGMATTE_INLINE Meaning decode(uint bits) const
    {
        const Meaning meaning = table_[low_bits(bits, table_bits)];
        return meaning.is(Meaning::Long) ? search(bits, table_bits + 1, longest_code) : meaning;
    }

private:
    PRAGMATTE_INLINE Meaning search(uint bits, int shortest, int longest) const
    {
        const uint code = reversed(bits, longest_code);
        for (int length = shortest; length <= longest; ++length)
            if (code < firsts_[length + 1].code) {
                const Turn first = firsts_[length];
                return meaning_of(sorted_[first.rank + ((code - first.code) >> (longest_code - length))], length);
            }
        return longest == longest_code ? Meaning::Invalid : Meaning::Long;
    }

    static PRAGMATTE_INLINE Meaning meaning_of(int symbol, int length)
    {
        if (alphabet == Alphabet::Distances)
            return symbol < distance_symbols ? Meaning(0, length, distance_range(symbol)) : Meaning::Invalid;
        if (symbol < end_of_block)
            return {0, length, {symbol, 0}};
        if (symbol == end_of_block)
            return {Meaning::End, length};
        return symbol < literal_symbols ? Meaning(Meaning::Match, length, length_range(symbol)) : Meaning::Invalid;
    }

    Meaning table_[1 << table_bits];
    /// By length, the turn of its first symbol.
    Turn firsts_[longest_code + 2];
    uint16_t sorted_[most_symbols];
};

} // namespace pragmatte::exr
