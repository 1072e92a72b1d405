// Inflates zlib streams, each with one block. The threads find their tokens as in chain.cuh and mark them in a tile of
// the output. Then each byte of a match points at the byte that it copies, and the pointers are followed by doubling.
#include "chain.cuh"
#include "inflate_codes.cuh"

namespace pragmatte::exr {
namespace inflating {

using Window = BitWindow<BitOrder::LowFirst>;

/// The fixed code has two symbols in each alphabet that may not be used.
constexpr int fixed_literals = 288;
constexpr int fixed_distances = 32;
/// No block's header is longer.
constexpr int header_words = 160;
/// Reading a header takes about as long as this many rounds of a chain.
constexpr int header_rounds = 8;

/// A tile is resolved in batches, in which each thread has a few bytes so that their loads overlap.
constexpr int bytes_in_thread = 8;
constexpr int batch_bytes = bytes_in_thread * block_threads;
constexpr int tile_bytes = 6 * batch_bytes;

/// A tile's entry is 0 within a match, `literal_mark` and a byte, or `match_mark` and the distance less 1. A match is
/// marked where it starts and at each multiple of 32, so that a warp finds the marks of all its bytes.
constexpr uint literal_mark = 0x100;
constexpr uint match_mark = 0x8000;

struct Shared {
    Window window;
    CodeTable<Alphabet::Lengths, longest_length_code, length_symbols> length_codes;
    CodeTable<Alphabet::Literals, 10, fixed_literals> literal_codes;
    CodeTable<Alphabet::Distances, 8, fixed_distances> distance_codes;
    uint8_t lengths[fixed_literals + fixed_distances];
    /// Where a header ends in the window, or 0 if it is invalid.
    uint header_end;
    uint16_t tile[tile_bytes];
};

struct Token {
    Stop stop;
    /// Of its output.
    uint length;
    /// Its entry in a tile.
    uint mark;
};

/// Every thread has the same state, and every function waits for the block unless it is const.
class Inflater {
public:
    PRAGMATTE_INLINE Inflater(const InflateJob& job, Shared& shared)
        : job_(job), shared_(shared), patience_(job.size), position_(Window::first_bit(job.packed) + 16),
          end_(Window::first_bit(job.packed) + 8 * (job.packed.size - 4))
    {
    }

    /// Whether the blocks between zlib's header and its checksum give exactly the output.
    PRAGMATTE_INLINE bool run()
    {
        for (int index = thread(); index < tile_bytes; index += block_threads)
            shared_.tile[index] = 0;
        for (bool is_last = false; !is_last;) {
            if (position_ >= end_ || !patience_.spend(header_rounds))
                return false;
            origin_ = shared_.window.load(job_.packed, position_, header_words);
            is_last = take(1) != 0;
            const BlockType type = BlockType(take(2));
            if (!(type == BlockType::Stored ? copy_stored_block() : read_codes(type) && decode_block()))
                return false;
        }
        return written_ == job_.size && (position_ + 7) / 8 == end_ / 8;
    }

private:
    PRAGMATTE_INLINE uint take(int bits)
    {
        position_ += bits;
        return low_bits(shared_.window.peek(position_ - bits - origin_), bits);
    }

    PRAGMATTE_INLINE bool copy_stored_block()
    {
        position_ = (position_ + 7) / 8 * 8;
        const uint size = take(16);
        if (take(16) != (size ^ 0xffff) || position_ + 8 * size > end_ || size > job_.size - written_)
            return false;
        const uint8_t* source = job_.packed.bytes + (position_ - Window::first_bit(job_.packed)) / 8;
        for (uint index = thread(); index < size; index += block_threads)
            job_.output[written_ + index] = source[index];
        position_ += 8 * size;
        written_ += size;
        return true;
    }

    PRAGMATTE_INLINE bool read_codes(BlockType type)
    {
        int literals = fixed_literals;
        int distances = fixed_distances;
        if (type == BlockType::Fixed) {
            for (int symbol = thread(); symbol < literals + distances; symbol += block_threads)
                shared_.lengths[symbol] = symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : symbol < 288 ? 8 : 5;
        } else {
            literals = 257 + int(take(5));
            distances = 1 + int(take(5));
            if (type != BlockType::Dynamic || literals > literal_symbols || distances > distance_symbols ||
                !read_lengths(literals + distances))
                return false;
        }
        return shared_.literal_codes.build(shared_.lengths, literals) &&
               shared_.distance_codes.build(shared_.lengths + literals, distances);
    }

    PRAGMATTE_INLINE bool read_lengths(int count)
    {
        const int given = 4 + int(take(4));
        if (thread() < length_symbols)
            shared_.lengths[length_symbol_at(thread())] =
                thread() < given ? shared_.window.peek(position_ - origin_ + 3 * thread()) & 7 : 0;
        position_ += 3 * given;
        if (!shared_.length_codes.build(shared_.lengths, length_symbols))
            return false;
        if (thread() == 0)
            shared_.header_end = expand_lengths(position_ - origin_, count);
        __syncthreads();
        position_ = origin_ + shared_.header_end;
        return shared_.header_end != 0;
    }

    PRAGMATTE_INLINE uint expand_lengths(uint at, int count) const
    {
        uint8_t length = 0;
        for (int done = 0; done < count;) {
            const uint bits = shared_.window.peek(at);
            const Meaning meaning = shared_.length_codes.decode(bits);
            const int symbol = int(meaning.base());
            const Range run = symbol < repeat_last ? Range{1, 0} : run_range(symbol);
            const int end = done + run.base + int(low_bits(bits >> meaning.bits(), run.extra_bits));
            if (end > count || (symbol == repeat_last && done == 0))
                return 0;
            length = symbol < repeat_last ? symbol : symbol == repeat_last ? length : 0;
            while (done < end)
                shared_.lengths[done++] = length;
            at += meaning.bits() + run.extra_bits;
        }
        return at;
    }

    PRAGMATTE_INLINE Token next_token(uint& at) const
    {
        const uint bits = shared_.window.peek(at);
        const Meaning first = shared_.literal_codes.decode(bits);
        at += first.bits();
        if (!first.is(Meaning::Match | Meaning::End | Meaning::Invalid))
            return {Stop::None, 1, literal_mark | first.base()};
        if (!first.is(Meaning::Match))
            return {first.is(Meaning::End) ? Stop::End : Stop::Fault, 0, 0};
        const uint more_bits = shared_.window.peek(at);
        const Meaning second = shared_.distance_codes.decode(more_bits);
        at += second.bits();
        return {second.is(Meaning::Invalid) ? Stop::Fault : Stop::None, first.value(bits),
                match_mark | (second.value(more_bits) - 1)};
    }

    PRAGMATTE_INLINE Walk walk_from(uint start) const
    {
        Walk walk{start, 0, Stop::None};
        while (walk.end < Window::slice().end && walk.stop == Stop::None) {
            const Token token = next_token(walk.end);
            walk.count += token.length;
            walk.stop = token.stop;
        }
        return walk;
    }

    PRAGMATTE_INLINE bool decode_block()
    {
        for (Stop stop = Stop::None; stop != Stop::End;) {
            if (position_ >= end_)
                return false;
            origin_ = shared_.window.load(job_.packed, position_);
            const Share share = follow_chain(Window::slice(), Window::guess(position_ - origin_), patience_,
                                             [this](uint start) { return walk_from(start); });
            stop = share.whole.stop;
            if (stop == Stop::Fault || share.whole.count > job_.size - written_ || !write(share))
                return false;
            position_ = origin_ + share.whole.end;
        }
        return true;
    }

    /// Returns false if a match reaches before the start of the output.
    PRAGMATTE_INLINE bool write(const Share& share)
    {
        uint at = share.start;
        uint place = share.first;
        Token token{};
        for (uint tile_start = 0; tile_start < share.whole.count; tile_start += tile_bytes) {
            const uint size = min(share.whole.count - tile_start, uint{tile_bytes});
            for (const uint end = min(share.first + share.count, tile_start + size); place < end;) {
                if (token.length == 0)
                    token = next_token(at);
                shared_.tile[place - tile_start] = uint16_t(token.mark);
                const uint step = min(token.length, 32 - place % 32);
                place += step;
                token.length -= step;
            }
            __syncthreads();
            for (uint done = 0; done < size; done += batch_bytes)
                if (!write_batch(&shared_.tile[done], int(min(size - done, uint{batch_bytes}))))
                    return false;
        }
        return true;
    }

    /// The byte for an entry of a batch, or `match_mark` and the earlier entry that has it. It waits for the warp.
    PRAGMATTE_INLINE uint source_of(const uint16_t* batch, int index, int size, bool& is_too_far) const
    {
        const uint own = batch[index];
        const int marked_lane = highest_bit((__ballot_sync(all_lanes, own != 0) & all_lanes >> (31 - lane())) | 1);
        const uint mark = __shfl_sync(all_lanes, own, marked_lane);
        if (index >= size || (mark & match_mark) == 0)
            return mark & 0xff;
        const int distance = int(mark - match_mark) + 1;
        // A run of one byte points at its start at once.
        const int source = distance == 1 ? index - (lane() - marked_lane) - 1 : index - distance;
        if (source >= 0)
            return match_mark | uint(source);
        is_too_far = is_too_far || int(written_) + source < 0;
        return job_.output[max(int(written_) + source, 0)];
    }

    /// Appends a batch to the output, and clears it.
    PRAGMATTE_INLINE bool write_batch(uint16_t* batch, int size)
    {
        const auto index = [](int number) { return number * block_threads + thread(); };
        uint entries[bytes_in_thread];
        bool is_too_far = false;
        PRAGMATTE_UNROLL
        for (int number = 0; number < bytes_in_thread; ++number)
            entries[number] = source_of(batch, index(number), size, is_too_far);
        for (;;) {
            uint any = 0;
            PRAGMATTE_UNROLL
            for (int number = 0; number < bytes_in_thread; ++number)
                any |= batch[index(number)] = uint16_t(entries[number]);
            if (!__syncthreads_or(int(any & match_mark)))
                break;
            PRAGMATTE_UNROLL
            for (int number = 0; number < bytes_in_thread; ++number)
                if (entries[number] & match_mark)
                    entries[number] = batch[entries[number] - match_mark];
            __syncthreads();
        }
        PRAGMATTE_UNROLL
        for (int number = 0; number < bytes_in_thread; ++number) {
            batch[index(number)] = 0;
            if (index(number) < size)
                job_.output[written_ + index(number)] = uint8_t(entries[number]);
        }
        written_ += size;
        return !__syncthreads_or(is_too_far);
    }

    const InflateJob& job_;
    Shared& shared_;
    Patience patience_;
    /// In bits: the next to read, the start of the checksum, and the start of the window.
    uint position_;
    uint end_;
    uint origin_ = 0;
    uint written_ = 0;
};

PRAGMATTE_INLINE bool has_zlib_header(const Packed& packed)
{
    constexpr uint shortest_stream = 8;
    constexpr uint deflate_method = 8;
    constexpr uint preset_dictionary = 0x20;
    return packed.size >= shortest_stream && (packed.bytes[0] & 0x8f) == deflate_method &&
           (packed.bytes[0] << 8 | packed.bytes[1]) % 31 == 0 && (packed.bytes[1] & preset_dictionary) == 0;
}

/// What a thread loads and stores at once.
struct alignas(buffer_alignment) Bytes {
    uint words[buffer_alignment / 4];

    PRAGMATTE_INLINE uint operator[](uint index) const { return words[index / 4] >> index % 4 * 8 & 0xff; }
};

/// The checksum alone catches a third of all damaged chunks.
PRAGMATTE_INLINE bool checksum_agrees(const InflateJob& job)
{
    uint sum = 0;
    uint64_t weighted_sum = 0;
    for (uint first = thread() * buffer_alignment; first < job.size; first += block_threads * buffer_alignment) {
        const Bytes bytes = *reinterpret_cast<const Bytes*>(job.output + first);
        uint own_sum = 0;
        uint moment = 0;
        PRAGMATTE_UNROLL
        for (uint index = 0; index < buffer_alignment; ++index) {
            const uint byte = first + index < job.size ? bytes[index] : 0;
            own_sum += byte;
            moment += index * byte;
        }
        sum += own_sum;
        weighted_sum += uint64_t{own_sum} * (job.size - first) - moment;
    }
    const uint low = (1 + scan_block(sum % adler_modulus).total) % adler_modulus;
    const uint high = (job.size + scan_block(uint(weighted_sum % adler_modulus)).total) % adler_modulus;
    const uint8_t* stored = job.packed.bytes + job.packed.size - 4;
    return uint(stored[0] << 8 | stored[1]) == high && uint(stored[2] << 8 | stored[3]) == low;
}

PRAGMATTE_INLINE void add_up_differences(const InflateJob& job)
{
    uint carried = 128;
    for (uint start = 0; start < job.size; start += block_threads * buffer_alignment) {
        const uint first = start + thread() * buffer_alignment;
        const Bytes differences = first < job.size ? *reinterpret_cast<const Bytes*>(job.output + first) : Bytes{};
        uint own_sum = 0;
        PRAGMATTE_UNROLL
        for (uint index = 0; index < buffer_alignment; ++index)
            own_sum += differences[index] - 128;
        const Sums sums = scan_block(own_sum);
        uint value = carried + sums.before;
        carried += sums.total;
        Bytes values{};
        PRAGMATTE_UNROLL
        for (uint index = 0; index < buffer_alignment; ++index) {
            value += differences[index] - 128;
            values.words[index / 4] |= (value & 0xff) << index % 4 * 8;
        }
        if (first < job.size)
            *reinterpret_cast<Bytes*>(job.output + first) = values;
    }
}

} // namespace inflating

PRAGMATTE_EXR_KERNEL inflate_streams(const Jobs<InflateJob> jobs)
{
    using namespace inflating;
    do_job(jobs, [](const InflateJob& job) {
        __shared__ Shared shared;
        if (!has_zlib_header(job.packed) || !Inflater(job, shared).run())
            return false;
        __syncthreads();
        if (!checksum_agrees(job))
            return false;
        if (job.has_differences)
            add_up_differences(job);
        return true;
    });
}

} // namespace pragmatte::exr
