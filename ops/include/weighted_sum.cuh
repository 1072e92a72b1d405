// The inner loop of resampling: a block of stored pixels under separable weights, with no test of where they are.
#ifndef PRAGMATTE_WEIGHTED_SUM_CUH
#define PRAGMATTE_WEIGHTED_SUM_CUH

#include "storage.cuh"

namespace pragmatte::storage {

// The CPU cannot vectorise across pixels that each read somewhere else, so it works on a pixel's components at once, or
// on those of two neighbours. The GPU does the same sums in the same order.
#ifdef __CUDACC__
using Lanes = float4;

struct Pair {
    Lanes left, right;

    PRAGMATTE_INLINE Pair operator+(const Pair& other) const { return {left + other.left, right + other.right}; }
    PRAGMATTE_INLINE Pair operator*(const Pair& other) const { return {left * other.left, right * other.right}; }
    PRAGMATTE_INLINE Pair operator*(float factor) const { return {left * factor, right * factor}; }
};

PRAGMATTE_INLINE Pair pair_of(Lanes left, Lanes right)
{
    return {left, right};
}

PRAGMATTE_INLINE Lanes sum_of(Pair pair)
{
    return pair.left + pair.right;
}
#else
using Lanes = float __attribute__((vector_size(16)));
using Pair = float __attribute__((vector_size(32)));

PRAGMATTE_INLINE Pair pair_of(Lanes left, Lanes right)
{
    return __builtin_shufflevector(left, right, 0, 1, 2, 3, 4, 5, 6, 7);
}

PRAGMATTE_INLINE Lanes sum_of(Pair pair)
{
    return __builtin_shufflevector(pair, pair, 0, 1, 2, 3) + __builtin_shufflevector(pair, pair, 4, 5, 6, 7);
}

PRAGMATTE_INLINE Lanes where_less(Lanes a, Lanes b, Lanes then, Lanes otherwise)
{
    return a < b ? then : otherwise;
}
#endif

PRAGMATTE_INLINE float4 where_less(float4 a, float4 b, float4 then, float4 otherwise)
{
    return select(a < b, then, otherwise);
}

/// Along one axis, for at most `most` pixels, which is even.
template <int most>
struct Weights {
    float values[most];

    /// For an index that is no constant: a GPU would move the array out of its registers.
    PRAGMATTE_INLINE float pick(int index) const
    {
        float weight = values[0];
        PRAGMATTE_UNROLL
        for (int i = 1; i < most; ++i)
            weight = i == index ? values[i] : weight;
        return weight;
    }
};

PRAGMATTE_INLINE Weights<4> as_weights(float4 four)
{
    return {{four.x, four.y, four.z, four.w}};
}

template <class Quad = Lanes>
PRAGMATTE_INLINE Quad all_lanes(float value)
{
    return Quad{value, value, value, value};
}

template <class Quad>
PRAGMATTE_INLINE float4 to_float4(Quad lanes)
{
    return {lanes[0], lanes[1], lanes[2], lanes[3]};
}

template <class Codec>
PRAGMATTE_INLINE Lanes load_lanes(const Four<typename Codec::Stored>& p)
{
    return Lanes{Codec::decode(p.x), Codec::decode(p.y), Codec::decode(p.z), Codec::decode(p.w)};
}

template <class Codec>
PRAGMATTE_INLINE Pair load_pair(const Four<typename Codec::Stored>* left, int stride)
{
#if defined(__F16C__) && !defined(__CUDACC__)
    typedef float Floats __attribute__((vector_size(32), aligned(1)));
    typedef short Halves __attribute__((vector_size(16), aligned(1)));
    if (Codec::type == PixelType::Float && stride == 1)
        return *reinterpret_cast<const Floats*>(left);
    if (Codec::type == PixelType::Half && stride == 1)
        return storage::from_halves(*reinterpret_cast<const Halves*>(left));
#endif
    return pair_of(load_lanes<Codec>(left[0]), load_lanes<Codec>(left[stride]));
}

/// The weighted sum of `load(row)` over the first `rows`.
template <int most, class Load>
PRAGMATTE_INLINE auto sum_rows(const Weights<most>& up, int rows, Load load)
{
    auto sum = load(0) * up.values[0];
    PRAGMATTE_UNROLL
    for (int row = 1; row < most; ++row)
        if (row < rows)
            sum = sum + load(row) * up.values[row];
    return sum;
}

template <class Codec, int most>
PRAGMATTE_INLINE float4 weighted_sum(const Storage& stored, int first, int2 count, int2 stride,
                                     const Weights<most>& across, const Weights<most>& up)
{
    const auto* corner = static_cast<const Four<typename Codec::Stored>*>(stored.pixels) + first;
    const long long row_step = (long long)stored.box.width() * stride.y;
    Pair pairs{};
    PRAGMATTE_UNROLL
    for (int column = 0; column < most; column += 2) {
        if (column + 1 >= count.x)
            continue;
        const auto* foot = corner + column * stride.x;
        const auto load = [&](int row) { return load_pair<Codec>(foot + row * row_step, stride.x); };
        const Pair sum = sum_rows(up, count.y, load) *
                         pair_of(all_lanes(across.values[column]), all_lanes(across.values[column + 1]));
        pairs = column == 0 ? sum : pairs + sum;
    }
    if (count.x % 2 == 0)
        return to_float4(sum_of(pairs));
    const auto* foot = corner + (count.x - 1) * stride.x;
    const auto load = [&](int row) { return load_lanes<Codec>(foot[row * row_step]); };
    return to_float4(sum_of(pairs) + sum_rows(up, count.y, load) * across.pick(count.x - 1));
}

} // namespace pragmatte::storage

#endif
