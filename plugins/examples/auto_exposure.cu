// A block reduction: shuffles sum each warp, shared memory each block, and a last small stage the blocks. No atomics
// take part, so the order of the additions, and with it every bit of the result, is always the same.
#pragma opname   auto_exposure
#pragma oplabel  "AutoExposure"
#pragma help     "Exposes the frame like a light meter: its geometric mean luminance becomes the target."
#pragma channels rgb

#pragma label    target "Target"
#pragma parmhelp target "The level that the frame's average takes. Black pixels do not count."
#pragma range    target 0! 1

#define THREADS 256
#define BLOCKS  128

// The grid covers the stage, so each of its rows is one block.
#pragma blocksize THREADS
#pragma stage     sums = sum_stops(source)
#pragma stagesize sums 1 BLOCKS
#pragma stage     gain = find_gain(sums, target)
#pragma stagesize gain 1 1
#pragma bounds    source

/// Lane 0 gets the sum.
__device__ float2 sum_of_warp(float2 value)
{
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

/// Each block writes the sum of its pixels' stops, and their count.
__global__ void sum_stops(Output out, Image source)
{
    const Format format = source.format();
    float2 sum = 0;
    for (int i : Grid::stride(format.width * format.height)) {
        const float light = luminance(source.at(i % format.width, i / format.width));
        if (light > 0 && isfinite(light))
            sum += float2(log2(light), 1);
    }

    __shared__ float2 of_warps[THREADS / 32];
    const int thread = Grid::tid_in_block();
    sum = sum_of_warp(sum);
    if (thread % warpSize == 0)
        of_warps[thread / warpSize] = sum;
    __syncthreads();

    if (thread < warpSize) {
        sum = sum_of_warp(thread < THREADS / 32 ? of_warps[thread] : float2(0));
        if (thread == 0)
            out.set(0, Grid::block(), {sum.x, sum.y, 0, 0});
    }
}

__device__ float4 find_gain(Image sums, float target)
{
    float4 total = 0;
    for (int block = 0; block < BLOCKS; ++block)
        total += sums.at(0, block);
    return total.y > 0 ? target / exp2(total.x / total.y) : 1;
}

__device__ float4 auto_exposure(float4 source, Image gain, float target = 0.18)
{
    return source * gain.at(0, 0);
}
