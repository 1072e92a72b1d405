#pragma bounds source

__device__ float4 affine(float4 source, float gain = 1, float offset = 0)
{
    return source * gain + offset;
}
