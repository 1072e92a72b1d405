// EXR's own Huffman code, which PIZ and DWA use. A stream is a header, the code lengths of a range of 16-bit symbols,
// and the codes. The last symbol of the range is special: the byte after it says how often the value before repeats.
// The code is canonical, with the longest codes lowest, and everything is packed from its highest bit.
#pragma once

#include "chain.cuh"

namespace pragmatte::exr {

/// A little-endian number at any address.
PRAGMATTE_INLINE uint number_at(const uint8_t* bytes, int size)
{
    uint number = 0;
    for (int index = 0; index < size; ++index)
        number |= uint{bytes[index]} << 8 * index;
    return number;
}

/// Lives in shared memory, but for the job's list of symbols.
class HuffmanCode {
public:
    /// Returns the size of the table of lengths, or 0 if it is not that of a complete code. Waits for the block.
    PRAGMATTE_INLINE uint read(const Packed& table, uint first_symbol, uint run_symbol, const HuffmanJob& job)
    {
        if (thread() < field_values)
            ranks_[thread()] = 0;
        if (thread() == 0)
            run_length_ = 0;
        __syncthreads();
        if (thread() < 32) {
            const uint size = rank_symbols(table, first_symbol, run_symbol, nullptr);
            if (thread() == 0)
                table_size_ = assign_codes(symbol_room(job.count)) ? size : 0;
        }
        __syncthreads();
        if (table_size_ == 0)
            return 0;
        if (thread() < 32)
            rank_symbols(table, first_symbol, run_symbol, job.symbols);
        for (uint prefix = thread(); prefix < 1 << prefix_bits; prefix += block_threads)
            least_lengths_[prefix] = uint8_t(search(prefix << (32 - prefix_bits) | ~0u >> prefix_bits, shortest_));
        __syncthreads();
        return table_size_;
    }

    /// These take the bits that start with a code. The rank is the place of its symbol in the list.
    PRAGMATTE_INLINE int length(uint bits) const { return search(bits, least_lengths_[bits >> (32 - prefix_bits)]); }
    PRAGMATTE_INLINE uint rank(uint bits, int length) const { return rank_offsets_[length] + (bits >> (32 - length)); }
    PRAGMATTE_INLINE bool is_run(uint bits) const { return bits >> (32 - run_length_) == run_code_; }
    PRAGMATTE_INLINE int run_length() const { return run_length_; }

private:
    /// The format allows 58 bits, but no chunk has enough values for a code of more than these.
    static constexpr int longest = 32;
    static constexpr int prefix_bits = 12;
    /// A field of the table has six bits. From `short_gap` on it skips unused symbols: two or more, or else six and as
    /// many as the next byte says.
    static constexpr int field_values = 64;
    static constexpr uint short_gap = 59;
    static constexpr uint long_gap = 63;

    PRAGMATTE_INLINE int search(uint bits, int length) const
    {
        while (bits < first_codes_[length])
            ++length;
        return length;
    }

    /// A field and the byte after it.
    static PRAGMATTE_INLINE uint fourteen_bits(const Packed& table, uint at)
    {
        uint bits = 0;
        for (uint byte = at / 8; byte < at / 8 + 3; ++byte)
            bits = bits << 8 | (byte < table.size ? table.bytes[byte] : 0);
        return low_bits(bits >> (10 - at % 8), 14);
    }

    /// One warp gives each symbol the next rank for its length, and lists it there if there is a list. It takes up to
    /// 32 fields at once, as far as the first long gap. Returns the size of the table, or 0 if that overshoots.
    PRAGMATTE_INLINE uint rank_symbols(const Packed& table, uint symbol, uint run_symbol, uint16_t* list)
    {
        uint at = 0;
        while (symbol <= run_symbol) {
            const uint bits = fourteen_bits(table, at + 6 * lane());
            const uint field = bits >> 8;
            const uint covered = field == long_gap ? 6 + (bits & 0xff) : field >= short_gap ? 2 + field - short_gap : 1;
            const uint next = symbol + scan_warp(covered);
            const uint last_lanes = __ballot_sync(all_lanes, field == long_gap || next > run_symbol || lane() == 31);
            const int last_lane = __ffs(int(last_lanes)) - 1;

            const uint length = lane() <= last_lane && field < short_gap ? field : 0;
            const uint peers = __match_any_sync(all_lanes, length);
            const uint rank = ranks_[length] + __popc(low_bits(peers, lane()));
            __syncwarp();
            if (lane() == highest_bit(peers))
                ranks_[length] = rank + 1;
            if (length != 0 && list)
                list[rank] = uint16_t(next - 1);
            if (length != 0 && !list && next - 1 == run_symbol)
                run_length_ = int(length);
            __syncwarp();
            at += __shfl_sync(all_lanes, 6 * (lane() + 1) + (field == long_gap ? 8 : 0), last_lane);
            symbol = __shfl_sync(all_lanes, next, last_lane);
        }
        return symbol == run_symbol + 1 ? (at + 7) / 8 : 0;
    }

    /// Turns the count of each length into its first rank and its first code.
    PRAGMATTE_INLINE bool assign_codes(uint room)
    {
        for (int length = longest + 1; length < field_values; ++length)
            if (ranks_[length] != 0)
                return false;
        uint code = 0;
        uint rank = 0;
        for (int length = longest; length > 0; --length) {
            const uint count = ranks_[length];
            if ((code + count) % 2 != 0)
                return false;
            if (count != 0)
                shortest_ = length;
            if (length == run_length_)
                run_code_ = code + count - 1;
            first_codes_[length] = code << (32 - length);
            rank_offsets_[length] = rank - code;
            ranks_[length] = rank;
            rank += count;
            code = (code + count) / 2;
        }
        return code == 1 && rank <= room && run_length_ != 0;
    }

    /// By length. The first codes are left-justified.
    uint ranks_[field_values];
    uint first_codes_[longest + 1];
    uint rank_offsets_[longest + 1];
    /// By the first bits of a code.
    uint8_t least_lengths_[1 << prefix_bits];
    int shortest_;
    int run_length_;
    uint run_code_;
    uint table_size_;
};

/// Every thread has the same state.
class HuffmanDecoder {
public:
    using Window = BitWindow<BitOrder::HighFirst>;

    struct Shared {
        HuffmanCode code;
        Window window;
    };

    PRAGMATTE_INLINE HuffmanDecoder(const HuffmanJob& job, Shared& shared) : job_(job), shared_(shared) {}

    /// Whether the stream gives exactly the output, which all threads then see.
    PRAGMATTE_INLINE bool run()
    {
        constexpr uint header_bytes = 20;
        if (job_.packed.size < header_bytes)
            return false;
        const uint first_symbol = number_at(job_.packed.bytes, 4);
        const uint run_symbol = number_at(job_.packed.bytes + 4, 4);
        const uint bits = number_at(job_.packed.bytes + 12, 4);
        if (first_symbol >= run_symbol || run_symbol > 0x10000)
            return false;
        const Packed table{job_.packed.bytes + header_bytes, job_.packed.size - header_bytes};
        const uint table_size = shared_.code.read(table, first_symbol, run_symbol, job_);
        if (table_size == 0 || table_size > table.size || bits > 8 * (table.size - table_size))
            return false;
        return decode({table.bytes + table_size, (bits + 7) / 8}, bits);
    }

private:
    /// A value with the run that follows it, if any, so that no thread needs its neighbour's values.
    struct Token {
        uint bits;
        int length;
        uint count;
        /// It starts with a run, or has an empty one. Encoders write neither.
        bool is_odd;
    };

    PRAGMATTE_INLINE Token next_token(uint& at) const
    {
        const uint bits = shared_.window.peek(at);
        Token token{bits, shared_.code.length(bits), 1, shared_.code.is_run(bits)};
        at += token.length;
        if (at < end_ && shared_.code.is_run(shared_.window.peek(at))) {
            at += shared_.code.run_length() + 8;
            token.count += shared_.window.peek(at - 8) >> 24;
            token.is_odd = token.is_odd || token.count == 1;
        }
        return token;
    }

    PRAGMATTE_INLINE Walk walk_from(uint start) const
    {
        Walk walk{start, 0, Stop::None};
        for (const uint limit = min(Window::slice().end, end_); walk.end < limit;)
            walk.count += next_token(walk.end).count;
        walk.stop = walk.end < end_ ? Stop::None : walk.end == end_ ? Stop::End : Stop::Fault;
        return walk;
    }

    PRAGMATTE_INLINE bool write(const Share& share, uint16_t* output) const
    {
        bool is_odd = false;
        for (uint at = share.start, done = 0; done < share.count;) {
            const Token token = next_token(at);
            const uint16_t value = job_.symbols[shared_.code.rank(token.bits, token.length)];
            is_odd = is_odd || token.is_odd;
            for (const uint end = done + token.count; done < end; ++done)
                output[share.first + done] = value;
        }
        return !__syncthreads_or(is_odd);
    }

    PRAGMATTE_INLINE bool decode(const Packed& codes, uint bits)
    {
        Patience patience(2 * job_.count);
        uint position = Window::first_bit(codes);
        uint written = 0;
        for (Stop stop = Stop::None; stop != Stop::End;) {
            const uint origin = shared_.window.load(codes, position);
            end_ = Window::first_bit(codes) + bits - origin;
            const Share share = follow_chain(Window::slice(), Window::guess(position - origin), patience,
                                             [this](uint at) { return walk_from(at); });
            stop = share.whole.stop;
            if (stop == Stop::Fault || share.whole.count > job_.count - written || !write(share, job_.output + written))
                return false;
            position = origin + share.whole.end;
            written += share.whole.count;
        }
        return written == job_.count;
    }

    const HuffmanJob& job_;
    Shared& shared_;
    /// Of the codes, from the start of the window.
    uint end_ = 0;
};

PRAGMATTE_INLINE bool decode_huffman(const HuffmanJob& job)
{
    __shared__ HuffmanDecoder::Shared shared;
    return HuffmanDecoder(job, shared).run();
}

} // namespace pragmatte::exr
