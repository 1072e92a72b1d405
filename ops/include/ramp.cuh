// A curve that the artist draws, as a parameter of an operator.
#pragma once

#include "functions.cuh"

namespace pragmatte {

/// A view of one or more keys, as x, y pairs in order of x.
struct Ramp {
    /// The host knows this number too, as `few_ramp_keys`.
    static constexpr int few_keys = 8;

    const float* keys;
    int count;
    /// A promise of at most `few_keys`, known when the kernel is compiled. It lets the CPU vectorise.
    bool is_short = false;

    PRAGMATTE_INLINE Ramp(const float* pairs, int pair_count) : keys(pairs), count(pair_count) {}
    /// For a default argument, whose keys live until the call returns.
    PRAGMATTE_INLINE Ramp(std::initializer_list<float2> list) : keys(&list.begin()->x), count(int(list.size())) {}

    /// Straight lines between the keys. The value holds beyond the first and the last.
    PRAGMATTE_INLINE float operator()(float x) const
    {
        const auto [before, from, to, after] = keys_around(x);
        return lerp(from.y, to.y, linearstep(from.x, to.x, x));
    }

    /// A smooth curve through the keys that never overshoots them. It goes on straight beyond the first and the last.
    PRAGMATTE_INLINE float smooth(float x) const
    {
        const auto [before, from, to, after] = keys_around(x);
        const float slope = secant(from, to);
        const float leaving = before.x < from.x ? tangent(secant(before, from), slope) : slope;
        const float arriving = to.x < after.x ? tangent(slope, secant(to, after)) : slope;
        const float t = linearstep(from.x, to.x, x);
        const float bend = t * (1 - t) * lerp(leaving - slope, slope - arriving, t) * (to.x - from.x);
        const float2 start = select(x >= to.x, to, from);
        return start.y + (slope == 0 ? 0 : slope * (x - start.x)) + bend;
    }

    /// The index is clamped.
    PRAGMATTE_INLINE float2 key(int index) const
    {
        const int place = 2 * clamp(index, 0, count - 1);
        return {keys[place], keys[place + 1]};
    }

private:
    /// The ends of a segment, and their neighbours.
    struct Window {
        float2 before, from, to, after;
    };

    PRAGMATTE_INLINE Window window(int index) const
    {
        return {key(index - 1), key(index), key(index + 1), key(index + 2)};
    }

    PRAGMATTE_INLINE Window keys_around(float x) const
    {
#ifndef __CUDACC__
        // Choosing among all segments needs neither a loop nor a load that differs from pixel to pixel.
        if (is_short) {
            Window found = window(0);
            PRAGMATTE_UNROLL
            for (int i = 1; i < few_keys - 1; ++i) {
                const Window next = window(min(i, count - 2));
                const bool reached = x >= next.from.x;
                found = {select(reached, next.before, found.before), select(reached, next.from, found.from),
                         select(reached, next.to, found.to), select(reached, next.after, found.after)};
            }
            return found;
        }
#endif
        int index = 0;
        for (int i = 1; i < count - 1; ++i)
            index += x >= keys[2 * i];
        return window(index);
    }

    static PRAGMATTE_INLINE float secant(float2 from, float2 to)
    {
        return to.x > from.x ? (to.y - from.y) / (to.x - from.x) : 0.0f;
    }

    /// The harmonic mean of two slopes, and flat at a peak: it keeps a cubic monotonic between its keys.
    static PRAGMATTE_INLINE float tangent(float before, float after)
    {
        return before * after > 0 ? 2 * before * after / (before + after) : 0.0f;
    }
};

} // namespace pragmatte
