// The steps of a Gaussian blur on CUDA. Each thread filters a column straight from the source, for several rows at
// once; the rows are then filtered from shared memory, so each step reads and writes device memory once. Taps are added
// in the order of host/cpu/kernels/gaussian.cu.
#include "host/engine/primitives/kernels/pixels.cuh"

namespace pragmatte::primitives {

/// The block's rows after the vertical pass. The stride is odd, so that the eight threads that are served together,
/// one on each row, meet in no bank.
class SharedRows {
public:
    __device__ SharedRows(int columns) : stride_(columns | 1) {}

    PRAGMATTE_INLINE void* at(int column, int row) const
    {
        extern __shared__ storage::Four<float> shared_pixels[];
        return shared_pixels + row * stride_ + column;
    }

private:
    int stride_;
};

/// One column of a source, by the edge rule.
template <class Codec>
class Column {
public:
    PRAGMATTE_INLINE Column(const Source& source, int x) : low_(source.limits.y), high_(source.limits.t)
    {
        const Box& box = source.storage.box;
        x = limit(x, source.limits.x, source.limits.r);
        bottom_ = address_of<Codec>(source.storage, x, box.y);
        stride_ = box.width() * pixel_bytes<Codec>;
        first_ = box.y;
        rows_ = box.has_column(x) ? box.height() : 0;
    }

    PRAGMATTE_INLINE Quad operator()(int y) const
    {
        const unsigned row = limit(y, low_, high_) - first_;
        return row < rows_ ? load<Codec>(bottom_ + static_cast<unsigned long long>(row) * stride_) : Quad{};
    }

private:
    const char* bottom_;
    int low_, high_, first_;
    unsigned stride_, rows_;
};

/// Filters a run of neighbouring outputs. The inputs slide through registers, and are loaded many at a time.
template <class Input>
PRAGMATTE_INLINE void filter_run(const Taps& taps, Input input, Quad (&sums)[filter_rows])
{
    constexpr int run = filter_rows;
    const int count = 2 * taps.radius + 1;
    Quad window[2 * run - 1];
#pragma unroll
    for (int n = 0; n < run; ++n)
        sums[n] = empty_sum();
#pragma unroll
    for (int n = 0; n < run - 1; ++n)
        window[n] = input(n);
#pragma unroll 1
    for (int first = 0; first < count; first += run) {
#pragma unroll
        for (int tap = 0; tap < run; ++tap)
            if (first + tap < count)
                window[run - 1 + tap] = input(first + run - 1 + tap);
#pragma unroll
        for (int tap = 0; tap < run; ++tap) {
            if (first + tap >= count)
                return;
#pragma unroll
            for (int n = 0; n < run; ++n)
                sums[n] = add_weighted(sums[n], taps.weights[first + tap], window[tap + n]);
        }
#pragma unroll
        for (int n = 0; n < run - 1; ++n)
            window[n] = window[n + run];
    }
}

extern "C" __global__ void __launch_bounds__(filter_threads, 4)
    blur(const __grid_constant__ SeparableArguments arguments, const BlockRows piece)
{
    const Box tile =
        tile_of(arguments.target.box, arguments.tile_width, filter_rows, blockIdx.x, piece.first + blockIdx.y);
    const int columns = arguments.tile_width + 2 * arguments.horizontal.radius;
    const SharedRows rows(columns);
    Quad sums[filter_rows];
    for (int i = threadIdx.x; i < tile.width() + 2 * arguments.horizontal.radius; i += filter_threads) {
        storage::with_codec(arguments.source.type, [&]<class Codec>(Codec) {
            const Column<Codec> column(arguments.source, tile.x - arguments.horizontal.radius + i);
            const int bottom = tile.y - arguments.vertical.radius;
            const auto input = [&](int j) { return column(bottom + j); };
            filter_run(arguments.vertical, input, sums);
        });
#pragma unroll
        for (int n = 0; n < filter_rows; ++n)
            store_bits(rows.at(i, n), sums[n]);
    }
    __syncthreads();

    const int row = threadIdx.x % filter_rows;
    const int first = threadIdx.x - row;
    const auto input = [&](int i) { return load<Floats>(rows.at(first + i, row)); };
    if (first < tile.width())
        filter_run(arguments.horizontal, input, sums);
    __syncthreads();

    // Back through shared memory, so that a warp writes neighbouring pixels.
    if (first < tile.width()) {
#pragma unroll
        for (int n = 0; n < filter_rows; ++n)
            store_bits(rows.at(first + n, row), sums[n]);
    }
    __syncthreads();
    if (threadIdx.x < tile.width())
        for (int n = 0; n < tile.height(); ++n)
            store(address_of(arguments.target, tile.x + threadIdx.x, tile.y + n),
                  load<Floats>(rows.at(threadIdx.x, n)));
}

/// Each phase is a filter of at most four taps over the rows of that phase.
template <class Codec>
PRAGMATTE_INLINE void shrink_column(const Taps& taps, Column<Codec> column, int y, Quad (&sums)[filter_rows])
{
#pragma unroll
    for (int n = 0; n < filter_rows; ++n)
        sums[n] = empty_sum();
#pragma unroll 1
    for (int phase = 0; phase < taps.step; ++phase) {
        const auto has_tap = [&](int k) { return k * taps.step + phase <= 2 * taps.radius; };
        Quad window[filter_rows + 3];
#pragma unroll
        for (int j = 0; j < filter_rows + 3; ++j)
            if (j < filter_rows || has_tap(j - filter_rows + 1))
                window[j] = column((y + j) * taps.step + phase - taps.radius);
#pragma unroll
        for (int k = 0; k < 4; ++k) {
            if (!has_tap(k))
                break;
#pragma unroll
            for (int n = 0; n < filter_rows; ++n)
                sums[n] = add_weighted(sums[n], taps.weights[k * taps.step + phase], window[n + k]);
        }
    }
}

extern "C" __global__ void __launch_bounds__(filter_threads)
    shrink(const __grid_constant__ SeparableArguments arguments, const BlockRows piece)
{
    const Box tile =
        tile_of(arguments.target.box, arguments.tile_width, filter_rows, blockIdx.x, piece.first + blockIdx.y);
    const Taps& taps = arguments.horizontal;
    const SharedRows rows(filter_threads);
    Quad sums[filter_rows];
    storage::with_codec(arguments.source.type, [&]<class Codec>(Codec) {
        const int x = tile.x * taps.step - taps.radius + threadIdx.x;
        shrink_column(arguments.vertical, Column<Codec>(arguments.source, x), tile.y, sums);
    });
#pragma unroll
    for (int n = 0; n < filter_rows; ++n)
        store_bits(rows.at(threadIdx.x, n), sums[n]);
    __syncthreads();

    const int row = threadIdx.x % filter_rows;
    if (row >= tile.height())
        return;
    for (int i = threadIdx.x / filter_rows; i < tile.width(); i += filter_threads / filter_rows) {
        Quad sum = empty_sum();
        for (int tap = 0; tap <= 2 * taps.radius; ++tap)
            sum = add_weighted(sum, taps.weights[tap], load<Floats>(rows.at(i * taps.step + tap, row)));
        store(address_of(arguments.target, tile.x + i, tile.y + row), sum);
    }
}

/// A weight of 0 leaves its value out, NaN or not.
PRAGMATTE_INLINE Quad weighted_sum(const float* weights, const Quad (&values)[4])
{
    Quad sum = empty_sum();
#pragma unroll
    for (int tap = 0; tap < 4; ++tap)
        if (weights[tap] != 0)
            sum = add_weighted(sum, weights[tap], values[tap]);
    return sum;
}

extern "C" __global__ void __launch_bounds__(filter_threads)
    enlarge(const __grid_constant__ EnlargeArguments arguments, const BlockRows piece)
{
    const Box tile =
        tile_of(arguments.target.box, filter_threads, arguments.tile_height, blockIdx.x, piece.first + blockIdx.y);
    const int x = tile.x + threadIdx.x;
    if (x >= tile.r)
        return;
    const Box& box = arguments.source.box;
    float weights[4];
    const char* columns[4];
#pragma unroll
    for (int tap = 0; tap < 4; ++tap) {
        const int shift = arguments.horizontal.shift;
        weights[tap] = arguments.horizontal.weights[x & ((1 << shift) - 1)][tap];
        columns[tap] = address_of(arguments.source, limit((x >> shift) - 1 + tap, box.x, box.r), box.y);
    }
    const auto enlarged_row = [&](int row) {
        const long long offset = (limit(row, box.y, box.t) - box.y) * (box.width() * 1ll * pixel_bytes<Floats>);
        const Quad values[4] = {load<Floats>(columns[0] + offset), load<Floats>(columns[1] + offset),
                                load<Floats>(columns[2] + offset), load<Floats>(columns[3] + offset)};
        return weighted_sum(weights, values);
    };

    const Phases& phases = arguments.vertical;
    int row = tile.y >> phases.shift;
    Quad window[4] = {Quad{}, enlarged_row(row - 1), enlarged_row(row), enlarged_row(row + 1)};
    for (int y = tile.y; y < tile.t; ++row) {
#pragma unroll
        for (int tap = 0; tap < 3; ++tap)
            window[tap] = window[tap + 1];
        window[3] = enlarged_row(row + 2);
        for (; y < tile.t && y >> phases.shift == row; ++y)
            store(address_of(arguments.target, x, y),
                  weighted_sum(phases.weights[y & ((1 << phases.shift) - 1)], window));
    }
}

} // namespace pragmatte::primitives
