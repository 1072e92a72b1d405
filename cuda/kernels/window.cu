// Box, dilate and erode on CUDA.
#include "host/engine/primitives/kernels/window.cuh"

namespace pragmatte::primitives {

/// A thread loads one column of the tile and its margin, reduces it in shared memory, and then reduces along the rows.
extern "C" __global__ void __launch_bounds__(filter_threads)
    reduce_pixels(const __grid_constant__ ShortWindowArguments windows, const BlockRows piece)
{
    __shared__ storage::Four<float> rows[filter_rows + 2 * short_window_reach][filter_threads];
    const Box tile = tile_of(windows.target.box, windows.tile_width, filter_rows, blockIdx.x, piece.first + blockIdx.y);
    const int reach_x = reach_of(windows.horizontal);
    const int reach_y = reach_of(windows.vertical);
    const int column = threadIdx.x;
    storage::with_codec(windows.source.type, [&]<class Codec>(Codec) {
        Quad loaded[filter_rows + 2 * short_window_reach];
#pragma unroll
        for (int row = 0; row < filter_rows + 2 * short_window_reach; ++row)
            if (row < filter_rows + 2 * reach_y)
                loaded[row] = read<Codec>(windows.source, tile.x - reach_x + column, tile.y - reach_y + row);
#pragma unroll
        for (int row = 0; row < filter_rows + 2 * short_window_reach; ++row)
            if (row < filter_rows + 2 * reach_y)
                store_bits(&rows[row][column], loaded[row]);
    });
    // A result takes the place of its window's first pixel, which no later window holds.
    with_reducer(windows.vertical, [&](auto reducer) {
        for (int row = 0; row < tile.height(); ++row) {
            const auto input = [&](int offset) { return load<Floats>(&rows[row + reach_y + offset][column]); };
            store_bits(&rows[row][column], reducer.reduce(input));
        }
    });
    __syncthreads();
    if (column >= tile.width())
        return;
    with_reducer(windows.horizontal, [&](auto reducer) {
        for (int row = 0; row < tile.height(); ++row) {
            const auto input = [&](int offset) { return load<Floats>(&rows[row][column + reach_x + offset]); };
            store(address_of(windows.target, tile.x + column, tile.y + row), reducer.reduce(input));
        }
    });
}

/// A thread makes one segment of one line.
template <class Codec>
PRAGMATTE_INLINE void slide_thread(const SlideArguments& slide, int line, int segment)
{
    with_reducer(slide.window,
                 [&](auto reducer) { slide_segment(slide, reducer, Lines<Codec, Quad, 1>(slide, line, 1), segment); });
}

extern "C" __global__ void slide_rows(const __grid_constant__ SlideArguments slide, const BlockRows piece)
{
    const int segment = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = slide.target.box.y + (piece.first + blockIdx.y) * blockDim.y + threadIdx.y;
    if (segment < slide.segments && y < slide.target.box.t)
        storage::with_codec(slide.source.type, [&]<class Codec>(Codec) { slide_thread<Codec>(slide, y, segment); });
}

/// Threads that walk along a row each touch memory of their own, so a piece of the row goes through shared memory.
extern "C" __global__ void slide_shared_rows(const __grid_constant__ SlideArguments slide)
{
    extern __shared__ storage::Four<float> shared_row[];
    const Box tile = tile_of(slide.target.box, shared_slide_columns, 1, blockIdx.y, blockIdx.x);
    const Box& stored = slide.source.storage.box;
    const int reach = reach_of(slide.window);
    const int begin = max(tile.x - reach, stored.x);
    const int end = max(min(tile.r + reach, stored.r), begin);
    const int length = 2 * slide.window.radius + 1;
    const auto segment_of = [&](int x) { return (x + slide.window.radius - slide.first_segment * length) / length; };

    SlideArguments piece = slide;
    piece.target = {shared_row, tile};
    piece.source.storage = {shared_row + shared_slide_columns, {begin, tile.y, end, tile.t}};
    storage::with_codec(slide.source.type, [&]<class Codec>(Codec) {
#pragma unroll 4
        for (int x = begin + threadIdx.x; x < end; x += blockDim.x)
            store_bits(address_of(piece.source.storage, x, tile.y),
                       load<Codec>(address_of<Codec>(slide.source.storage, x, tile.y)));
    });
    __syncthreads();
    for (int segment = segment_of(tile.x) + threadIdx.x; segment <= segment_of(tile.r - 1); segment += blockDim.x)
        slide_thread<Floats>(piece, tile.y, segment);
    __syncthreads();
    for (int x = tile.x + threadIdx.x; x < tile.r; x += blockDim.x)
        store_bits(address_of(slide.target, x, tile.y), load<Floats>(shared_row + (x - tile.x)));
}

extern "C" __global__ void slide_columns(const __grid_constant__ SlideArguments slide, const BlockRows piece)
{
    const int x = slide.target.box.x + blockIdx.x * blockDim.x + threadIdx.x;
    if (x < slide.target.box.r)
        slide_thread<Floats>(slide, x, piece.first + blockIdx.y);
}

} // namespace pragmatte::primitives
