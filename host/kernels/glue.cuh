// What generated code needs around the operators, on either back end.
#pragma once

#include "ops/include/common.cuh"

// A loop only vectorises if all that it calls is inlined. g++ does that from the caller's side, with `flatten`.
#if defined(__clang__) && !defined(__CUDACC__)
#define PRAGMATTE_BEGIN_OPERATOR _Pragma("clang attribute push(__attribute__((always_inline)), apply_to = function)")
#define PRAGMATTE_END_OPERATOR _Pragma("clang attribute pop")
#else
#define PRAGMATTE_BEGIN_OPERATOR
#define PRAGMATTE_END_OPERATOR
#endif

/// The host declares that constant for each input, in the operator's namespace.
#define connected(input) host_connected_##input

/// Opens a function of the pixel (x, y), which is number `i` of each `Values`, and of the kernel's arguments.
#define PRAGMATTE_AT_PIXEL [&](int i, int x, int y, const Arguments& a) PRAGMATTE_INLINE_LAMBDA
/// The same for an operator that calls `Pixel::ahead`.
#define PRAGMATTE_AT_PIXEL_WITH_NOTES [&](int i, int x, int y, const Arguments& a, Notes* notes) PRAGMATTE_INLINE_LAMBDA

namespace pragmatte::glue {

/// A `float k[N]` parameter. The function gets a copy, as it may write to it.
template <int size>
struct Floats {
    float values[size];

    PRAGMATTE_INLINE Floats copy() const { return *this; }
    PRAGMATTE_INLINE operator float*() { return values; }
};

template <class T>
PRAGMATTE_INLINE T table(const Storage& storage)
{
    return T(storage);
}

template <>
PRAGMATTE_INLINE Ramp table<Ramp>(const Storage& storage)
{
    return Ramp(static_cast<const float*>(storage.pixels), storage.box.width() / 2);
}

struct ShortRamp : Ramp {
    PRAGMATTE_INLINE explicit ShortRamp(const Storage& storage) : Ramp(table<Ramp>(storage)) { is_short = true; }
};

PRAGMATTE_INLINE float4 premultiplied(float4 color, float alpha)
{
    const float factor = alpha == 0.0f ? 1.0f : alpha;
    return float4(color.x * factor, color.y * factor, color.z * factor, color.w);
}

/// The result's components whose bit is set, and the original's others.
PRAGMATTE_INLINE float4 chosen(int bits, float4 result, float4 original)
{
    return float4(bits & 1 ? result.x : original.x, bits & 2 ? result.y : original.y, bits & 4 ? result.z : original.z,
                  bits & 8 ? result.w : original.w);
}

PRAGMATTE_INLINE float mask(float value, bool invert)
{
    return invert ? 1.0f - saturate(value) : saturate(value);
}

PRAGMATTE_INLINE float4 mixed(int bits, float4 result, float4 original, float weight)
{
    return chosen(bits, blend(original, result, weight), original);
}

} // namespace pragmatte::glue
