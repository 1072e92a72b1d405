// What an operator sees of its first input when its `unpremult` is on.
#pragma floatmode fast

__device__ float4 unpremultiply(float4 color)
{
    const float alpha = color.w == 0 ? 1 : color.w;
    return {color.x / alpha, color.y / alpha, color.z / alpha, color.w};
}
