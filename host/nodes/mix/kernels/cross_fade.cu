// clang-format off
#pragma bounds    union
#pragma floatmode fast

__device__ float4 cross_fade(float4 a, float4 b, float weight = 0)
{
    return lerp(a, b, weight);
}
