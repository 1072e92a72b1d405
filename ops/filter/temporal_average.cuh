// The first step of denoise. The neighbouring frames are moved onto this one, and each joins the average where it
// differs by no more than the noise explains. That gives the stage `even`, and in `noise_left` the share of the noise's
// variance that is still in it.
#include "../time/clip_ends.cuh"
#include "../time/sharp_sample.cuh"

#pragma derive earliest = -min(frames, frames_before)
#pragma derive latest = min(frames, frames_after)
#pragma stage  present = to_even_noise(source, curve)
#pragma stage  aligned[0] = present
// A draft, at half the size, follows the picture and not the noise.
#pragma stage  aligned[f] = moved_here(to_even_noise(source[f], curve), flow(source, source[f], 1))
#pragma stage  share[0] = whole_share()
#pragma stage  share[f] = share_of_frame(box(surprise(aligned[f], present, statistics(spectrum)), 2))
#pragma stage  light_sum[earliest] = weighed(aligned[earliest], share[earliest])
#pragma stage  light_sum[f] = added(light_sum[f - 1], weighed(aligned[f], share[f]))
#pragma stage  share_sum[earliest] = share[earliest]
#pragma stage  share_sum[f] = added(share_sum[f - 1], share[f])

#pragma stage even = mean_of(light_sum[latest], share_sum[latest]) when latest > earliest
#pragma stage even = to_even_noise(source, curve)
#pragma stage noise_left = box(variance_left(share_sum[latest]), 3) when latest > earliest
#pragma stage noise_left = whole_share()

__device__ float4 moved_here(Image frame, float4 motion, Pixel p)
{
    return sharp_sample(frame, p.center + motion.xy);
}

/// The squared difference over what noise alone would give on average: of the luminance, and of the colour.
__device__ float4 surprise(float4 there, float4 here, Stats spectrum)
{
    const float4 ratio = min((there - here) * (there - here) / max(2 * spectrum.mean, 1e-20), 100);
    return {ratio.x, (ratio.y + ratio.z) / 2, 0, 0};
}

/// The frame's weight in x, and its square in y.
__device__ float4 share_of_frame(float4 mean_surprise)
{
    const float excess = max(max(mean_surprise.x, mean_surprise.y) - 1.2, 0);
    const float weight = excess < 8 ? 1 / (1 + 2 * excess * excess) : 0;
    return {weight, weight * weight, 0, 0};
}

__device__ float4 whole_share()
{
    return 1;
}

__device__ float4 weighed(float4 value, float4 weight)
{
    return value * weight.x;
}

__device__ float4 added(float4 a, float4 b)
{
    return a + b;
}

__device__ float4 mean_of(float4 sum, float4 weights)
{
    return sum / weights.x;
}

__device__ float4 variance_left(float4 weights)
{
    return weights.y / (weights.x * weights.x);
}
