// For `measure`: alpha is 1 where a layer, or one of those before it, has NaN or infinity.
__device__ float4 bad_pixels(float4 layer, float4 earlier)
{
    return {0, 0, 0, all(isfinite(layer)) ? earlier.w : 1};
}
