// Pixels in registers. A `Quad` is one pixel, and a `Wide` as many as the vector unit holds; on a GPU that is one.
// Every operation rounds each float alike on all devices, so the same order of operations gives the same bits.
#pragma once

#include "ops/include/storage.cuh"

#include "arguments.cuh"

namespace pragmatte::primitives {

using scalar::max;
using scalar::min;

#ifdef __CUDACC__

using Quad = float4;
using Wide = float4;

/// Applies a function that suits floats and the CPU's vectors alike.
template <class Function, class... Operands>
PRAGMATTE_INLINE Quad lanewise(Function function, Operands... operands)
{
    return {function(operands.x...), function(operands.y...), function(operands.z...), function(operands.w...)};
}

PRAGMATTE_INLINE Quad multiply_add(Quad a, Quad b, Quad c)
{
    return lanewise([](float x, float y, float z) { return __fmaf_rn(x, y, z); }, a, b, c);
}

template <class Codec, class Pixels = Quad>
PRAGMATTE_INLINE Pixels load(const void* address)
{
    const auto p = *static_cast<const storage::Four<typename Codec::Stored>*>(address);
    return {Codec::decode(p.x), Codec::decode(p.y), Codec::decode(p.z), Codec::decode(p.w)};
}

PRAGMATTE_INLINE void store_bits(void* address, Quad value)
{
    *static_cast<storage::Four<float>*>(address) = {value.x, value.y, value.z, value.w};
}

#else

using Quad = float __attribute__((vector_size(16)));
#if defined(__AVX512F__)
using Wide = float __attribute__((vector_size(64)));
#elif defined(__AVX__)
using Wide = float __attribute__((vector_size(32)));
#else
using Wide = Quad;
#endif

template <class Function, class... Operands>
PRAGMATTE_INLINE auto lanewise(Function function, Operands... operands)
{
    return function(operands...);
}

template <class Pixels>
PRAGMATTE_INLINE Pixels multiply_add(Pixels a, Pixels b, Pixels c)
{
#if __has_builtin(__builtin_elementwise_fma)
    return __builtin_elementwise_fma(a, b, c);
#elif defined(__FMA__)
    if constexpr (sizeof a == 16)
        return __builtin_ia32_vfmaddps(a, b, c);
    if constexpr (sizeof a == 32)
        return __builtin_ia32_vfmaddps256(a, b, c);
#endif
#if defined(__AVX512F__)
    if constexpr (sizeof a == 64)
        return __builtin_ia32_vfmaddps512_mask(a, b, c, -1, 4);
#endif
    for (size_t i = 0; i < sizeof a / sizeof(float); ++i)
        c[i] = __builtin_fmaf(a[i], b[i], c[i]);
    return c;
}

template <class Packed>
PRAGMATTE_INLINE Packed load_bits(const void* address)
{
    Packed packed;
    __builtin_memcpy(&packed, address, sizeof packed);
    return packed;
}

template <class Codec, class Pixels = Quad>
PRAGMATTE_INLINE Pixels load(const void* address)
{
    using Stored = typename Codec::Stored;
    if constexpr (sizeof(Stored) == sizeof(float))
        return load_bits<Pixels>(address);
#if defined(__F16C__)
    if constexpr (__is_same(Codec, storage::Codec<PixelType::Half>)) {
        using Shorts8 = short __attribute__((vector_size(16)));
        using Longs2 = long long __attribute__((vector_size(16)));
        if constexpr (sizeof(Pixels) == 16) {
            const auto eight = storage::from_halves(Shorts8(Longs2{load_bits<long long>(address), 0}));
            return __builtin_shufflevector(eight, eight, 0, 1, 2, 3);
        }
        if constexpr (sizeof(Pixels) == 32)
            return storage::from_halves(load_bits<Shorts8>(address));
#if defined(__AVX512F__)
        using Shorts16 = short __attribute__((vector_size(32)));
        if constexpr (sizeof(Pixels) == 64)
            return __builtin_ia32_vcvtph2ps512_mask(load_bits<Shorts16>(address), Pixels{}, -1, 4);
#endif
    }
#endif
    Pixels result;
    for (size_t i = 0; i < sizeof result / sizeof(float); ++i)
        result[i] = Codec::decode(static_cast<const Stored*>(address)[i]);
    return result;
}

template <class Pixels>
PRAGMATTE_INLINE void store_bits(void* address, Pixels value)
{
    __builtin_memcpy(address, &value, sizeof value);
}

#endif

using Floats = storage::Codec<PixelType::Float>;

template <class Pixels>
constexpr int pixels_in = sizeof(Pixels) / (4 * sizeof(float));

template <class Codec>
constexpr int pixel_bytes = 4 * sizeof(typename Codec::Stored);

template <class Pixels = Quad>
PRAGMATTE_INLINE Pixels splat(float value)
{
    return value - Pixels{};
}

/// Adding anything to it gives that thing exactly, -0 too.
template <class Pixels = Quad>
PRAGMATTE_INLINE Pixels empty_sum()
{
    return splat<Pixels>(-0.0f);
}

template <class Pixels>
PRAGMATTE_INLINE Pixels add_weighted(Pixels sum, float weight, Pixels value)
{
    return multiply_add(splat<Pixels>(weight), value, sum);
}

/// Stores floats, with every NaN in one form.
template <class Pixels>
PRAGMATTE_INLINE void store(void* address, Pixels value)
{
    const Pixels nan = splat<Pixels>(storage::canonical(NAN));
    store_bits(address, lanewise([](auto x, auto other) { return x == x ? x : other; }, value, nan));
}

template <class Pixels>
PRAGMATTE_INLINE Pixels finite_or_zero(Pixels value)
{
    return lanewise([](auto x, auto zero) { return x * zero == zero ? x : zero; }, value, Pixels{});
}

template <class Codec = Floats>
PRAGMATTE_INLINE char* address_of(const Storage& storage, int i, int j)
{
    return static_cast<char*>(storage.pixels) + storage.index(i, j) * pixel_bytes<Codec>;
}

/// The nearest of [low, high).
PRAGMATTE_INLINE int limit(int value, int low, int high)
{
    return max(low, min(value, high - 1));
}

/// One pixel, by the edge rule.
template <class Codec>
PRAGMATTE_INLINE Quad read(const Source& source, int i, int j)
{
    i = limit(i, source.limits.x, source.limits.r);
    j = limit(j, source.limits.y, source.limits.t);
    return source.storage.box.contains(i, j) ? load<Codec>(address_of<Codec>(source.storage, i, j)) : Quad{};
}

PRAGMATTE_INLINE Quad read(const Source& source, int i, int j)
{
    return storage::with_codec(source.type, [&]<class Codec>(Codec) { return read<Codec>(source, i, j); });
}

/// The part of `box` that a block makes.
PRAGMATTE_INLINE Box tile_of(const Box& box, int width, int height, int block_x, int block_y)
{
    const int x = box.x + block_x * width;
    const int y = box.y + block_y * height;
    return {x, y, min(x + width, box.r), min(y + height, box.t)};
}

} // namespace pragmatte::primitives
