// Making the Huffman codes of a deflate block, and writing bits.
#pragma once

#include "zlib.cuh"

namespace pragmatte::exr {

/// A symbol and the extra bits that follow it.
struct Coded {
    int symbol;
    int extra_bits;
    uint extra;
};

PRAGMATTE_INLINE Coded coded_length(int length)
{
    if (length == longest_match)
        return {literal_symbols - 1, 0, 0};
    const uint step = length - shortest_match;
    const int extra_bits = max(highest_bit(step | 1) - 2, 0);
    return {end_of_block + 1 + 4 * extra_bits + int(step >> extra_bits), extra_bits, low_bits(step, extra_bits)};
}

PRAGMATTE_INLINE Coded coded_distance(int distance)
{
    const uint step = distance - 1;
    const int extra_bits = max(highest_bit(step | 1) - 1, 0);
    return {2 * extra_bits + int(step >> extra_bits), extra_bits, low_bits(step, extra_bits)};
}

/// What a header says for one of its code lengths. The symbol is -1 where the length is part of an earlier one's run.
PRAGMATTE_INLINE Coded coded_code_length(const uint8_t* lengths, int count, int index)
{
    const int length = lengths[index];
    int start = index;
    while (start > 0 && lengths[start - 1] == length)
        --start;
    // A length that is not 0 must be said once before it can be repeated.
    if (length != 0 && index == start++)
        return {length, 0, 0};
    const int longest_run = length == 0 ? 138 : 6;
    start += (index - start) / longest_run * longest_run;
    int end = index + 1;
    while (end < min(count, start + longest_run) && lengths[end] == length)
        ++end;
    const int run = end - start;
    if (run < 3)
        return {length, 0, 0};
    const int symbol = length != 0 ? repeat_last : run < run_range(many_zeros).base ? few_zeros : many_zeros;
    const Range range = run_range(symbol);
    return {index == start ? symbol : -1, range.extra_bits, uint(run - range.base)};
}

/// Scratch in shared memory for making a code. The leaves come first, by rising weight, and the root is last.
class HuffmanTree {
public:
    /// Sets the length and the code of each symbol from the counts, of which two or more are not 0. Waits for the
    /// block.
    PRAGMATTE_INLINE void make_code(const uint* counts, int symbols, int longest, uint8_t* lengths, uint16_t* codes)
    {
        __syncthreads();
        const int leaves = sort_leaves(counts, symbols);
        // Giving the rarest symbols more weight flattens the tree, until it is no deeper than a code may be long.
        bool is_too_deep = true;
        for (uint least_weight = 1; is_too_deep; least_weight *= 2) {
            for (int leaf = thread(); leaf < leaves; leaf += block_threads)
                weights_[leaf] = uint16_t(max(counts[symbols_[leaf]], least_weight));
            __syncthreads();
            if (thread() == 0)
                join(leaves);
            __syncthreads();
            int deepest = 0;
            for (int leaf = thread(); leaf < leaves; leaf += block_threads) {
                int depth = 0;
                for (int node = leaf; node != 2 * leaves - 2; node = parents_[node])
                    ++depth;
                lengths[symbols_[leaf]] = uint8_t(depth);
                deepest = max(deepest, depth);
            }
            is_too_deep = __syncthreads_or(deepest > longest);
        }
        for (int leaf = thread(); leaf < leaves; leaf += block_threads) {
            const int symbol = symbols_[leaf];
            const int length = lengths[symbol];
            const uint code = turn_of(symbol, length, lengths, symbols).code >> (longest_code - length);
            codes[symbol] = uint16_t(reversed(code, length));
        }
        __syncthreads();
    }

private:
    PRAGMATTE_INLINE int sort_leaves(const uint* counts, int symbols)
    {
        uint used = 0;
        for (int symbol = thread(); symbol < symbols; symbol += block_threads) {
            const uint count = counts[symbol];
            if (count == 0)
                continue;
            int rank = 0;
            for (int other = 0; other < symbols; ++other)
                rank += counts[other] != 0 && counts[other] < count + (other < symbol);
            symbols_[rank] = uint16_t(symbol);
            ++used;
        }
        return int(scan_block(used).total);
    }

    /// Huffman's method. New nodes are made in rising weight too, so the lightest is the next leaf or the next node.
    PRAGMATTE_INLINE void join(int leaves)
    {
        int leaf = 0;
        int node = leaves;
        for (int parent = leaves; parent < 2 * leaves - 1; ++parent) {
            uint weight = 0;
            PRAGMATTE_UNROLL
            for (int side = 0; side < 2; ++side) {
                const bool takes_leaf = leaf < leaves && (node == parent || weights_[leaf] <= weights_[node]);
                const int child = takes_leaf ? leaf++ : node++;
                parents_[child] = uint16_t(parent);
                weight += weights_[child];
            }
            weights_[parent] = uint16_t(weight);
        }
    }

    uint16_t symbols_[literal_symbols];
    uint16_t weights_[2 * literal_symbols];
    uint16_t parents_[2 * literal_symbols];
};

/// Adds bits to words that started as zeros, which other threads may be adding to as well.
class BitWriter {
public:
    PRAGMATTE_INLINE BitWriter(uint* words, uint position) : word_(words + position / 32), count_(int(position % 32)) {}
    PRAGMATTE_INLINE ~BitWriter()
    {
        if (pending_ != 0)
            atomicOr(word_, uint(pending_));
    }

    PRAGMATTE_INLINE void put(uint bits, int count)
    {
        pending_ |= uint64_t{bits} << count_;
        count_ += count;
        if (count_ >= 32) {
            atomicOr(word_++, uint(pending_));
            pending_ >>= 32;
            count_ -= 32;
        }
    }

private:
    uint* word_;
    uint64_t pending_ = 0;
    int count_;
};

} // namespace pragmatte::exr
