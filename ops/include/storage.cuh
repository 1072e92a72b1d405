// Pixels in memory, as a kernel sees them.
#pragma once

#include "vector.cuh"

namespace pragmatte {

/// The pixels [x, r) × [y, t).
struct Box {
    int x, y, r, t;

    __device__ int width() const { return r - x; }
    __device__ int height() const { return t - y; }
    __device__ bool has_column(int i) const { return unsigned(i) - unsigned(x) < unsigned(r - x); }
    __device__ bool has_row(int j) const { return unsigned(j) - unsigned(y) < unsigned(t - y); }
    __device__ bool contains(int i, int j) const { return has_column(i) && has_row(j); }
};

enum class PixelType : int { Float, Half, Uint8, Uint16 };

/// The host's Raster: interleaved components, in rows without padding, the bottom row first.
struct Storage {
    void* pixels;
    Box box;

    /// The number of a pixel within the box.
    __device__ long long index(int i, int j) const { return (long long)(j - box.y) * box.width() + (i - box.x); }
};

namespace storage {

template <class T>
struct alignas(4 * sizeof(T)) Four {
    T x, y, z, w;
};

#if defined(__CUDACC__)

__device__ inline float from_half(unsigned short bits)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

__device__ inline unsigned short to_half(float value)
{
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

#else

#if defined(__x86_64__) && !defined(__clang__)
using Half = _Float16;
#else
using Half = __fp16;
#endif

inline float from_half(unsigned short bits)
{
    Half value;
    __builtin_memcpy(&value, &bits, sizeof bits);
    return value;
}

inline unsigned short to_half(float value)
{
    const Half half = Half(value);
    unsigned short bits;
    __builtin_memcpy(&bits, &half, sizeof bits);
    return bits;
}

#endif

/// Rounds to the nearest of 0..top. NaN gives 0.
__device__ inline int quantize(float value, float top)
{
    const float above_zero = value > 0.0f ? value : 0.0f;
    const float clamped = above_zero < 1.0f ? above_zero : 1.0f;
#if defined(__CUDACC__)
    return int(__fmaf_rn(clamped, top, 0.5f));
#else
    return int(__builtin_fmaf(clamped, top, 0.5f));
#endif
}

/// Devices disagree on the bits of a NaN, so a deterministic kernel stores them all as the GPU makes them.
__device__ inline float canonical(float value)
{
#if PRAGMATTE_FLOAT_MODE != 2
    return value;
#elif defined(__CUDACC__)
    return value == value ? value : __int_as_float(0x7fffffff);
#else
    return value == value ? value : __builtin_bit_cast(float, 0x7fffffff);
#endif
}

/// How one component of each PixelType turns into a float, and back.
template <PixelType>
struct Codec {
    using Stored = float;
    __device__ static float decode(float stored) { return stored; }
    __device__ static float encode(float value) { return canonical(value); }
};

template <>
struct Codec<PixelType::Half> {
    using Stored = unsigned short;
    __device__ static float decode(Stored stored) { return from_half(stored); }
    __device__ static Stored encode(float value) { return to_half(canonical(value)); }
};

template <class Integer, int top>
struct IntegerCodec {
    using Stored = Integer;
    __device__ static float decode(Stored stored) { return float(stored) * (1.0f / top); }
    __device__ static Stored encode(float value) { return Stored(quantize(value, top)); }
};

template <>
struct Codec<PixelType::Uint8> : IntegerCodec<unsigned char, 255> {
};
template <>
struct Codec<PixelType::Uint16> : IntegerCodec<unsigned short, 65535> {
};

/// Calls `action` with the type's Codec. Where the type is a constant, nothing is left of the choice.
template <class Action>
__device__ inline auto with_codec(PixelType type, Action action)
{
    if (type == PixelType::Float)
        return action(Codec<PixelType::Float>());
    if (type == PixelType::Half)
        return action(Codec<PixelType::Half>());
    if (type == PixelType::Uint8)
        return action(Codec<PixelType::Uint8>());
    return action(Codec<PixelType::Uint16>());
}

} // namespace storage

/// A lone component fills x.
__device__ inline float4 load_pixel(const void* pixels, long long index, PixelType type, int components = 4)
{
    return storage::with_codec(type, [=]<class Codec>(Codec) {
        using Stored = typename Codec::Stored;
        if (components == 1)
            return float4(Codec::decode(static_cast<const Stored*>(pixels)[index]), 0.0f, 0.0f, 0.0f);
        const auto p = static_cast<const storage::Four<Stored>*>(pixels)[index];
        return float4(Codec::decode(p.x), Codec::decode(p.y), Codec::decode(p.z), Codec::decode(p.w));
    });
}

__device__ inline void store_pixel(void* pixels, long long index, float4 value, PixelType type, int components = 4)
{
    storage::with_codec(type, [=]<class Codec>(Codec) {
        using Stored = typename Codec::Stored;
        if (components == 1)
            static_cast<Stored*>(pixels)[index] = Codec::encode(value.x);
        else
            static_cast<storage::Four<Stored>*>(pixels)[index] = {Codec::encode(value.x), Codec::encode(value.y),
                                                                  Codec::encode(value.z), Codec::encode(value.w)};
    });
}

} // namespace pragmatte
