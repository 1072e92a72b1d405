// Decodes PIZ chunks into planes, each with one block. The encoder numbered the 16-bit values that occur, which a
// bitmap lists, transformed each plane of numbers with a Haar wavelet, and gave the result a Huffman code.
#include "huffman.cuh"

namespace pragmatte::exr {
namespace piz {

constexpr uint bitmap_bytes = 0x10000 / 8;

/// Only the bytes from the first to the last that are not 0 are stored.
struct Bitmap {
    const uint8_t* bytes;
    uint first, size;

    /// The value 0 is always listed.
    PRAGMATTE_INLINE uint operator[](uint index) const
    {
        return (index - first < size ? bytes[index - first] : 0) | (index == 0);
    }
};

/// Lists the values of a bitmap if there is room, and returns how many there are. Waits for the block.
PRAGMATTE_INLINE uint list_values(const Bitmap& bitmap, uint16_t* list, uint room)
{
    constexpr uint bytes_in_thread = bitmap_bytes / block_threads;
    const uint first = thread() * bytes_in_thread;
    uint count = 0;
    for (uint byte = first; byte < first + bytes_in_thread; ++byte)
        count += __popc(bitmap[byte]);
    const Sums sums = scan_block(count);
    list += min(sums.before, room);
    for (uint byte = first; byte < first + bytes_in_thread && sums.total <= room; ++byte)
        for (uint bits = bitmap[byte]; bits != 0; bits &= bits - 1)
            *list++ = uint16_t(8 * byte + __ffs(int(bits)) - 1);
    __syncthreads();
    return sums.total;
}

/// From a mean and a difference to the two numbers. Numbers of more than 14 bits need arithmetic that wraps.
PRAGMATTE_INLINE void separate(uint16_t& first, uint16_t& second, bool wraps)
{
    if (wraps) {
        const int difference = second;
        second = uint16_t(first - (difference >> 1));
        first = uint16_t(second + difference - 0x8000);
    } else {
        const int difference = int16_t(second);
        first = uint16_t(first + (difference & 1) + (difference >> 1));
        second = uint16_t(first - difference);
    }
}

/// Undoes one level of the wavelet, whose numbers are `step` apart, in a plane whose columns are `stride` apart. A
/// square at the right or the bottom may have only its first column or row.
PRAGMATTE_INLINE void undo_level(uint16_t* plane, int width, int height, int stride, int step, bool wraps)
{
    const int columns = (width / step + 1) / 2;
    const int rows = (height / step + 1) / 2;
    const int right = step * stride;
    const int below = right * width;
    for (int square = thread(); square < columns * rows; square += block_threads) {
        const int column = square % columns;
        const int row = square / columns;
        const bool has_right = 2 * column + 1 < width / step;
        const bool has_below = 2 * row + 1 < height / step;
        uint16_t* corner = plane + 2 * (row * below + column * right);
        uint16_t top_left = corner[0];
        uint16_t top_right = has_right ? corner[right] : 0;
        uint16_t bottom_left = has_below ? corner[below] : 0;
        uint16_t bottom_right = has_right && has_below ? corner[below + right] : 0;
        if (has_below) {
            separate(top_left, bottom_left, wraps);
            separate(top_right, bottom_right, wraps);
        }
        if (has_right) {
            separate(top_left, top_right, wraps);
            separate(bottom_left, bottom_right, wraps);
            corner[right] = top_right;
        }
        corner[0] = top_left;
        if (has_below)
            corner[below] = bottom_left;
        if (has_right && has_below)
            corner[below + right] = bottom_right;
    }
}

/// A channel of 32 bits is two planes, whose values alternate. Waits for the block.
PRAGMATTE_INLINE void undo_wavelet(const PizJob& job, bool wraps)
{
    for (int step = (1 << highest_bit(min(job.width, job.height))) / 2; step > 0; step /= 2) {
        uint16_t* planes = job.values.output;
        for (int channel = 0; channel < job.channels; ++channel) {
            const int halves = job.value_sizes[channel] / 2;
            for (int half = 0; half < halves; ++half)
                undo_level(planes + half, job.width, job.height, halves, step, wraps);
            planes += halves * job.width * job.height;
        }
        __syncthreads();
    }
}

/// Replaces numbers by the values that they stand for, several in each thread so that their loads overlap.
PRAGMATTE_INLINE void look_up(uint16_t* numbers, uint count, const uint16_t* list, uint listed)
{
    struct alignas(buffer_alignment) Group {
        uint16_t numbers[buffer_alignment / 2];
    };
    Group* groups = reinterpret_cast<Group*>(numbers);
    for (uint index = thread(); index * sizeof(Group) < 2 * count; index += block_threads) {
        Group group = groups[index];
        PRAGMATTE_UNROLL
        for (uint16_t& number : group.numbers)
            number = number < listed ? list[number] : 0;
        groups[index] = group;
    }
}

PRAGMATTE_INLINE bool decode(const PizJob& job)
{
    // The first and the last byte of the bitmap, those bytes, the size of the Huffman stream, and that.
    const Packed chunk = job.values.packed;
    if (chunk.size < 8)
        return false;
    const uint first = number_at(chunk.bytes, 2);
    const uint last = number_at(chunk.bytes + 2, 2);
    const Bitmap bitmap{chunk.bytes + 4, first, first <= last ? last - first + 1 : 0};
    if (last >= bitmap_bytes || chunk.size - 8 < bitmap.size)
        return false;
    HuffmanJob values = job.values;
    values.packed = {chunk.bytes + 8 + bitmap.size, number_at(bitmap.bytes + bitmap.size, 4)};
    if (values.packed.size > chunk.size - 8 - bitmap.size || !decode_huffman(values))
        return false;

    // The code's symbols are no longer needed.
    const uint listed = list_values(bitmap, values.symbols, symbol_room(values.count));
    if (listed > symbol_room(values.count))
        return false;
    undo_wavelet(job, listed > 1 << 14);
    look_up(values.output, values.count, values.symbols, listed);
    return true;
}

} // namespace piz

PRAGMATTE_EXR_KERNEL decode_piz_chunks(const Jobs<PizJob> jobs)
{
    do_job(jobs, [](const PizJob& job) { return piz::decode(job); });
}

} // namespace pragmatte::exr
