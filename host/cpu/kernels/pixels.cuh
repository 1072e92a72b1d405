// A fused kernel on the CPU. Each stage is a loop of its own over a planar span that stays in the first-level cache:
// short loops vectorise and compile quickly, a box or `mix` is tested once for the span, and an operator that cannot
// vectorise does not hold back its neighbours.
#pragma once

#include "host/cpu/kernels/interleave.cuh"
#include "host/engine/codegen/kernels/glue.cuh"

// A pixel reads only its own place in any span, so the iterations are independent.
#ifdef __clang__
#define PRAGMATTE_VECTOR_LOOP _Pragma("clang loop interleave_count(1) unroll(disable)")
#define PRAGMATTE_IN_PLACE_LOOP _Pragma("clang loop vectorize(assume_safety) interleave_count(1) unroll(disable)")
#define PRAGMATTE_SCALAR_LOOP _Pragma("clang loop vectorize(disable) interleave_count(1) unroll(disable)")
#else
#define PRAGMATTE_VECTOR_LOOP _Pragma("GCC ivdep")
#define PRAGMATTE_IN_PLACE_LOOP PRAGMATTE_VECTOR_LOOP
#define PRAGMATTE_SCALAR_LOOP _Pragma("GCC unroll 1")
#endif

namespace pragmatte {

struct alignas(64) Span {
    static constexpr int length = 256;
    /// Loops cover whole multiples of this, so they need no scalar remainder, and a pixel's result does not depend on
    /// where in a span it falls.
    static constexpr int granule = 16;

    float x[length], y[length], z[length], w[length];

    PRAGMATTE_INLINE float4 operator[](int i) const { return float4(x[i], y[i], z[i], w[i]); }

    PRAGMATTE_INLINE void set(int i, float4 value)
    {
        x[i] = value.x;
        y[i] = value.y;
        z[i] = value.z;
        w[i] = value.w;
    }

    PRAGMATTE_INLINE simd::Planes planes(int i) const
    {
        return {vector(x + i), vector(y + i), vector(z + i), vector(w + i)};
    }

    PRAGMATTE_INLINE void set(int i, const simd::Planes& planes)
    {
        *reinterpret_cast<simd::Floats*>(x + i) = planes.x;
        *reinterpret_cast<simd::Floats*>(y + i) = planes.y;
        *reinterpret_cast<simd::Floats*>(z + i) = planes.z;
        *reinterpret_cast<simd::Floats*>(w + i) = planes.w;
    }

private:
    static PRAGMATTE_INLINE simd::Floats vector(const float* first)
    {
        return *reinterpret_cast<const simd::Floats*>(first);
    }
};

/// Static, so that clang sees that the span's address is not kept. Otherwise a loop that writes the span could not
/// vectorise reads of tables and images.
static __attribute__((noinline)) void clear(Span& values, int begin, int end)
{
    for (int i = begin; i < end; ++i)
        values.set(i, float4(0.0f));
}

template <bool value>
struct Outcome {
    PRAGMATTE_INLINE constexpr operator bool() const { return value; }
};

/// `count` pixels of a row, from (x, y).
struct SpanOfRow {
    using Values = Span;

    int x, y, count;

    struct Fetched {
        const Storage& from;
        PixelType type;
        int components;
    };

    PRAGMATTE_INLINE Fetched fetch(const Storage& from, PixelType type, int components) const
    {
        return {from, type, components};
    }

    PRAGMATTE_INLINE void load(Span& values, const Fetched& fetched) const
    {
        storage::with_codec(fetched.type, [&]<class Codec>(Codec) {
            fetched.components == 1 ? load<Codec::type, 1>(values, fetched.from)
                                    : load<Codec::type, 4>(values, fetched.from);
        });
    }

    /// `compute` makes that test itself, for every function.
    PRAGMATTE_INLINE bool touch(const Box&) const { return true; }

    /// A vectorised loop takes both sides of a branch, so each outcome gets a loop of its own.
    template <class Work>
    PRAGMATTE_INLINE void decide(bool condition, Work work) const
    {
        condition ? work(Outcome<true>()) : work(Outcome<false>());
    }

    /// Outside the box the result is undefined until it is clipped. The arguments come apart from the function so that
    /// they can be `__restrict`, which lets what follows from them alone move out of a loop that cannot vectorise.
    template <class Arguments, class Function>
    __attribute__((noinline, flatten)) void compute(Span& __restrict result, const Box& box,
                                                    const Arguments& __restrict a, Function function) const
    {
        for_pixels(box, [&](int i, int x, int y) PRAGMATTE_INLINE_LAMBDA { result.set(i, function(i, x, y, a)); });
    }

    template <class Arguments, class Function>
    __attribute__((noinline, flatten)) void compute_with_notes(Span& __restrict result, const Box& box,
                                                               const Arguments& __restrict a, Function function) const
    {
        // A stride that is a power of two would put a pixel's words into few sets of the cache.
        constexpr int stride = Span::length + Span::granule;
        alignas(64) uint words[glue::Notes::most_words * stride];
        for_pixels(box, [&](int i, int x, int y) PRAGMATTE_INLINE_LAMBDA {
            glue::Notes notes{words + i, stride, true};
            function(i, x, y, a, &notes);
        });
        for_pixels(box, [&](int i, int x, int y) PRAGMATTE_INLINE_LAMBDA {
            glue::Notes notes{words + i, stride, false};
            result.set(i, function(i, x, y, a, &notes));
        });
    }

    __attribute__((noinline)) void clip(Span& values, const Box& box) const
    {
        const auto [begin, end] = within(box);
        clear_around(values, begin, end);
    }

    template <class Arguments, class Function>
    __attribute__((noinline, flatten)) void update(Span& values, const Arguments& __restrict a, Function function) const
    {
        // The function reads what is written, which a compiler's own test for overlap would take for a hazard.
        const int left = x, row = y, total = padded(count);
        PRAGMATTE_IN_PLACE_LOOP
        for (int i = 0; i < total; ++i)
            values.set(i, function(i, left + i, row, a));
    }

    PRAGMATTE_INLINE void store(const Storage& to, const Span& values, PixelType type, int components) const
    {
        void* const pixels = to.pixels;
        const long long first = to.index(x, y);
        const int end = count;
        int i = 0;
        for (; i + simd::lanes <= end; i += simd::lanes)
            simd::store_pixels(pixels, first + i, values.planes(i), type, components);
        PRAGMATTE_SCALAR_LOOP
        for (; i < end; ++i)
            store_pixel(pixels, first + i, values[i], type, components);
    }

private:
    struct Range {
        int begin, end;
    };

    static PRAGMATTE_INLINE int padded(int end) { return (end + Span::granule - 1) & -Span::granule; }

    PRAGMATTE_INLINE Range within(const Box& box) const
    {
        const Range range{scalar::max(box.x - x, 0), scalar::min(box.r - x, count)};
        return box.has_row(y) && range.begin < range.end ? range : Range{0, 0};
    }

    template <class Work>
    PRAGMATTE_INLINE void for_pixels(const Box& box, Work work) const
    {
        const auto [begin, end] = within(box);
        const int left = x, row = y, first = begin & -Span::granule;
        const int total = (padded(end) - first) & -Span::granule;
        PRAGMATTE_VECTOR_LOOP
        for (int i = 0; i < total; ++i)
            work(first + i, left + first + i, row);
    }

    PRAGMATTE_INLINE void clear_around(Span& values, int begin, int end) const
    {
        if (begin > 0)
            clear(values, 0, begin);
        if (end < padded(count))
            clear(values, end, padded(count));
    }

    template <PixelType type, int components>
    __attribute__((noinline)) void load(Span& __restrict values, const Storage& from) const
    {
        const auto [begin, end] = within(from.box);
        const long long first = from.index(x, y);
        int i = begin;
        constexpr int pixel_bytes = components * sizeof(typename storage::Codec<type>::Stored);
        for (; i + simd::lanes <= end; i += simd::lanes) {
            values.set(i, simd::load_pixels(from.pixels, first + i, type, components));
            // The next span arrives while this one is computed; the hardware does not look that far ahead. It goes to
            // the second-level cache, as the spans fill the first.
            const char* next = static_cast<const char*>(from.pixels) + (first + i + Span::length) * pixel_bytes;
            PRAGMATTE_UNROLL
            for (int line = 0; line < simd::lanes * pixel_bytes; line += 64)
                __builtin_prefetch(next + line, 0, 2);
        }
        PRAGMATTE_SCALAR_LOOP
        for (; i < end; ++i)
            values.set(i, load_pixel(from.pixels, first + i, type, components));
        clear_around(values, begin, end);
    }
};

template <int tile_width, int tile_height, int>
struct PixelsOfTile : SpanOfRow {
    template <class Work>
    static PRAGMATTE_INLINE void for_each_span(const Box& region, int block_x, int block_y, Work work)
    {
        const int left = region.x + block_x * tile_width;
        const int bottom = region.y + block_y * tile_height;
        const int right = scalar::min(left + tile_width, region.r);
        const int top = scalar::min(bottom + tile_height, region.t);
        for (int j = bottom; j < top; ++j)
            for (int i = left; i < right; i += Span::length)
                work(PixelsOfTile{{i, j, scalar::min(right - i, Span::length)}});
    }
};

} // namespace pragmatte

#define PRAGMATTE_FUSED_ENTRY(region)                                                                                  \
    extern "C" void fused(const Arguments* arguments, int block_x, int block_y)                                        \
    {                                                                                                                  \
        const Arguments& a = *arguments;                                                                               \
        Pixels::for_each_span(region, block_x, block_y, [&](const Pixels& pixels) { compute_pixels(pixels, a); });     \
    }
