// The inner loop of resampling: a block of stored pixels under separable weights, with no test of where they are.
#ifndef PRAGMATTE_WEIGHTED_SUM_CUH
#define PRAGMATTE_WEIGHTED_SUM_CUH

#include "storage.cuh"

namespace pragmatte::storage {

// The CPU cannot vectorise across pixels that each read somewhere else, so it works on a pixel's components at once.
#ifdef __CUDACC__
using Lanes = float4;

PRAGMATTE_INLINE Lanes where_less(Lanes a, Lanes b, Lanes then, Lanes otherwise)
{
    return select(a < b, then, otherwise);
}
#else
using Lanes = float __attribute__((vector_size(16)));

PRAGMATTE_INLINE Lanes where_less(Lanes a, Lanes b, Lanes then, Lanes otherwise)
{
    return a < b ? then : otherwise;
}
#endif

PRAGMATTE_INLINE Lanes all_lanes(float value)
{
    return Lanes{value, value, value, value};
}

PRAGMATTE_INLINE float4 to_float4(Lanes lanes)
{
    return {lanes[0], lanes[1], lanes[2], lanes[3]};
}

template <class Codec>
PRAGMATTE_INLINE Lanes load_lanes(const Four<typename Codec::Stored>& p)
{
    return Lanes{Codec::decode(p.x), Codec::decode(p.y), Codec::decode(p.z), Codec::decode(p.w)};
}

template <class Codec>
PRAGMATTE_INLINE float4 weighted_sum(const Storage& stored, int2 first, int2 count, int2 stride, const float4 across,
                                     const float4 up)
{
    const auto* line = static_cast<const Four<typename Codec::Stored>*>(stored.pixels) + stored.index(first.x, first.y);
    const long long row_step = (long long)stored.box.width() * stride.y;
    Lanes sum{};
    PRAGMATTE_UNROLL
    for (int row = 0; row < 4; ++row)
        if (row < count.y) {
            Lanes along = load_lanes<Codec>(line[row * row_step]) * across.x;
            PRAGMATTE_UNROLL
            for (int column = 1; column < 4; ++column)
                if (column < count.x)
                    along += load_lanes<Codec>(line[row * row_step + column * stride.x]) * across[column];
            sum += along * up[row];
        }
    return to_float4(sum);
}

PRAGMATTE_INLINE float4 weighted_sum(const Storage& stored, int2 first, int2 count, int2 stride, float4 across,
                                     float4 up, PixelType type)
{
    if (type == PixelType::Float)
        return weighted_sum<Codec<PixelType::Float>>(stored, first, count, stride, across, up);
    if (type == PixelType::Half)
        return weighted_sum<Codec<PixelType::Half>>(stored, first, count, stride, across, up);
    if (type == PixelType::Uint8)
        return weighted_sum<Codec<PixelType::Uint8>>(stored, first, count, stride, across, up);
    return weighted_sum<Codec<PixelType::Uint16>>(stored, first, count, stride, across, up);
}

} // namespace pragmatte::storage

#endif
