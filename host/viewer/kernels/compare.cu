// A against B. The mode is a number, so that changing it compiles nothing.
#pragma bounds union
#pragma floatmode fast

__device__ float4 viewer_compare(float4 a, float4 b, Pixel p, float2 wipe_at = 0, float2 towards_b = 0,
                                 int difference = 0)
{
    const float4 wiped = dot(p.center - wipe_at, towards_b) > 0 ? b : a;
    return difference != 0 ? abs(a - b) : wiped;
}
