// Box, dilate and erode on the CPU.
#include "host/engine/primitives/kernels/window.cuh"
#include "rows.cuh"

namespace pragmatte::primitives {

/// The rows in use stay in a ring.
extern "C" void reduce_pixels(const ShortWindowArguments* arguments, int block_x, int block_y)
{
    constexpr int ring_rows = 2 * short_window_reach + 1;
    const ShortWindowArguments windows = *arguments;
    const Box tile = tile_of(windows.target.box, windows.tile_width, windows.tile_height, block_x, block_y);
    const int reach_x = reach_of(windows.horizontal);
    const int reach_y = reach_of(windows.vertical);
    const int columns = tile.width() + 2 * reach_x;
    Line ring[ring_rows], line;
    const auto slot = [&](int y) { return ring[(y - tile.y + reach_y) % (2 * reach_y + 1)].pixels; };
    for (int y = tile.y - 2 * reach_y; y < tile.t; ++y) {
        read_row(windows.source, tile.x - reach_x, y + reach_y, columns, slot(y + reach_y));
        if (y < tile.y)
            continue;
        const Quad* rows[ring_rows];
        for (int offset = -reach_y; offset <= reach_y; ++offset)
            rows[reach_y + offset] = slot(y + offset);
        with_reducer(windows.vertical, [&](auto reducer) {
            for_runs<1>(columns, [&]<class R>(int i, R) {
                const auto input = [&](int offset) {
                    return load<Floats, typename R::Pixels>(rows[reach_y + offset] + i);
                };
                store_bits(line.pixels + i, reducer.reduce(input));
            });
        });
        auto* output = reinterpret_cast<Quad*>(address_of(windows.target, tile.x, y));
        with_reducer(windows.horizontal, [&](auto reducer) {
            for_runs<1>(tile.width(), [&]<class R>(int i, R) {
                const auto input = [&](int offset) {
                    return load<Floats, typename R::Pixels>(line.pixels + reach_x + i + offset);
                };
                store(output + i, reducer.reduce(input));
            });
        });
    }
}

template <class AnyLines>
PRAGMATTE_INLINE void slide_block(const SlideArguments slide, const AnyLines lines, int block)
{
    const int first = block * slide.block_segments;
    with_reducer(slide.window, [&](auto reducer) {
        for (int segment = first; segment < min(first + slide.block_segments, slide.segments); ++segment)
            slide_segment(slide, reducer, lines, segment);
    });
}

extern "C" void slide_rows(const SlideArguments* slide, int block_x, int block_y)
{
    const int y = slide->target.box.y + block_y * slide_block_rows;
    const int count = min(slide_block_rows, slide->target.box.t - y);
    storage::with_codec(slide->source.type, [&]<class Codec>(Codec) {
        slide_block(*slide, Lines<Codec, Quad, slide_block_rows>(*slide, y, count), block_x);
    });
}

extern "C" void slide_columns(const SlideArguments* slide, int block_x, int block_y)
{
    const int x = slide->target.box.x + block_x * slide_block_columns;
    const int count = min(slide_block_columns, slide->target.box.r - x);
    slide_block(*slide, Lines<Floats, Wide, slide_block_columns / wide>(*slide, x, count / wide), block_y);
    if (const int rest = count % wide)
        slide_block(*slide, Lines<Floats, Quad, 4>(*slide, x + count - rest, rest), block_y);
}

} // namespace pragmatte::primitives
