// Box, dilate and erode on the CPU. A block takes a few rows from end to end, or a strip of columns a row at a time.
#include "host/kernels/primitives/window.cuh"

namespace pragmatte::primitives {

template <class AnyLines>
void slide_block(const WindowArguments window, const AnyLines lines, int block)
{
    const int first = block * window.block_segments;
    for (int segment = first; segment < min(first + window.block_segments, window.segments); ++segment)
        slide_segment(window, lines, segment);
}

extern "C" void slide_rows(const WindowArguments* window, int block_x, int block_y)
{
    const int y = window->target.box.y + block_y * window_block_rows;
    const int count = min(window_block_rows, window->target.box.t - y);
    storage::with_codec(window->source.type, [&]<class Codec>(Codec) {
        slide_block(*window, Lines<Codec, Quad, window_block_rows>(*window, y, count), block_x);
    });
}

extern "C" void slide_columns(const WindowArguments* window, int block_x, int block_y)
{
    constexpr int wide = pixels_in<Wide>;
    const int x = window->target.box.x + block_x * window_block_columns;
    const int count = min(window_block_columns, window->target.box.r - x);
    slide_block(*window, Lines<Floats, Wide, window_block_columns / wide>(*window, x, count / wide), block_y);
    if (const int rest = count % wide)
        slide_block(*window, Lines<Floats, Quad, 4>(*window, x + count - rest, rest), block_y);
}

} // namespace pragmatte::primitives
