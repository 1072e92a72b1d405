// Box, dilate and erode on CUDA.
#include "host/kernels/primitives/window.cuh"

namespace pragmatte::primitives {

/// A thread loads one column of the tile and its margin, reduces it in shared memory, and then reduces along the rows.
extern "C" __global__ void __launch_bounds__(filter_threads)
    reduce_pixels(const __grid_constant__ ShortWindowArguments windows)
{
    __shared__ storage::Four<float> rows[filter_rows + 2 * short_window_reach][filter_threads];
    const Box tile = tile_of(windows.target.box, windows.tile_width, filter_rows, blockIdx.x, blockIdx.y);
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

extern "C" __global__ void slide_rows(const __grid_constant__ SlideArguments slide)
{
    const int segment = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = slide.target.box.y + blockIdx.y * blockDim.y + threadIdx.y;
    if (segment < slide.segments && y < slide.target.box.t)
        storage::with_codec(slide.source.type, [&]<class Codec>(Codec) { slide_thread<Codec>(slide, y, segment); });
}

extern "C" __global__ void slide_columns(const __grid_constant__ SlideArguments slide)
{
    const int x = slide.target.box.x + blockIdx.x * blockDim.x + threadIdx.x;
    if (x < slide.target.box.r)
        slide_thread<Floats>(slide, x, blockIdx.y);
}

} // namespace pragmatte::primitives
