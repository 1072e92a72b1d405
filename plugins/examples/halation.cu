// An operator of several passes: a function of its own, then a primitive. docs/tutorial.md builds it step by step.
#pragma opname   halation
#pragma oplabel  "Halation"
#pragma help     "Adds the red fringe that film shows around highlights."
#pragma channels rgb

#pragma label    threshold "Threshold"
#pragma parmhelp threshold "Only light above this level spreads."
#pragma range    threshold 0! 4
#pragma label    size "Size"
#pragma hint     size pixels
#pragma range    size 0! 100
#pragma label    tint "Tint"
#pragma hint     tint color

#pragma stage  bright = highlights(source, threshold)
#pragma stage  spill = gaussian(bright, size / 2.4)
#pragma bounds spill

__device__ float4 highlights(float4 color, float threshold)
{
    return max(luminance(color) - threshold, 0);
}

__device__ float4 halation(float4 source, float4 spill, float threshold = 0.8, float size = 20,
                           float3 tint = {0.6, 0.12, 0.03})
{
    return source + spill * float4(tint, 0);
}
