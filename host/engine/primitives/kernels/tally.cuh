// The arithmetic of statistics and histograms.
//
// Sums are doubles, in one order on every device. A block deals the floats of each of its rows out to
// `statistics_lanes` lanes, so a lane sees one channel. Each run of 32 lanes is then halved down to four, and the runs
// are added in turn. The blocks' tallies are dealt out and folded in the same way.
#pragma once

#include "pixels.cuh"

namespace pragmatte::primitives {

PRAGMATTE_INLINE Tally empty_tally()
{
    return {0.0, 0.0, INFINITY, -INFINITY, 0, 0};
}

PRAGMATTE_INLINE Tally with_value(Tally tally, float value)
{
    const bool finite = scalar::abs(value) < INFINITY;
    const double counted = finite ? value : 0.0f;
    return {tally.sum + counted,
            scalar::fma(counted, counted, tally.squares),
            finite & (value < tally.low) ? value : tally.low,
            finite & (value > tally.high) ? value : tally.high,
            tally.nan + (value != value),
            tally.infinite + (scalar::abs(value) == INFINITY)};
}

PRAGMATTE_INLINE Tally merged(Tally a, Tally b)
{
    return {a.sum + b.sum,       a.squares + b.squares, min(a.low, b.low),
            max(a.high, b.high), a.nan + b.nan,         a.infinite + b.infinite};
}

/// What one lane gets of the blocks' tallies.
PRAGMATTE_INLINE Tally merged_blocks(const SurveyArguments& survey, int lane)
{
    Tally tally = empty_tally();
    for (int i = lane; i < 4 * survey.blocks; i += statistics_lanes)
        tally = merged(tally, reinterpret_cast<const Tally*>(survey.tallies)[i]);
    return tally;
}

PRAGMATTE_INLINE void write_summary(const SurveyArguments& survey, int channel, Tally tally)
{
    const double count = double(survey.area.width()) * survey.area.height() - tally.nan - tally.infinite;
    const bool any = count > 0;
    const double mean = any ? tally.sum / count : 0.0;
    const double variance = any && tally.high > tally.low ? tally.squares / count - mean * mean : 0.0;
    Summary& summary = *reinterpret_cast<Summary*>(survey.summary);
    // Adding 0 turns -0 into 0, as devices differ in which of the two is smaller.
    summary.min[channel] = any ? tally.low + 0.0f : 0.0f;
    summary.max[channel] = any ? tally.high + 0.0f : 0.0f;
    summary.mean[channel] = float(mean);
    summary.sum[channel] = float(tally.sum);
    summary.deviation[channel] = variance > 0 ? float(scalar::sqrt(variance)) : 0.0f;
    summary.count[channel] = float(count);
    summary.nan[channel] = tally.nan;
    summary.infinite[channel] = tally.infinite;
}

/// Values beyond the range fall into the bins at its ends. One that is not finite gets `bins`, which is no bin.
PRAGMATTE_INLINE int bin_of(float value, float low, float scale, int bins)
{
    const float position = (value - low) * scale;
    const float above = position > 0.0f ? position : 0.0f;
    const float last = float(bins - 1);
    return scalar::abs(value) < INFINITY ? int(above < last ? above : last) : bins;
}

} // namespace pragmatte::primitives
