// Compaction on CUDA: count each row, scan the counts, and write each row at its place. Scans keep the points in order,
// which atomics would not.
#include "host/engine/primitives/kernels/pixels.cuh"
#include "ops/include/tables.cuh"

namespace pragmatte::primitives {

/// Returns `total` plus the values of the threads before this one, and adds the whole block's to `total`.
PRAGMATTE_INLINE int scan_block(int value, int& total)
{
    __shared__ int warp_sums[compact_threads / 32];
    const int lane = threadIdx.x % 32;
    int through = value;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2)
        if (const int earlier = __shfl_up_sync(~0u, through, distance); lane >= distance)
            through += earlier;
    if (lane == 31)
        warp_sums[threadIdx.x / 32] = through;
    __syncthreads();
    int before = total + through - value;
#pragma unroll
    for (int warp = 0; warp < compact_threads / 32; ++warp) {
        before += warp < threadIdx.x / 32 ? warp_sums[warp] : 0;
        total += warp_sums[warp];
    }
    __syncthreads();
    return before;
}

extern "C" __global__ void count_points(const __grid_constant__ CompactArguments compact)
{
    int found = 0;
    for (int x = compact.area.x + threadIdx.x; x < compact.area.r; x += compact_threads)
        found += read(compact.source, x, compact.area.y + blockIdx.x).w > 0;
    int total = 0;
    scan_block(found, total);
    if (threadIdx.x == 0)
        reinterpret_cast<int*>(compact.rows)[blockIdx.x] = total;
}

extern "C" __global__ void scan_rows(const __grid_constant__ CompactArguments compact)
{
    int* rows = reinterpret_cast<int*>(compact.rows);
    const int height = compact.area.height();
    int total = 0;
    for (int first = 0; first < height; first += compact_threads) {
        const int row = first + threadIdx.x;
        const int before = scan_block(row < height ? rows[row] : 0, total);
        if (row < height)
            rows[row] = before;
    }
    if (threadIdx.x == 0)
        *reinterpret_cast<Points::Point*>(compact.points) = {total, 0, float4(0.0f)};
}

extern "C" __global__ void write_points(const __grid_constant__ CompactArguments compact)
{
    auto* points = reinterpret_cast<Points::Point*>(compact.points);
    const int* rows = reinterpret_cast<const int*>(compact.rows);
    const int y = compact.area.y + blockIdx.x;
    const int end = y + 1 < compact.area.t ? rows[blockIdx.x + 1] : points[0].x;
    int written = rows[blockIdx.x];
    for (int x = compact.area.x + threadIdx.x; written < end; x += compact_threads) {
        const Quad value = x < compact.area.r ? read(compact.source, x, y) : Quad{};
        const int place = scan_block(value.w > 0, written);
        if (value.w > 0)
            points[1 + place] = {x, y, value};
    }
}

} // namespace pragmatte::primitives
