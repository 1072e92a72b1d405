// Reading an image through a choice of filter. Where one output pixel covers several of the source's, the filter widens
// along the source's axes to match, so that shrinking does not alias.
#ifndef PRAGMATTE_RESAMPLE_CUH
#define PRAGMATTE_RESAMPLE_CUH

#include "image.cuh"

namespace pragmatte {

/// In the order of the `filter` menus.
enum class Filter : int { Impulse, Bilinear, Box, Lanczos4, Lanczos6, Cubic, Keys, Simon, Rifman, Mitchell, Parzen };

namespace resampling {

using storage::all_lanes, storage::as_weights, storage::Lanes, storage::to_float4, storage::where_less;

PRAGMATTE_INLINE bool is_lanczos(Filter filter)
{
    return filter == Filter::Lanczos4 || filter == Filter::Lanczos6;
}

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

    /// At distances that are not negative.
    PRAGMATTE_INLINE Lanes at(Lanes d) const
    {
        const Lanes inner = (d * (2 - 1.5f * b_ - c_) + (2 * b_ + c_ - 3)) * d * d + (1 - b_ / 3);
        const Lanes rest = where_less(d, all_lanes(2), 2 - d, all_lanes(0));
        return where_less(d, all_lanes(1), inner, (rest * (b_ / 6 + c_) - c_) * rest * rest);
    }

    /// At the four pixels around a position that is `fraction` past the centre of the second.
    PRAGMATTE_INLINE float4 around(float fraction) const
    {
        const Lanes cubes{-b_ / 6 - c_, 2 - 1.5f * b_ - c_, 1.5f * b_ + c_ - 2, b_ / 6 + c_};
        const Lanes squares{b_ / 2 + 2 * c_, 2 * b_ + c_ - 3, 3 - 2.5f * b_ - 2 * c_, -c_};
        const Lanes slopes{-b_ / 2 - c_, 0, b_ / 2 + c_, 0};
        const Lanes start{b_ / 6, 1 - b_ / 3, b_ / 6, 0};
        return to_float4(((cubes * fraction + squares) * fraction + slopes) * fraction + start);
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

PRAGMATTE_INLINE Lanes weights_at(Filter filter, Lanes offsets)
{
    const Lanes d = where_less(offsets, all_lanes(0), -offsets, offsets);
    const float radius = radius_of(filter);
    if (radius < 1)
        return all_lanes(1);
    if (filter == Filter::Bilinear)
        return where_less(d, all_lanes(1), 1 - d, all_lanes(0));
    if (!is_lanczos(filter))
        return Spline(filter).at(d);
    const auto lanczos = [=](float x) { return sinc(x) * sinc(x * (1 / radius)); };
    return where_less(d, all_lanes(radius), Lanes{lanczos(d[0]), lanczos(d[1]), lanczos(d[2]), lanczos(d[3])},
                      all_lanes(0));
}

/// The weights of the two or four pixels around a position that is `fraction` past the centre of the one before it.
PRAGMATTE_INLINE float4 weights_around(Filter filter, float fraction)
{
    if (filter == Filter::Bilinear)
        return {1 - fraction, fraction, 0, 0};
    const float4 weights = Spline(filter).around(fraction);
    return filter == Filter::Cubic ? float4(weights.y, weights.z, 0, 0) : weights;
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
        const Lanes taps = Lanes{0, 1, 2, 3} + float(tap);
        return to_float4(
            where_less(taps, all_lanes(float(count)), weights_at(filter, taps * step + offset), all_lanes(0)));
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
                                   min(int2(columns.count, rows.count) - tap, 4), stride, as_weights(across),
                                   as_weights(up));
            band_total += dot(across, float4(1.0f));
        }
        sum += band;
        total += band_total * dot(up, float4(1.0f));
    }
    return sum / total;
}

constexpr float far = 16777216;

PRAGMATTE_INLINE bool is_near(float2 position)
{
    return (scalar::abs(position.x) < far) & (scalar::abs(position.y) < far);
}

/// With a filter at its own width that is no Lanczos.
PRAGMATTE_INLINE float4 interpolated(const Image& image, Filter filter, float2 position)
{
    if (!is_near(position))
        return float4(0.0f);
    if (radius_of(filter) < 1)
        return image.at(int(scalar::floor(position.x)), int(scalar::floor(position.y)));
    const float2 before = floor(position - 0.5f);
    const float2 fraction = position - 0.5f - before;
    const int radius = int(radius_of(filter));
    return image.weighted(int2(before) + (1 - radius), 2 * radius, 1, as_weights(weights_around(filter, fraction.x)),
                          as_weights(weights_around(filter, fraction.y)));
}

/// Whether `slightly_widened` can take a filter at that width.
PRAGMATTE_INLINE bool is_slight(Filter filter, float2 width)
{
    return radius_of(filter) >= 1 && radius_of(filter) * max(width.x, width.y) <= 3;
}

/// As `widened`, in one block of at most 6 × 6 pixels whose size does not depend on the position.
PRAGMATTE_INLINE float4 slightly_widened(const Image& image, Filter filter, float2 position, float2 width)
{
    if (!is_near(position))
        return float4(0.0f);
    const float2 reach = width * radius_of(filter);
    const float2 step = 1 / width;
    const float2 whole = floor(position);
    const float2 center = position - whole - 0.5f;
    const float2 from = floor(center - reach) + 1;
    const float2 offset = from - center;
    const Lanes across = weights_at(filter, (Lanes{0, 1, 2, 3} + offset.x) * step.x);
    const Lanes up = weights_at(filter, (Lanes{0, 1, 2, 3} + offset.y) * step.y);
    const Lanes rest = weights_at(filter, (Lanes{4, 5, 4, 5} + Lanes{offset.x, offset.x, offset.y, offset.y}) *
                                              Lanes{step.x, step.x, step.y, step.y});
    const float total = (across[0] + across[1] + (across[2] + across[3]) + (rest[0] + rest[1])) *
                        (up[0] + up[1] + (up[2] + up[3]) + (rest[2] + rest[3]));
    return image.weighted<6>(int2(whole + from), int2(ceil(reach * 2)), 1,
                             {{across[0], across[1], across[2], across[3], rest[0], rest[1]}},
                             {{up[0], up[1], up[2], up[3], rest[2], rest[3]}}) /
           total;
}

} // namespace resampling

/// The image at `position`, which moves by `dx` and `dy` from one output pixel to the next. A position that is not
/// finite, or is huge, gives 0. A filter that is wider than `most_taps` pixels skips some of them.
PRAGMATTE_INLINE float4 resample(const Image& image, Filter filter, float2 position, float2 dx, float2 dy,
                                 int most_taps = 64)
{
    using namespace resampling;
    const float2 squared_width = dx * dx + dy * dy;
    // Rounding must not widen the filter of a plain rotation.
    constexpr float one = 1.002f;
    const bool widens = filter != Filter::Impulse && (squared_width.x > one || squared_width.y > one);
    if (!is_near(position) || !(widens || is_lanczos(filter)))
        return interpolated(image, filter, position);
    const float2 width(scalar::sqrt(squared_width.x), scalar::sqrt(squared_width.y));
    return widened(image, filter, position, select(squared_width > one, min(width, far), 1.0f), most_taps);
}

} // namespace pragmatte

#endif
