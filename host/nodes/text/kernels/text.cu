// Letters over their panel over the picture.
// clang-format off
#pragma floatmode fast

__device__ float4 over(float4 front, float4 back)
{
    return front + back * (1 - front.w);
}

__device__ float4 text(float4 source, float4 letters, Pixel p, float4 color = 1, float4 background = 0, float4 panel = 0)
{
    const float2 inside = saturate(min(p.center + 0.5, float2(panel.z, panel.w)) - max(p.center - 0.5, panel.xy()));
    return over(color * letters.x, over(background * (inside.x * inside.y), source));
}
