#pragma opname    invert
#pragma oplabel   "Invert"
#pragma help      "Exchanges black and white: each value becomes 1 minus itself."
#pragma floatmode fast

__device__ float4 invert(float4 source)
{
    return 1 - source;
}
