// Statistics and histograms on CUDA. A thread reads single floats, all of one channel, so it carries one small tally
// and a warp needs few shuffles to fold them.
#include "host/engine/primitives/kernels/tally.cuh"

namespace pragmatte::primitives {

/// Enough loads in flight to keep the memory busy.
constexpr int batch_size = 16;

/// A thread's next floats of a row. Those beyond the count are 0.
struct Batch {
    float values[batch_size];
    int count;

    template <class Action>
    PRAGMATTE_INLINE void each(Action action) const
    {
#pragma unroll
        for (int k = 0; k < batch_size; ++k)
            if (k < count)
                action(values[k]);
    }
};

/// Starts at the float `first` of the area's row `y`.
template <class Codec>
PRAGMATTE_INLINE Batch load_batch(const SurveyArguments& survey, int y, int first)
{
    const Box& area = survey.area;
    const Box& box = survey.source.storage.box;
    const char* row = address_of<Codec>(survey.source.storage, area.x, y);
    const auto* stored = reinterpret_cast<const typename Codec::Stored*>(row) + first;
    // How many of the thread's floats lie before a column.
    const auto before = [&](int x) { return (4 * (x - area.x) - first + statistics_lanes - 1) / statistics_lanes; };
    const int begin = max(before(box.x), 0);
    const unsigned loaded = box.has_row(y) ? max(before(min(box.r, area.r)) - begin, 0) : 0;
    Batch batch{{}, before(area.r)};
#pragma unroll
    for (int k = 0; k < batch_size; ++k)
        if (unsigned(k - begin) < loaded)
            batch.values[k] = Codec::decode(stored[k * statistics_lanes]);
    return batch;
}

PRAGMATTE_INLINE Tally with_batch(Tally tally, const Batch& batch)
{
    bool all_finite = true;
#pragma unroll
    for (const float value : batch.values)
        all_finite &= scalar::abs(value) < INFINITY;
    if (!all_finite) {
        batch.each([&](float value) { tally = with_value(tally, value); });
        return tally;
    }
    // The same, in a third of the instructions.
#pragma unroll
    for (const double value : batch.values) {
        tally.sum += value;
        tally.squares = scalar::fma(value, value, tally.squares);
    }
    batch.each([&](float value) {
        tally.low = min(tally.low, value);
        tally.high = max(tally.high, value);
    });
    return tally;
}

/// The first four threads get the block's tally of their channel. All threads meet at a barrier in here.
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

/// The shared memory has one bin to spare, for what is not finite.
extern "C" __global__ void __launch_bounds__(statistics_lanes, 4)
    survey_rows(const __grid_constant__ SurveyArguments survey)
{
    extern __shared__ unsigned local_counts[];
    auto* totals = reinterpret_cast<unsigned*>(survey.counts);
    const int local_size = survey.bins <= most_local_bins ? 4 * survey.bins : 0;
    for (int i = threadIdx.x; i < local_size; i += statistics_lanes)
        local_counts[i] = 0;
    __syncthreads();

    const auto place_of = [&](float value) {
        return 4 * bin_of(value, survey.low, survey.scale, survey.bins) + int(threadIdx.x % 4);
    };
    Tally tally = empty_tally();
    for (int y = survey.area.y + blockIdx.x; y < survey.area.t; y += survey.blocks) {
        for (int first = threadIdx.x; first < 4 * survey.area.width(); first += batch_size * statistics_lanes) {
            const Batch batch = storage::with_codec(
                survey.source.type, [&]<class Codec>(Codec) { return load_batch<Codec>(survey, y, first); });
            if (survey.tallies)
                tally = with_batch(tally, batch);
            if (local_size > 0) {
                batch.each([&](float value) { atomicAdd(local_counts + place_of(value), 1u); });
            } else if (totals) {
                batch.each([&](float value) {
                    if (place_of(value) < 4 * survey.bins)
                        atomicAdd(totals + place_of(value), 1u);
                });
            }
        }
    }

    tally = fold(tally);
    if (survey.tallies && threadIdx.x < 4)
        reinterpret_cast<Tally*>(survey.tallies)[4 * blockIdx.x + threadIdx.x] = tally;
    for (int i = threadIdx.x; i < local_size; i += statistics_lanes)
        if (local_counts[i] > 0)
            atomicAdd(totals + i, local_counts[i]);
}

extern "C" __global__ void __launch_bounds__(statistics_lanes) summarize(const __grid_constant__ SurveyArguments survey)
{
    const Tally tally = fold(merged_blocks(survey, threadIdx.x));
    if (threadIdx.x < 4)
        write_summary(survey, threadIdx.x, tally);
}

extern "C" __global__ void counts_to_floats(const __grid_constant__ SurveyArguments survey)
{
    const int i = blockIdx.x * statistics_lanes + threadIdx.x;
    if (i < 4 * survey.bins)
        reinterpret_cast<float*>(survey.table)[i] = float(reinterpret_cast<const unsigned*>(survey.counts)[i]);
}

} // namespace pragmatte::primitives
