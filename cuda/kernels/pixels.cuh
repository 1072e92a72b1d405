// A fused kernel on CUDA. A thread keeps a few pixels of one row in registers, a warp's width or more apart so that
// every load is coalesced. They share the cost of the tests on boxes and `mix`, and their loads overlap.
#pragma once

#include "host/kernels/glue.cuh"

namespace pragmatte {

template <int tile_width, int tile_height, int count>
struct PixelsOfTile {
    using Values = float4[count];

    static constexpr int spacing = tile_width / count;
    static constexpr int threads = spacing * tile_height;

    /// The first pixel.
    int x, y;

    PRAGMATTE_INLINE explicit PixelsOfTile(const Box& region)
        : x(region.x + blockIdx.x * tile_width + threadIdx.x), y(region.y + blockIdx.y * tile_height + threadIdx.y)
    {
    }

    PRAGMATTE_INLINE int column(int i) const { return x + i * spacing; }

    PRAGMATTE_INLINE void load(Values& values, const Storage& from, PixelType type, int components) const
    {
        const long long first = from.index(x, y);
        const bool has_row = from.box.has_row(y);
        storage::with_codec(type, [&]<class Codec>(Codec) {
            using Stored = typename Codec::Stored;
            // Converting apart from the conditional load keeps that a single predicated instruction.
            storage::Four<Stored> stored[count] = {};
#pragma unroll
            for (int i = 0; i < count; ++i) {
                if (has_row && from.box.has_column(column(i)) && components == 1)
                    stored[i].x = (static_cast<const Stored*>(from.pixels) + first)[i * spacing];
                else if (has_row && from.box.has_column(column(i)))
                    stored[i] = (static_cast<const storage::Four<Stored>*>(from.pixels) + first)[i * spacing];
            }
#pragma unroll
            for (int i = 0; i < count; ++i)
                values[i] = float4(Codec::decode(stored[i].x), Codec::decode(stored[i].y), Codec::decode(stored[i].z),
                                   Codec::decode(stored[i].w));
        });
    }

    /// The result is 0 outside the box, which only needs testing if it is `clipped`: smaller than the kernel's region.
    template <class Function>
    PRAGMATTE_INLINE void compute(Values& result, const Box& box, bool clipped, Function function) const
    {
        if (!clipped || (box.has_row(y) && x < box.r && column(count - 1) >= box.x))
            update(result, function);
        if (clipped) {
#pragma unroll
            for (int i = 0; i < count; ++i)
                if (!box.contains(column(i), y))
                    result[i] = float4(0.0f);
        }
    }

    template <class Function>
    PRAGMATTE_INLINE void update(Values& values, Function function) const
    {
#pragma unroll
        for (int i = 0; i < count; ++i)
            values[i] = function(i, column(i), y);
    }

    PRAGMATTE_INLINE void store(const Storage& to, const Values& values, PixelType type, int components) const
    {
        const long long first = to.index(x, y);
#pragma unroll
        for (int i = 0; i < count; ++i)
            if (column(i) < to.box.r)
                store_pixel(to.pixels, first + i * spacing, values[i], type, components);
    }
};

} // namespace pragmatte

#define PRAGMATTE_FUSED_ENTRY(region)                                                                                  \
    extern "C" __global__ void __launch_bounds__(Pixels::threads) fused(const __grid_constant__ Arguments a)           \
    {                                                                                                                  \
        const Pixels pixels(region);                                                                                   \
        if (pixels.x < region.r && pixels.y < region.t)                                                                \
            compute_pixels(pixels, a);                                                                                 \
    }
