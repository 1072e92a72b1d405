// Reading an image through a choice of filter. Where one output pixel covers several of the source's, the filter widens
// along the source's axes to match, so that shrinking does not alias.
#ifndef PRAGMATTE_RESAMPLE_CUH
#define PRAGMATTE_RESAMPLE_CUH

#include "image.cuh"

namespace pragmatte {

/// In the order of the `filter` menus.
enum class Filter : int { Impulse, Bilinear, Box, Lanczos4, Lanczos6, Cubic, Keys, Simon, Rifman, Mitchell, Parzen };

// Weights are worked out four at a time in a `Quad`: `Lanes` in a loop that takes one pixel after another, and `float4`
// in one that is to vectorise across pixels.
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
    template <class Quad>
    PRAGMATTE_INLINE Quad at(Quad d) const
    {
        const Quad inner = (d * (2 - 1.5f * b_ - c_) + (2 * b_ + c_ - 3)) * d * d + (1 - b_ / 3);
        const Quad rest = where_less(d, all_lanes<Quad>(2), 2 - d, all_lanes<Quad>(0));
        return where_less(d, all_lanes<Quad>(1), inner, (rest * (b_ / 6 + c_) - c_) * rest * rest);
    }

    /// At the four pixels around a position that is `fraction` past the centre of the second.
    template <class Quad = Lanes>
    PRAGMATTE_INLINE float4 around(float fraction) const
    {
        const Quad cubes{-b_ / 6 - c_, 2 - 1.5f * b_ - c_, 1.5f * b_ + c_ - 2, b_ / 6 + c_};
        const Quad squares{b_ / 2 + 2 * c_, 2 * b_ + c_ - 3, 3 - 2.5f * b_ - 2 * c_, -c_};
        const Quad slopes{-b_ / 2 - c_, 0, b_ / 2 + c_, 0};
        const Quad start{b_ / 6, 1 - b_ / 3, b_ / 6, 0};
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

template <class Quad>
PRAGMATTE_INLINE Quad weights_at(Filter filter, Quad offsets)
{
    const Quad zero = all_lanes<Quad>(0), one = all_lanes<Quad>(1);
    const Quad d = where_less(offsets, zero, -offsets, offsets);
    const float radius = radius_of(filter);
    if (radius < 1)
        return one;
    if (filter == Filter::Bilinear)
        return where_less(d, one, 1 - d, zero);
    if (!is_lanczos(filter))
        return Spline(filter).at(d);
    const auto lanczos = [=](float x) PRAGMATTE_INLINE_LAMBDA { return sinc(x) * sinc(x * (1 / radius)); };
    return where_less(d, all_lanes<Quad>(radius), Quad{lanczos(d[0]), lanczos(d[1]), lanczos(d[2]), lanczos(d[3])},
                      zero);
}

/// The weights of the two or four pixels around a position that is `fraction` past the centre of the one before it.
template <class Quad = Lanes>
PRAGMATTE_INLINE float4 weights_around(Filter filter, float fraction)
{
    if (filter == Filter::Bilinear)
        return {1 - fraction, fraction, 0, 0};
    const float4 weights = Spline(filter).around<Quad>(fraction);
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

/// The pixels under a filter, where their count is at most `most` × `most` and does not depend on the position.
template <int most>
struct Block {
    /// The first column at a position that is too far.
    static constexpr int nowhere = INT_MIN;

    int2 first;
    int place;
    storage::Weights<most> across, up;

    static PRAGMATTE_INLINE Block at(const Image& image, float2 position, float2 corner, int2 count,
                                     const storage::Weights<most>& across, const storage::Weights<most>& up)
    {
        const int2 first(select(is_near(position), corner, float2(nowhere)));
        return {first, image.place_of(first, first + (count - 1)), across, up};
    }

    PRAGMATTE_INLINE float4 sum(const Image& image, int2 count) const
    {
        return place < 0 && first.x == nowhere ? float4(0.0f) : image.weighted(place, first, count, 1, across, up);
    }
};

/// How many columns and rows a filter's block has.
PRAGMATTE_INLINE int2 block_size(Filter filter, float2 width = 1)
{
    return int2(ceil(width * radius_of(filter) * 2));
}

/// For a filter at its own width, of radius 1 or 2, that is no Lanczos.
template <class Quad>
PRAGMATTE_INLINE Block<4> block_around(const Image& image, Filter filter, float2 position)
{
    const float2 before = floor(position - 0.5f);
    const float2 fraction = position - 0.5f - before;
    return Block<4>::at(image, position, before + (1 - radius_of(filter)), block_size(filter),
                        as_weights(weights_around<Quad>(filter, fraction.x)),
                        as_weights(weights_around<Quad>(filter, fraction.y)));
}

PRAGMATTE_INLINE float4 nearest(const Image& image, float2 position)
{
    return is_near(position) ? image.at(int(scalar::floor(position.x)), int(scalar::floor(position.y))) : float4(0.0f);
}

/// With a filter at its own width that is no Lanczos.
PRAGMATTE_INLINE float4 interpolated(const Image& image, Filter filter, float2 position)
{
    if (radius_of(filter) < 1)
        return nearest(image, position);
    return block_around<Lanes>(image, filter, position).sum(image, block_size(filter));
}

/// As `widened` weighs them, for a filter of radius 1 or more that reaches at most 3 pixels at that width.
PRAGMATTE_INLINE Block<6> widened_block(const Image& image, Filter filter, float2 position, float2 width)
{
    const float2 step = 1 / width;
    const float2 whole = floor(position);
    const float2 center = position - whole - 0.5f;
    const float2 from = floor(center - width * radius_of(filter)) + 1;
    const float2 offset = from - center;
    const float4 across = weights_at(filter, (float4(0, 1, 2, 3) + offset.x) * step.x);
    const float4 up = weights_at(filter, (float4(0, 1, 2, 3) + offset.y) * step.y);
    const float4 rest = weights_at(filter, (float4(4, 5, 4, 5) + float4(offset.x, offset.x, offset.y, offset.y)) *
                                               float4(step.x, step.x, step.y, step.y));
    return Block<6>::at(image, position, whole + from, block_size(filter, width),
                        {{across.x, across.y, across.z, across.w, rest.x, rest.y}},
                        {{up.x, up.y, up.z, up.w, rest.z, rest.w}});
}

/// What the sum of such a block is to be divided by.
PRAGMATTE_INLINE float total_weight(const Block<6>& block)
{
    const auto total = [](const float* w)
                           PRAGMATTE_INLINE_LAMBDA { return w[0] + w[1] + (w[2] + w[3]) + (w[4] + w[5]); };
    return block.first.x == block.nowhere ? 1.0f : total(block.across.values) * total(block.up.values);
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
