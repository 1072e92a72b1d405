#pragma opname    blur
#pragma oplabel   "Blur"
#pragma help      "A Gaussian blur. It takes about the same time at any size."
#pragma stage     soft = gaussian(source, size / 2.4)
#pragma bounds    soft
#pragma floatmode fast

#pragma label    size "Size"
#pragma parmhelp size "In x and y. The Gaussian's sigma is size / 2.4."
#pragma hint     size pixels
#pragma range    size 0! 100

__device__ float4 blur(float4 source, float4 soft, float2 size = 0)
{
    return soft;
}
