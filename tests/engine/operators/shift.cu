#pragma reach  source abs(distance)
#pragma bounds source

__device__ float4 shift(Image source, Pixel p, float2 distance = 0)
{
    return source.sample(p.center - distance);
}
