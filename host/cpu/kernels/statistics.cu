// Statistics and histograms on the CPU.
#include "host/kernels/primitives/tally.cuh"
#include "rows.cuh"

namespace pragmatte::primitives {

constexpr int piece = statistics_lanes / 4;

/// An array for each member, so that the compiler can add many lanes at once.
struct alignas(Wide) Lanes {
    double sum[statistics_lanes], squares[statistics_lanes];
    float low[statistics_lanes], high[statistics_lanes];
    unsigned nan[statistics_lanes], infinite[statistics_lanes];

    PRAGMATTE_INLINE Tally get(int i) const { return {sum[i], squares[i], low[i], high[i], nan[i], infinite[i]}; }
    PRAGMATTE_INLINE void set(int i, Tally tally)
    {
        sum[i] = tally.sum;
        squares[i] = tally.squares;
        low[i] = tally.low;
        high[i] = tally.high;
        nan[i] = tally.nan;
        infinite[i] = tally.infinite;
    }

    /// In the order of the GPU's shuffles.
    Tally fold(int channel)
    {
        Tally total = empty_tally();
        for (int run = 0; run < statistics_lanes; run += 32) {
            for (int half = 16; half >= 4; half /= 2)
                for (int i = run + channel; i < run + half; i += 4)
                    set(i, merged(get(i), get(i + half)));
            total = merged(total, get(run + channel));
        }
        return total;
    }
};

inline void add_values(Lanes& lanes, const float* values, int count)
{
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (int i = 0; i < count; ++i)
        lanes.set(i, with_value(lanes.get(i), values[i]));
}

extern "C" void tally_rows(const StatisticsArguments* statistics, int block, int)
{
    Lanes lanes;
    for (int i = 0; i < statistics_lanes; ++i)
        lanes.set(i, empty_tally());
    for (int y = statistics->area.y + block; y < statistics->area.t; y += statistics->blocks) {
        for_pieces<piece>(statistics->source, statistics->area, y,
                          [&](const float* values, int, int count) { add_values(lanes, values, 4 * count); });
    }
    for (int channel = 0; channel < 4; ++channel)
        reinterpret_cast<Tally*>(statistics->tallies)[4 * block + channel] = lanes.fold(channel);
}

extern "C" void summarize(const StatisticsArguments* statistics, int, int)
{
    Lanes lanes;
    for (int i = 0; i < statistics_lanes; ++i)
        lanes.set(i, merged_blocks(*statistics, i));
    for (int channel = 0; channel < 4; ++channel)
        write_summary(*statistics, channel, lanes.fold(channel));
}

/// Calls `count(lane, bin)` for each value of the block's rows. The lane's channel is `lane % 4`.
template <class Count>
PRAGMATTE_INLINE void for_bins(const HistogramArguments histogram, int block, Count count)
{
    for (int y = histogram.area.y + block; y < histogram.area.t; y += histogram.blocks) {
        for_pieces<piece>(histogram.source, histogram.area, y, [&](const float* values, int, int pixels) {
            int bins[4 * piece];
            for (int i = 0; i < 4 * pixels; ++i)
                bins[i] = bin_of(values[i], histogram.low, histogram.scale, histogram.bins);
            int i = 0;
            for (; i + 16 <= 4 * pixels; i += 16) {
                PRAGMATTE_UNROLL
                for (int lane = 0; lane < 16; ++lane)
                    count(lane, bins[i + lane]);
            }
            for (; i < 4 * pixels; ++i)
                count(i % 4, bins[i]);
        });
    }
}

extern "C" void count_rows(const HistogramArguments* histogram, int block, int)
{
    const int bins = histogram->bins;
    const auto add = [&](int bin, int channel, unsigned count) {
        if (bin < bins && count > 0)
            __atomic_fetch_add(reinterpret_cast<unsigned*>(histogram->counts) + 4 * bin + channel, count,
                               __ATOMIC_RELAXED);
    };
    if (bins > most_local_bins)
        return for_bins(*histogram, block, [&](int lane, int bin) { add(bin, lane % 4, 1); });

    // Neighbouring pixels mostly share a bin. With a counter each, one need not wait for the other's increment.
    unsigned local[16][most_local_bins + 16];
    for (unsigned* counts : local)
        __builtin_memset(counts, 0, (bins + 1) * sizeof(unsigned));
    for_bins(*histogram, block, [&](int lane, int bin) { ++local[lane][bin]; });
    for (int bin = 0; bin < bins; ++bin)
        for (int c = 0; c < 4; ++c)
            add(bin, c, local[c][bin] + local[c + 4][bin] + local[c + 8][bin] + local[c + 12][bin]);
}

extern "C" void counts_to_floats(const HistogramArguments* histogram, int block, int)
{
    for (int i = block * histogram_threads; i < min((block + 1) * histogram_threads, 4 * histogram->bins); ++i)
        reinterpret_cast<float*>(histogram->table)[i] = float(reinterpret_cast<const unsigned*>(histogram->counts)[i]);
}

} // namespace pragmatte::primitives
