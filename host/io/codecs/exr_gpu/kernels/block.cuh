// What the threads of a block do together. A function that waits for the block must be called by all of its threads.
#pragma once

#include "host/io/codecs/exr_gpu/kernels/arguments.cuh"
#include "ops/include/threads.cuh"

/// Declares a kernel. Its one argument is a struct of arguments.cuh.
#define PRAGMATTE_EXR_KERNEL extern "C" __global__ void __launch_bounds__(block_threads)

namespace pragmatte::exr {

using scalar::max;
using scalar::min;

constexpr uint all_lanes = ~0u;
constexpr int block_warps = block_threads / 32;

PRAGMATTE_INLINE int thread()
{
    return int(threadIdx.x);
}

PRAGMATTE_INLINE int lane()
{
    return thread() % 32;
}

PRAGMATTE_INLINE int highest_bit(uint bits)
{
    return 31 - __clz(int(bits));
}

PRAGMATTE_INLINE uint low_bits(uint bits, int count)
{
    return bits & ((1u << count) - 1);
}

/// The sum of the values of this lane and those before it.
PRAGMATTE_INLINE uint scan_warp(uint value)
{
    PRAGMATTE_UNROLL
    for (int distance = 1; distance < 32; distance *= 2)
        if (const uint earlier = __shfl_up_sync(all_lanes, value, distance); lane() >= distance)
            value += earlier;
    return value;
}

struct Sums {
    /// Of the threads before this one.
    uint before;
    uint total;
};

PRAGMATTE_INLINE Sums scan_block(uint value)
{
    __shared__ uint warp_sums[block_warps];
    const uint through = scan_warp(value);
    if (lane() == 31)
        warp_sums[thread() / 32] = through;
    __syncthreads();
    Sums sums{through - value, 0};
    PRAGMATTE_UNROLL
    for (int warp = 0; warp < block_warps; ++warp) {
        sums.before += warp < thread() / 32 ? warp_sums[warp] : 0;
        sums.total += warp_sums[warp];
    }
    __syncthreads();
    return sums;
}

/// Does the block's job with `work`, which says in every thread alike whether it could.
template <class Job, class Work>
PRAGMATTE_INLINE void do_job(const Jobs<Job>& jobs, Work work)
{
    const Job job = jobs.jobs[blockIdx.x];
    if (!work(job) && thread() == 0)
        atomicOr(jobs.refused, 1);
}

} // namespace pragmatte::exr
