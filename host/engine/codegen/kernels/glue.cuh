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
#define PRAGMATTE_AT_PIXEL_WITH_NOTES                                                                                  \
    [&](int i, int x, int y, const Arguments& a, glue::Notes* notes) PRAGMATTE_INLINE_LAMBDA

namespace pragmatte::glue {

/// What `Pixel::ahead` carries from the CPU's first loop over a run of pixels to its second.
struct Notes {
    static constexpr int most_words = 24;

    /// This pixel's next word, and the distance to the one after.
    uint* next;
    int stride;
    bool is_writing;
    int room = most_words;

    template <class T>
    PRAGMATTE_INLINE T pass_on(T value)
    {
        constexpr int size = sizeof(T) / sizeof(uint);
        if (size > room)
            return value;
        struct Words {
            uint values[size];
        } words = bit_cast<Words>(value);
        PRAGMATTE_UNROLL
        for (int i = 0; i < size; ++i, next += stride)
            is_writing ? * next = words.values[i] : words.values[i] = *next;
        room -= size;
        return bit_cast<T>(words);
    }
};

/// What `Pixel` means in an operator that calls `ahead`. In others it has five members, for a structured binding.
struct PixelWithNotes : Pixel {
    using Pixel::Pixel;
    PRAGMATTE_INLINE PixelWithNotes(const Pixel& pixel, Notes* notes = nullptr) : Pixel(pixel), notes_(notes) {}

    template <class T>
    PRAGMATTE_INLINE T ahead(T value) const
    {
        return notes_ ? notes_->pass_on(value) : Pixel::ahead(value);
    }

    PRAGMATTE_INLINE bool is_ahead() const { return notes_ && notes_->is_writing; }

private:
    Notes* notes_ = nullptr;
};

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
