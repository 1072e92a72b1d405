// Light that spreads: what glow and light_wrap share.

/// The part of a colour whose brightest channel is above the threshold, in the same hue. What is negative or not finite
/// gives no light.
__device__ float4 light_above(float4 color, float threshold)
{
    const float4 light = select(isfinite(color), max(color, 0), 0);
    const float peak = max(light.x, light.y, light.z);
    return light * (peak > threshold ? (peak - threshold) / peak : 0);
}

__device__ float3 tinted(float4 light, float saturation, float3 tint)
{
    return lerp(luminance(light), light.rgb(), saturation) * tint;
}
