// Hashes and noise. They use only integers and explicit `fma`, so every device gives the same values.
#pragma once

#include "functions.cuh"

namespace pragmatte {
namespace scalar {

/// A permutation in which each bit of the input flips about half of the output's. The constants are MurmurHash3's.
PRAGMATTE_INLINE uint scramble(uint bits)
{
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
    return bits ^ (bits >> 16);
}

template <class T>
PRAGMATTE_INLINE uint absorb(uint state, T value)
{
    return scramble(state + 0x9e3779b9u + uint(value));
}

PRAGMATTE_INLINE uint absorb(uint state, float value)
{
    return absorb(state, value == 0 ? 0u : bit_cast<uint>(value));
}

template <class T, int n>
PRAGMATTE_INLINE uint absorb(uint state, Vector<T, n> v)
{
    state = absorb(absorb(state, v.x), v.y);
    if constexpr (n > 2)
        state = absorb(state, v.z);
    if constexpr (n > 3)
        state = absorb(state, v.w);
    return state;
}

/// The height at `offset` of the slope that a lattice point's key picks: ten bits for each axis.
PRAGMATTE_INLINE float slope_height(uint key, float3 offset)
{
    const uint bits = scramble(key);
    const float3 slope = float3(int3(bits & 1023, (bits >> 10) & 1023, (bits >> 20) & 1023) * 2 - 1023);
    return fma(slope.x, offset.x, fma(slope.y, offset.y, slope.z * offset.z));
}

/// Blends the slopes at the four corners of one face of a lattice cell.
PRAGMATTE_INLINE float face_height(uint key, uint3 stride, float3 offset, float3 weight)
{
    const float below =
        lerp(slope_height(key, offset), slope_height(key + stride.x, offset - float3(1, 0, 0)), weight.x);
    const float above = lerp(slope_height(key + stride.y, offset - float3(0, 1, 0)),
                             slope_height(key + stride.x + stride.y, offset - float3(1, 1, 0)), weight.x);
    return lerp(below, above, weight.y);
}

} // namespace scalar

/// 32 well-mixed bits from any integers, floats and vectors: `hash(p.x, p.y, seed)`.
template <class... Keys>
PRAGMATTE_INLINE uint hash(Keys... keys)
{
    uint state = 0;
    ((state = scalar::absorb(state, keys)), ...);
    return state;
}

/// Uniform in [0, 1), and always the same for the same keys.
template <class... Keys>
PRAGMATTE_INLINE float random(Keys... keys)
{
    return float(int(hash(keys...) >> 8)) * (1.0f / 16777216);
}

/// Smooth gradient noise within -1 to 1, with a mean of 0 and features about one unit wide.
template <class Seed = int>
PRAGMATTE_INLINE float noise(float3 position, Seed seed = 0)
{
    const float3 corner = floor(position);
    const float3 offset = position - corner;
    const float3 weight = offset * offset * offset * fma(offset, fma(offset, 6, -15), 10);
    const uint3 stride = {0x9e3779b1u, 0x7feb352du, 0x846ca68bu};
    const uint key = dot(uint3(to_int(corner)), stride) + hash(seed);
    const float front = scalar::face_height(key, stride, offset, weight);
    const float back = scalar::face_height(key + stride.z, stride, offset - float3(0, 0, 1), weight);
    return clamp(lerp(front, back, weight.z) * (1.0f / 1023), -1.0f, 1.0f);
}

template <class Seed = int>
PRAGMATTE_INLINE float noise(float2 position, Seed seed = 0)
{
    return noise(float3(position, 0), seed);
}

template <Number T, class Seed = int>
PRAGMATTE_INLINE float noise(T position, Seed seed = 0)
{
    return noise(float3(position, 0, 0), seed);
}

} // namespace pragmatte
