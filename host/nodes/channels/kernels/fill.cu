// clang-format off
#pragma floatmode fast

__device__ float4 fill(float value = 0)
{
    return float4(value);
}
