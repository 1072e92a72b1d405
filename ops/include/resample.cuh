// Reading an image through a choice of filter. Where one output pixel covers several of the source's, the filter widens
// along the source's axes to match, so that shrinking does not alias.
#ifndef PRAGMATTE_RESAMPLE_CUH
#define PRAGMATTE_RESAMPLE_CUH

#include "image.cuh"

namespace pragmatte {

/// In the order of the `filter` menus.
enum class Filter : int { Impulse, Bilinear, Box, Lanczos4, Lanczos6, Cubic, Keys, Simon, Rifman, Mitchell, Parzen };

namespace resampling {

PRAGMATTE_INLINE float radius_of(Filter filter)
{
    if (filter == Filter::Impulse || filter == Filter::Box)
        return 0.5f;
    return filter == Filter::Bilinear || filter == Filter::Cubic ? 1.0f : filter == Filter::Lanczos6 ? 3.0f : 2.0f;
}

/// The cubic filters of Mitchell and Netravali.
class Spline {
public:
    PRAGMATTE_INLINE explicit Spline(Filter filter)
        : b_(filter == Filter::Mitchell ? 1.0f / 3
             : filter == Filter::Parzen ? 1.0f
                                        : 0.0f),
          c_(filter == Filter::Keys       ? 0.5f
             : filter == Filter::Simon    ? 0.75f
             : filter == Filter::Rifman   ? 1.0f
             : filter == Filter::Mitchell ? 1.0f / 3
                                          : 0.0f)
    {
    }

    /// At a distance `d` of up to 1.
    template <class T>
    PRAGMATTE_INLINE T inner(T d) const
    {
        return (d * (2 - 1.5f * b_ - c_) + (2 * b_ + c_ - 3)) * d * d + (1 - b_ / 3);
    }

    /// At a distance of 2 - `rest`, with `rest` up to 1.
    template <class T>
    PRAGMATTE_INLINE T outer(T rest) const
    {
        return (rest * (b_ / 6 + c_) - c_) * rest * rest;
    }

private:
    float b_, c_;
};

/// sin(πx) / πx for x >= 0. It is the same at every precision, and exactly 0 at whole numbers.
PRAGMATTE_INLINE float sinc(float x)
{
    const float whole = scalar::rint(x);
    const float rest = x - whole;
    const float s = rest * rest * (pi * pi);
    const float near_zero =
        1 + s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880 - s * (1.0f / 39916800)))));
    return near_zero * (whole == 0 ? 1.0f : (int(whole) & 1 ? -rest : rest) / x);
}

PRAGMATTE_INLINE float weight(Filter filter, float offset)
{
    const float d = scalar::abs(offset);
    const float radius = radius_of(filter);
    if (radius < 1)
        return 1;
    if (filter == Filter::Bilinear)
        return d < 1 ? 1 - d : 0.0f;
    if (filter == Filter::Lanczos4 || filter == Filter::Lanczos6)
        return d < radius ? sinc(d) * sinc(d * (1 / radius)) : 0.0f;
    const Spline spline(filter);
    return d < 1 ? spline.inner(d) : d < 2 ? spline.outer(2 - d) : 0.0f;
}

/// The weights of the two or four pixels around a position that is `fraction` past the centre of the one before it.
PRAGMATTE_INLINE float4 weights_around(Filter filter, float fraction)
{
    const float rest = 1 - fraction;
    if (filter == Filter::Bilinear)
        return {rest, fraction, 0, 0};
    const Spline spline(filter);
    if (filter == Filter::Cubic)
        return {spline.inner(fraction), spline.inner(rest), 0, 0};
    return {spline.outer(rest), spline.inner(fraction), spline.inner(rest), spline.outer(fraction)};
}

/// The pixels under a filter of any width, along one axis.
struct Taps {
    int first, count, stride;
    /// Of the first tap and between taps, in units of the filter's width.
    float offset, step;

    /// The image's box runs from `low` to `high`.
    PRAGMATTE_INLINE Taps(Filter filter, float position, float width, int low, int high, int most)
    {
        const float whole = scalar::floor(position);
        const float center = position - whole - 0.5f;
        const float reach = radius_of(filter) * width;
        const int from = int(scalar::floor(center - reach)) + 1;
        const int span = max(int(scalar::floor(center + reach)) - from, 0);
        first = int(whole) + from;
        // An odd stride still meets both colours of the finest checkerboard.
        stride = span < most ? 1 : (span / most + 1) | 1;
        count = (stride == 1 ? span : span / stride) + 1;
        offset = (float(from) - center) / width;
        step = float(stride) / width;
        // Beyond the box all pixels of a line are the same.
        if (first + span < low || first >= high)
            count = 1, offset = 0;
    }

    /// Of four taps from `tap` on; 0 after the last.
    PRAGMATTE_INLINE float4 weights(Filter filter, int tap) const
    {
        float4 result;
        PRAGMATTE_UNROLL
        for (int i = 0; i < 4; ++i)
            result[i] = tap + i < count ? weight(filter, offset + step * float(tap + i)) : 0.0f;
        return result;
    }
};

PRAGMATTE_INLINE float4 widened(const Image& image, Filter filter, float2 position, float2 width, int most_taps)
{
    const Box box = image.box();
    const Taps columns(filter, position.x, width.x, box.x, box.r, most_taps);
    const Taps rows(filter, position.y, width.y, box.y, box.t, most_taps);
    const int2 stride(columns.stride, rows.stride);
    float4 sum(0.0f);
    float total = 0;
    PRAGMATTE_NO_UNROLL
    for (int row = 0; row < rows.count; row += 4) {
        const float4 up = rows.weights(filter, row);
        float4 band(0.0f);
        float band_total = 0;
        PRAGMATTE_NO_UNROLL
        for (int column = 0; column < columns.count; column += 4) {
            const float4 across = columns.weights(filter, column);
            const int2 tap(column, row);
            band += image.weighted(int2(columns.first, rows.first) + tap * stride,
                                   min(int2(columns.count, rows.count) - tap, 4), stride, across, up);
            band_total += dot(across, float4(1.0f));
        }
        sum += band;
        total += band_total * dot(up, float4(1.0f));
    }
    return sum / total;
}

} // namespace resampling

/// The image at `position`, which moves by `dx` and `dy` from one output pixel to the next. A position that is not
/// finite, or is huge, gives 0. A filter that is wider than `most_taps` pixels skips some of them.
PRAGMATTE_INLINE float4 resample(const Image& image, Filter filter, float2 position, float2 dx, float2 dy,
                                 int most_taps = 64)
{
    constexpr float far = 16777216;
    if (!(scalar::abs(position.x) < far && scalar::abs(position.y) < far))
        return float4(0.0f);
    const float2 squared_width = dx * dx + dy * dy;
    // Rounding must not widen the filter of a plain rotation.
    constexpr float one = 1.002f;
    const bool shrinks = squared_width.x > one || squared_width.y > one;
    if (filter == Filter::Impulse || (filter == Filter::Box && !shrinks))
        return image.at(int(scalar::floor(position.x)), int(scalar::floor(position.y)));

    if (shrinks || filter == Filter::Lanczos4 || filter == Filter::Lanczos6) {
        const float2 width(scalar::sqrt(squared_width.x), scalar::sqrt(squared_width.y));
        return resampling::widened(image, filter, position, select(squared_width > one, min(width, far), 1.0f),
                                   most_taps);
    }
    const float2 before = floor(position - 0.5f);
    const float2 fraction = position - 0.5f - before;
    const int radius = int(resampling::radius_of(filter));
    return image.weighted(int2(before) + (1 - radius), 2 * radius, 1, resampling::weights_around(filter, fraction.x),
                          resampling::weights_around(filter, fraction.y));
}

} // namespace pragmatte

#endif
