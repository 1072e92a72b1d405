// The facts of the zlib and deflate formats (RFC 1950 and 1951) that both directions need.
#pragma once

#include "block.cuh"

namespace pragmatte::exr {

constexpr uint adler_modulus = 65521;

enum class BlockType : uint { Stored, Fixed, Dynamic };

/// The three alphabets. A block's header describes the other two with the first.
constexpr int length_symbols = 19;
constexpr int literal_symbols = 286;
constexpr int distance_symbols = 30;

constexpr int longest_code = 15;
constexpr int longest_length_code = 7;
constexpr int end_of_block = 256;
constexpr int shortest_match = 3;

/// The symbols that stand for a run of code lengths.
constexpr int repeat_last = 16;
constexpr int few_zeros = 17;
constexpr int many_zeros = 18;

/// The symbol whose code length a header gives in this place.
PRAGMATTE_INLINE int length_symbol_at(int place)
{
    constexpr uint8_t order[length_symbols] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    return order[place];
}

/// The numbers that a symbol stands for: a base, plus what so many further bits say.
struct Range {
    int base;
    int extra_bits;
};

PRAGMATTE_INLINE Range run_range(int symbol)
{
    return symbol == repeat_last ? Range{3, 2} : symbol == few_zeros ? Range{3, 3} : Range{11, 7};
}

PRAGMATTE_INLINE Range length_range(int symbol)
{
    const int step = symbol - end_of_block - 1;
    if (symbol == literal_symbols - 1)
        return {longest_match, 0};
    if (step < 8)
        return {shortest_match + step, 0};
    return {shortest_match + ((4 + step % 4) << (step / 4 - 1)), step / 4 - 1};
}

PRAGMATTE_INLINE Range distance_range(int symbol)
{
    if (symbol < 4)
        return {1 + symbol, 0};
    return {1 + ((2 + symbol % 2) << (symbol / 2 - 1)), symbol / 2 - 1};
}

/// Huffman codes are packed from their highest bit, and everything else from its lowest.
PRAGMATTE_INLINE uint reversed(uint bits, int count)
{
#ifdef __CUDACC__
    return __brev(bits) >> (32 - count);
#else
    uint result = 0;
    for (int bit = 0; bit < count; ++bit)
        result = result << 1 | (bits >> bit & 1);
    return result;
#endif
}

/// In a canonical code, the symbols take their turns by length and then by number.
struct Turn {
    /// How many used symbols come earlier.
    int rank;
    /// How many codes of the longest length those would fill, which is the next code, left-justified.
    uint code;
};

PRAGMATTE_INLINE Turn turn_of(int symbol, int length, const uint8_t* lengths, int count)
{
    Turn turn{};
    for (int other = 0; other < count; ++other) {
        const int others = lengths[other];
        if (others != 0 && others < length + (other < symbol)) {
            ++turn.rank;
            turn.code += 1u << (longest_code - others);
        }
    }
    return turn;
}

} // namespace pragmatte::exr
