// Statistics and histograms on the CPU.
#include "host/engine/primitives/kernels/tally.cuh"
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

/// A block's own histogram. Neighbouring pixels mostly share a bin, so each of four has its own counters, and need not
/// wait for the increment before.
class Counts {
public:
    explicit Counts(const SurveyArguments& survey)
        : totals_(reinterpret_cast<unsigned*>(survey.counts)), bins_(survey.bins), low_(survey.low),
          scale_(survey.scale)
    {
        for (unsigned* counts : local_)
            __builtin_memset(counts, 0, (min(bins_, most_local_bins) + 1) * sizeof(unsigned));
    }

    void add(const float* values, int count)
    {
        int bins[statistics_lanes];
        for (int i = 0; i < count; ++i)
            bins[i] = bin_of(values[i], low_, scale_, bins_);
        if (bins_ > most_local_bins) {
            for (int i = 0; i < count; ++i)
                add_to_total(bins[i], i % 4, 1);
            return;
        }
        int i = 0;
        for (; i + 16 <= count; i += 16) {
            PRAGMATTE_UNROLL
            for (int lane = 0; lane < 16; ++lane)
                ++local_[lane][bins[i + lane]];
        }
        for (; i < count; ++i)
            ++local_[i % 4][bins[i]];
    }

    void add_to_totals()
    {
        for (int bin = 0; bin < bins_ && bins_ <= most_local_bins; ++bin)
            for (int c = 0; c < 4; ++c)
                add_to_total(bin, c, local_[c][bin] + local_[c + 4][bin] + local_[c + 8][bin] + local_[c + 12][bin]);
    }

private:
    void add_to_total(int bin, int channel, unsigned count)
    {
        if (bin < bins_ && count > 0)
            __atomic_fetch_add(totals_ + 4 * bin + channel, count, __ATOMIC_RELAXED);
    }

    unsigned* totals_;
    int bins_;
    float low_, scale_;
    unsigned local_[16][most_local_bins + 16];
};

extern "C" void survey_rows(const SurveyArguments* arguments, int block, int)
{
    const SurveyArguments survey = *arguments;
    Lanes lanes;
    for (int i = 0; i < statistics_lanes; ++i)
        lanes.set(i, empty_tally());
    Counts counts(survey);
    for (int y = survey.area.y + block; y < survey.area.t; y += survey.blocks) {
        for_pieces<piece>(survey.source, survey.area, y, [&](const float* values, int, int pixels) {
            if (survey.tallies)
                add_values(lanes, values, 4 * pixels);
            if (survey.counts)
                counts.add(values, 4 * pixels);
        });
    }
    counts.add_to_totals();
    for (int channel = 0; channel < 4 && survey.tallies; ++channel)
        reinterpret_cast<Tally*>(survey.tallies)[4 * block + channel] = lanes.fold(channel);
}

extern "C" void summarize(const SurveyArguments* survey, int, int)
{
    Lanes lanes;
    for (int i = 0; i < statistics_lanes; ++i)
        lanes.set(i, merged_blocks(*survey, i));
    for (int channel = 0; channel < 4; ++channel)
        write_summary(*survey, channel, lanes.fold(channel));
}

extern "C" void counts_to_floats(const SurveyArguments* survey, int block, int)
{
    for (int i = block * statistics_lanes; i < min((block + 1) * statistics_lanes, 4 * survey->bins); ++i)
        reinterpret_cast<float*>(survey->table)[i] = float(reinterpret_cast<const unsigned*>(survey->counts)[i]);
}

} // namespace pragmatte::primitives
