// Rows of pixels, for the primitives on the CPU.
#pragma once

#include "host/engine/primitives/kernels/pixels.cuh"

namespace pragmatte::primitives {

constexpr int wide = pixels_in<Wide>;

struct alignas(Wide) Line {
    Quad pixels[widest_line];
};

/// Names a run of `count` vectors that stay in registers together.
template <class Type, int count>
struct Run {
    using Pixels = Type;
    static constexpr int vectors = count;
    static constexpr int pixels = count * pixels_in<Type>;
};

/// Covers `count` pixels by calling `action(first pixel, Run)`, with the longest runs that fit.
template <int vectors, class Action>
PRAGMATTE_INLINE void for_runs(int count, Action action)
{
    int i = 0;
    for (; i + vectors * wide <= count; i += vectors * wide)
        action(i, Run<Wide, vectors>());
    for (; i < count; ++i)
        action(i, Run<Quad, 1>());
}

/// Stores pixels into a target. One that no cache would hold goes straight to memory, which saves reading it first.
class RowWriter {
public:
    explicit RowWriter(const Storage& target)
        : streams_((long long)target.box.width() * target.box.height() > cached_pixels)
    {
    }

    ~RowWriter()
    {
#ifdef __SSE__
        __builtin_ia32_sfence();
#endif
    }

    template <class Pixels>
    PRAGMATTE_INLINE void write(void* address, Pixels value) const
    {
        if (!streams_)
            return store(address, value);
        Quad pixels[pixels_in<Pixels>];
        store(pixels, value);
        PRAGMATTE_UNROLL
        for (int i = 0; i < pixels_in<Pixels>; ++i)
            stream(static_cast<Quad*>(address) + i, pixels[i]);
    }

private:
    /// 64 MB
    static constexpr int cached_pixels = 1 << 22;

    static PRAGMATTE_INLINE void stream(Quad* address, Quad pixel)
    {
#if defined(__clang__)
        __builtin_nontemporal_store(pixel, address);
#elif defined(__SSE__)
        __builtin_ia32_movntps(reinterpret_cast<float*>(address), pixel);
#else
        *address = pixel;
#endif
    }

    bool streams_;
};

/// How a line of `count` pixels that starts at column `x` comes from a source: `columns` stored pixels from `first` go
/// to `offset`, and the edge rule gives the rest.
struct Span {
    int first, columns, offset, count;
    bool repeats_left, repeats_right;

    Span(const Source& source, int x, int pixels) : count(pixels)
    {
        const Box& limits = source.limits;
        first = max(limit(x, limits.x, limits.r), source.storage.box.x);
        columns = max(min(limit(x + count - 1, limits.x, limits.r) + 1, source.storage.box.r) - first, 0);
        offset = columns > 0 ? max(min(first - x, count - columns), 0) : 0;
        repeats_left = columns > 0 && first == limits.x;
        repeats_right = columns > 0 && first + columns == limits.r;
    }

    void extend(Quad* line) const
    {
        const Quad left = repeats_left ? line[offset] : Quad{};
        const Quad right = repeats_right ? line[offset + columns - 1] : Quad{};
        for (int i = 0; i < offset; ++i)
            line[i] = left;
        for (int i = offset + columns; i < count; ++i)
            line[i] = right;
    }
};

/// Where the span's stored pixels of a row are, by the edge rule; null if the row is all 0.
template <class Codec>
PRAGMATTE_INLINE const char* stored_row(const Source& source, const Span& span, int y)
{
    y = limit(y, source.limits.y, source.limits.t);
    return source.storage.box.has_row(y) ? address_of<Codec>(source.storage, span.first, y) : nullptr;
}

/// Fills `line` with floats, by the edge rule.
inline void read_row(const Source& source, int x, int y, int count, Quad* line)
{
    const Span span(source, x, count);
    storage::with_codec(source.type, [&]<class Codec>(Codec) {
        const char* row = stored_row<Codec>(source, span, y);
        for_runs<1>(span.columns, [&]<class R>(int i, R) {
            using Pixels = typename R::Pixels;
            store_bits(line + span.offset + i, row ? load<Codec, Pixels>(row + i * pixel_bytes<Codec>) : Pixels{});
        });
    });
    span.extend(line);
}

/// Calls `action(floats, first column, pixels)` for the pieces of one row of `area`, from left to right. All but the
/// last have `piece` pixels.
template <int piece, class Action>
PRAGMATTE_INLINE void for_pieces(const Source& source, const Box& area, int y, Action action)
{
    const Box& stored = source.storage.box;
    const bool in_place =
        source.type == PixelType::Float && stored.has_row(y) && stored.x <= area.x && stored.r >= area.r;
    alignas(Wide) Quad line[piece];
    for (int x = area.x; x < area.r; x += piece) {
        const int count = min(piece, area.r - x);
        if (!in_place)
            read_row(source, x, y, count, line);
        const void* floats = in_place ? static_cast<void*>(address_of(source.storage, x, y)) : line;
        action(static_cast<const float*>(floats), x, count);
    }
}

} // namespace pragmatte::primitives
