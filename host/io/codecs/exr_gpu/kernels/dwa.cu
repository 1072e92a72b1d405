// What DWA needs besides inflating: its Huffman stream, its two kinds of runs, and the inverse cosine transform.
#include "huffman.cuh"
#include "ops/include/storage.cuh"

namespace pragmatte::exr {
namespace dwa {

/// Goes through a stream of `size` items as in chain.cuh, and says whether that made exactly `total` of output.
/// `skip(at)` passes a token and returns how much it makes. `emit(at, place)` is called once for each true token.
template <class Skip, class Emit>
PRAGMATTE_INLINE bool for_each_token(uint size, uint total, Skip skip, Emit emit)
{
    constexpr uint slice_items = 128;
    Patience patience(size);
    uint done = 0;
    for (uint position = 0; position < size;) {
        const Slice slice{min(position + thread() * slice_items, size),
                          min(position + (thread() + 1) * slice_items, size)};
        const Share share = follow_chain(slice, slice.start, patience, [&](uint start) {
            Walk walk{start, 0, Stop::None};
            while (walk.end < slice.end)
                walk.count += skip(walk.end);
            walk.stop = walk.end < size ? Stop::None : walk.end == size ? Stop::End : Stop::Fault;
            return walk;
        });
        if (share.whole.stop == Stop::Fault || share.whole.count > total - done)
            return false;
        for (uint at = share.start, made = 0; made < share.count; made += skip(at))
            emit(at, done + share.first + made);
        position = share.whole.end;
        done += share.whole.count;
    }
    return done == total;
}

/// A negative count is followed by so many bytes. Any other is followed by one byte, which repeats that often.
PRAGMATTE_INLINE bool expand_runs(const RunLengthJob& job)
{
    const auto skip = [&](uint& at) {
        const int count = int8_t(job.packed.bytes[at]);
        at += count < 0 ? 1 - count : 2;
        return uint(count < 0 ? -count : count + 1);
    };
    const auto emit = [&](uint at, uint place) {
        const uint8_t* __restrict__ bytes = job.packed.bytes + at + 1;
        uint8_t* __restrict__ output = job.output + place;
        const int count = int8_t(bytes[-1]);
        for (int index = 0; index < -count; ++index)
            output[index] = bytes[index];
        for (int index = 0; index <= count; ++index)
            output[index] = bytes[0];
    };
    return for_each_token(job.packed.size, job.size, skip, emit);
}

constexpr int cell_values = 64;

/// Calls `visit(index, bits)` with the AC coefficients of the cell at `at`, but for those in runs of zeros, and returns
/// where the next cell starts. That is past the end if the cell is cut short.
template <class Visit>
PRAGMATTE_INLINE uint read_cell(const LossyJob& job, uint at, Visit visit)
{
    // With this high byte, the low one counts zeros. A count of 0 stands for all the rest.
    constexpr uint zeros = 0xff00;
    for (int index = 1; index < cell_values; ++at) {
        if (at == job.ac_count)
            return at + 1;
        const uint bits = job.ac[at];
        if (bits < zeros)
            visit(index++, uint16_t(bits));
        else
            index += bits == zeros ? cell_values : int(bits - zeros);
    }
    return at;
}

PRAGMATTE_INLINE bool find_cells(const LossyJob& job)
{
    const auto skip = [&](uint& at) {
        at = read_cell(job, at, [](int, uint16_t) {});
        return 1u;
    };
    return for_each_token(job.ac_count, job.cells, skip, [&](uint at, uint cell) { job.starts[cell] = at; });
}

/// The place in a cell of each coefficient, in the zigzag order of JPEG.
__device__ constexpr uint8_t zigzag[cell_values] = {0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,
                                                    12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6,  7,  14, 21, 28,
                                                    35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
                                                    58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

/// The inverse cosine transform of eight values that are `stride` apart.
PRAGMATTE_INLINE void transform(const float* from, int stride, float (&to)[8])
{
    // Half the cosines of sixteenths of π, which the format takes to be 3.14159.
    constexpr float c1 = 0.4903927f, c2 = 0.4619398f, c3 = 0.4157349f, c4 = 0.3535536f;
    constexpr float c5 = 0.2777855f, c6 = 0.1913422f, c7 = 0.09754573f;
    const auto at = [=](int index) { return from[index * stride]; };
    const float sum = c4 * (at(0) + at(4));
    const float difference = c4 * (at(0) - at(4));
    const float outer = c2 * at(2) + c6 * at(6);
    const float inner = c6 * at(2) - c2 * at(6);
    const float even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};
    const float odd[4] = {c1 * at(1) + c3 * at(3) + c5 * at(5) + c7 * at(7),  //
                          c3 * at(1) - c7 * at(3) - c1 * at(5) - c5 * at(7),  //
                          c5 * at(1) - c1 * at(3) + c7 * at(5) + c3 * at(7),  //
                          c7 * at(1) - c5 * at(3) + c3 * at(5) - c1 * at(7)}; //
    PRAGMATTE_UNROLL
    for (int index = 0; index < 4; ++index) {
        to[index] = even[index] + odd[index];
        to[7 - index] = even[index] - odd[index];
    }
}

/// A cell of each component, in shared memory. A row's ninth value keeps its threads in different banks.
struct Cells {
    static constexpr int stride = 9;
    float values[3][8 * stride];
};

PRAGMATTE_INLINE void load_coefficients(const LossyArguments& lossy, const LossyJob& job, uint cell, uint cells,
                                        int component, float* values)
{
    // The DC coefficients come channel by channel, and the AC ones cell by cell within their group.
    const uint earlier = lossy.earlier_channels * cells;
    const uint8_t* dc = job.dc + earlier + component * cells + cell;
    values[0] = storage::from_half(uint16_t(dc[0] | dc[job.cells] << 8));
    read_cell(job, job.starts[earlier + cell * lossy.components + component], [=](int index, uint16_t bits) {
        values[zigzag[index] / 8 * Cells::stride + zigzag[index] % 8] = storage::from_half(bits);
    });
}

/// By the matrix of Rec. 709.
PRAGMATTE_INLINE void to_rgb(float& first, float& second, float& third)
{
    const float luma = first;
    first = luma + 1.5747f * third;
    const float green = luma - 0.1873f * second - 0.4682f * third;
    third = luma + 1.8556f * second;
    second = green;
}

/// A float channel was rounded to half as well.
PRAGMATTE_INLINE void store_column(const LossyArguments& lossy, const LossyJob& job, const ChannelPlace& channel, int x,
                                   int top, const float (&column)[8])
{
    uint8_t* plane = job.planes + channel.plane_offset * job.width * job.height;
    PRAGMATTE_UNROLL
    for (int row = 0; row < 8; ++row) {
        if (top + row >= job.height)
            break;
        const uint16_t coded = storage::to_half(column[row]);
        const uint16_t half = lossy.to_linear ? lossy.to_linear[coded] : coded;
        const int index = (top + row) * job.width + x;
        // A plane of floats is only aligned as halves are.
        uint16_t* halves = reinterpret_cast<uint16_t*>(plane);
        if (channel.type == ValueType::Half) {
            halves[index] = half;
        } else {
            const uint bits = bit_cast<uint>(storage::from_half(half));
            halves[2 * index] = uint16_t(bits);
            halves[2 * index + 1] = uint16_t(bits >> 16);
        }
    }
}

} // namespace dwa

PRAGMATTE_EXR_KERNEL decode_huffman_streams(const Jobs<HuffmanJob> jobs)
{
    do_job(jobs, [](const HuffmanJob& job) { return decode_huffman(job); });
}

PRAGMATTE_EXR_KERNEL expand_byte_runs(const Jobs<RunLengthJob> jobs)
{
    do_job(jobs, [](const RunLengthJob& job) { return dwa::expand_runs(job); });
}

PRAGMATTE_EXR_KERNEL find_cell_starts(const Jobs<LossyJob> jobs)
{
    do_job(jobs, [](const LossyJob& job) { return dwa::find_cells(job); });
}

/// A block has some cells of the chunk `blockIdx.x`. Eight threads share a cell: first a row each, and then a column.
PRAGMATTE_EXR_KERNEL transform_cells(const LossyArguments lossy)
{
    using namespace dwa;
    // The cells' starts cannot be trusted then.
    if (*lossy.chunks.refused != 0)
        return;
    __shared__ Cells all_cells[cells_in_block];
    auto& values = all_cells[thread() / 8].values;
    const int line = thread() % 8;
    const LossyJob job = lossy.chunks.jobs[blockIdx.x];
    const uint columns = (job.width + 7) / 8;
    const uint cells = columns * ((job.height + 7) / 8);
    const uint cell = blockIdx.y * cells_in_block + thread() / 8;

    for (auto& component : values)
        for (int index = 0; index < 8; ++index)
            component[line * Cells::stride + index] = 0;
    __syncthreads();
    if (cell < cells && line < lossy.components)
        load_coefficients(lossy, job, cell, cells, line, values[line]);
    __syncthreads();
    for (int component = 0; component < lossy.components; ++component) {
        float* row = &values[component][line * Cells::stride];
        float transformed[8];
        transform(row, 1, transformed);
        for (int index = 0; index < 8; ++index)
            row[index] = transformed[index];
    }
    __syncthreads();

    const int x = int(cell % columns * 8) + line;
    if (cell >= cells || x >= job.width)
        return;
    float pixels[3][8];
    PRAGMATTE_UNROLL
    for (int component = 0; component < 3; ++component)
        transform(&values[component][line], Cells::stride, pixels[component]);
    PRAGMATTE_UNROLL
    for (int row = 0; row < 8; ++row)
        if (lossy.components == 3)
            to_rgb(pixels[0][row], pixels[1][row], pixels[2][row]);
    PRAGMATTE_UNROLL
    for (int component = 0; component < 3; ++component)
        if (component < lossy.components)
            store_column(lossy, job, lossy.channels[component], x, int(cell / columns * 8), pixels[component]);
}

} // namespace pragmatte::exr
