// Box, dilate and erode on CUDA. A thread makes one segment of one line. For a short window it makes one pixel, which
// repeats a few additions but writes each output only once; the additions keep their order.
#include "host/kernels/primitives/window.cuh"

namespace pragmatte::primitives {

PRAGMATTE_INLINE int2 thread_position()
{
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y};
}

extern "C" __global__ void slide_pixels(const __grid_constant__ WindowArguments window)
{
    const int x = window.target.box.x + thread_position().x;
    const int y = window.target.box.y + thread_position().y;
    if (!window.target.box.contains(x, y))
        return;
    const int length = 2 * window.radius + 1;
    const int i = window.vertical ? y : x;
    const int first_cut = window.first_segment * length;
    const int cut = first_cut + unsigned(i + window.radius - first_cut) / length * length;
    storage::with_codec(window.source.type, [&]<class Codec>(Codec) {
        slide_any(window, Lines<Codec, Quad, 1>(window, window.vertical ? x : y, 1), cut, i, i);
    });
}

extern "C" __global__ void slide_rows(const __grid_constant__ WindowArguments window)
{
    const int segment = thread_position().x;
    const int y = window.target.box.y + thread_position().y;
    if (segment >= window.segments || y >= window.target.box.t)
        return;
    storage::with_codec(window.source.type, [&]<class Codec>(Codec) {
        slide_segment(window, Lines<Codec, Quad, 1>(window, y, 1), segment);
    });
}

extern "C" __global__ void slide_columns(const __grid_constant__ WindowArguments window)
{
    const int x = window.target.box.x + thread_position().x;
    if (x < window.target.box.r)
        slide_segment(window, Lines<Floats, Quad, 1>(window, x, 1), thread_position().y);
}

} // namespace pragmatte::primitives
