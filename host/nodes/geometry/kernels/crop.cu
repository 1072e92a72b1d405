// The soft edge of the crop node. The hard one is the result's box.
#pragma channels all
#pragma floatmode fast

__device__ float4 crop(float4 source, Pixel p, float4 box = 0, float softness = 0)
{
    const float2 inside = smoothstep(0, softness, min(p.center - box.xy(), box.zw() - p.center));
    return source * (inside.x * inside.y);
}
