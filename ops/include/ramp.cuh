// A curve that the artist draws, as a parameter of an operator.
#ifndef PRAGMATTE_RAMP_CUH
#define PRAGMATTE_RAMP_CUH

#include "functions.cuh"

namespace pragmatte {

/// A view of one or more keys, as x, y pairs in order of x.
struct Ramp {
    const float* keys;
    int count;

    Ramp() = default;
    PRAGMATTE_INLINE Ramp(const float* pairs, int pair_count) : keys(pairs), count(pair_count) {}
    /// For a default argument, whose keys live until the call returns.
    PRAGMATTE_INLINE Ramp(std::initializer_list<float2> list) : keys(&list.begin()->x), count(int(list.size())) {}

    /// Straight lines between the keys. The value holds beyond the first and the last.
    PRAGMATTE_INLINE float operator()(float x) const
    {
        const int index = segment(x);
        const float2 from = key(index);
        const float2 to = key(index + 1);
        return lerp(from.y, to.y, linearstep(from.x, to.x, x));
    }

    /// A smooth curve through the keys that never overshoots them. It goes on straight beyond the first and the last.
    PRAGMATTE_INLINE float smooth(float x) const
    {
        const int index = segment(x);
        const float2 from = key(index);
        const float2 to = key(index + 1);
        const float slope = secant(from, to);
        const float leaving = index == 0 ? slope : tangent(secant(key(index - 1), from), slope);
        const float arriving = index + 2 >= count ? slope : tangent(slope, secant(to, key(index + 2)));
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
    /// The key that starts the segment around x.
    PRAGMATTE_INLINE int segment(float x) const
    {
        int index = 0;
        for (int i = 1; i < count - 1; ++i)
            index += x >= keys[2 * i];
        return index;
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

#endif
