#pragma bounds intersection when overlap
#pragma bounds union

__device__ float4 sum(float4 first, float4 second, bool overlap = false)
{
    return first + second;
}
