// Statistics and histograms on CUDA. A thread reads single floats, all of one channel, so it carries one small tally
// and a warp needs few shuffles to fold them.
#include "host/kernels/primitives/tally.cuh"

namespace pragmatte::primitives {

/// Calls `action` for this thread's floats of one row of `area`, from left to right.
template <int threads, class Action>
PRAGMATTE_INLINE void for_values(const Source& source, const Box& area, int y, Action action)
{
    // Enough loads in flight to keep the memory busy.
    constexpr int batch = 16;
    storage::with_codec(source.type, [&]<class Codec>(Codec) {
        using Stored = typename Codec::Stored;
        const Box& box = source.storage.box;
        const auto* row = reinterpret_cast<const Stored*>(address_of<Codec>(source.storage, area.x, y));
        const int count = 4 * area.width();
        const int begin = 4 * max(box.x - area.x, 0);
        const unsigned stored = box.has_row(y) ? max(4 * (min(box.r, area.r) - area.x) - begin, 0) : 0;
        for (int first = threadIdx.x; first < count; first += batch * threads) {
            Stored values[batch];
#pragma unroll
            for (int k = 0; k < batch; ++k)
                values[k] = unsigned(first + k * threads - begin) < stored ? row[first + k * threads] : Stored(0);
#pragma unroll
            for (int k = 0; k < batch; ++k)
                if (first + k * threads < count)
                    action(Codec::decode(values[k]));
        }
    });
}

/// The first four threads get the block's tally of their channel.
PRAGMATTE_INLINE Tally fold(Tally tally)
{
    __shared__ Tally runs[statistics_lanes / 32][4];
#pragma unroll
    for (int half = 16; half >= 4; half /= 2) {
        const auto other = [=](auto value) { return __shfl_down_sync(~0u, value, half); };
        tally = merged(tally, {other(tally.sum), other(tally.squares), other(tally.low), other(tally.high),
                               other(tally.nan), other(tally.infinite)});
    }
    if (threadIdx.x % 32 < 4)
        runs[threadIdx.x / 32][threadIdx.x % 32] = tally;
    __syncthreads();
    Tally total = empty_tally();
    if (threadIdx.x < 4)
        for (const auto& run : runs)
            total = merged(total, run[threadIdx.x]);
    return total;
}

extern "C" __global__ void __launch_bounds__(statistics_lanes)
    tally_rows(const __grid_constant__ StatisticsArguments statistics)
{
    Tally tally = empty_tally();
    for (int y = statistics.area.y + blockIdx.x; y < statistics.area.t; y += statistics.blocks)
        for_values<statistics_lanes>(statistics.source, statistics.area, y,
                                     [&](float value) { tally = with_value(tally, value); });
    tally = fold(tally);
    if (threadIdx.x < 4)
        reinterpret_cast<Tally*>(statistics.tallies)[4 * blockIdx.x + threadIdx.x] = tally;
}

extern "C" __global__ void __launch_bounds__(statistics_lanes)
    summarize(const __grid_constant__ StatisticsArguments statistics)
{
    const Tally tally = fold(merged_blocks(statistics, threadIdx.x));
    if (threadIdx.x < 4)
        write_summary(statistics, threadIdx.x, tally);
}

/// From the top down: whatever made or measured the image went upwards, so its top is still in the cache.
PRAGMATTE_INLINE void count_into(const HistogramArguments& histogram, unsigned* counts)
{
    for (int y = histogram.area.t - 1 - blockIdx.x; y >= histogram.area.y; y -= histogram.blocks) {
        for_values<histogram_threads>(histogram.source, histogram.area, y, [&](float value) {
            const int bin = bin_of(value, histogram.low, histogram.scale, histogram.bins);
            if (bin < histogram.bins)
                atomicAdd(counts + 4 * bin + threadIdx.x % 4, 1u);
        });
    }
}

extern "C" __global__ void __launch_bounds__(histogram_threads)
    count_rows(const __grid_constant__ HistogramArguments histogram)
{
    extern __shared__ unsigned local_counts[];
    auto* counts = reinterpret_cast<unsigned*>(histogram.counts);
    if (histogram.bins > most_local_bins)
        return count_into(histogram, counts);

    for (int i = threadIdx.x; i < 4 * histogram.bins; i += histogram_threads)
        local_counts[i] = 0;
    __syncthreads();
    count_into(histogram, local_counts);
    __syncthreads();
    for (int i = threadIdx.x; i < 4 * histogram.bins; i += histogram_threads)
        if (local_counts[i] > 0)
            atomicAdd(counts + i, local_counts[i]);
}

extern "C" __global__ void counts_to_floats(const __grid_constant__ HistogramArguments histogram)
{
    const int i = blockIdx.x * histogram_threads + threadIdx.x;
    if (i < 4 * histogram.bins)
        reinterpret_cast<float*>(histogram.table)[i] = float(reinterpret_cast<const unsigned*>(histogram.counts)[i]);
}

} // namespace pragmatte::primitives
