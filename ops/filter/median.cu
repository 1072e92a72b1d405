#pragma opname    median
#pragma oplabel   "Median"
#pragma help      "Removes specks and keeps edges: the median of each channel over a square. NaN counts as infinity."
#pragma derive    radius = round(clamp(size, 0, 16))
#pragma stage     filtered = source when radius == 0
#pragma stage     filtered = median_of_9(source) when radius == 1
#pragma stage     filtered = median_of_25(source) when radius == 2
#pragma stage     filtered = wide
#pragma stage     wide = median_of_tiles(source, radius)
// This only sets the number of blocks, which share out the region in tiles of their own.
#pragma tile      wide 3 3
#pragma blocksize 32 16
#pragma reach     source radius
#pragma bounds    source
#pragma floatmode fast

#pragma label    size "Size"
#pragma parmhelp size "The square's radius, rounded to whole pixels: 1 is 3 × 3."
#pragma hint     size pixels
#pragma range    size 0! 16!

/// Batcher's merge exchange for up to 32 values, with a template instance for each round. Its comparisons are the same
/// for any values, so they may be vectors, and the compiler drops those whose result is not used.
template <class T, int count, int bit = 16, int limit = 16, int gap = 16>
__device__ void sort_few(T (&values)[count])
{
    PRAGMATTE_UNROLL
    for (int i = 0; i + gap < count; ++i) {
        if ((i & bit) == (limit == 16 ? 0 : bit)) {
            const T a = values[i], b = values[i + gap];
            values[i] = a < b ? a : b;
            values[i + gap] = a > b ? a : b;
        }
    }
    if constexpr (limit > bit)
        sort_few<T, count, bit, limit / 2, limit - bit>(values);
    else if constexpr (bit > 1)
        sort_few<T, count, bit / 2, 16, bit / 2>(values);
}

/// Turns a float's bits into an integer that sorts as the float does, and back.
__device__ int reorder(int bits)
{
    return bits ^ ((bits >> 31) & INT_MAX);
}

// Each has a `median_of_square` and a `median_of_tiles`. The latter sorts a tile of pixels once, and all the windows in
// the tile share that order. For each column and each row of windows, a set of bits marks the sorted values that lie in
// it. A window's values are the bits that its column and its row have in common, and its median is the middle one.
#ifdef __CUDACC__
#include "median_gpu.cuh"
#else
#include "median_cpu.cuh"
#endif

__device__ float4 median_of_9(Image source, Pixel p)
{
    return median_of_square<3>(source, p);
}

__device__ float4 median_of_25(Image source, Pixel p)
{
    return median_of_square<5>(source, p);
}

__device__ float4 median(float4 source, float4 filtered, float size = 1)
{
    return filtered;
}
