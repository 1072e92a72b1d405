#pragma opname    erode
#pragma oplabel   "Erode"
#pragma help      "Shrinks a matte: the minimum over a square, or with a negative size the maximum."
#pragma channels  alpha
#pragma stage     shrunk = erode(source, size)
#pragma bounds    shrunk
#pragma floatmode fast

#pragma label    size "Size"
#pragma parmhelp size "The square's radius in x and y. A fraction blends the two nearest whole sizes."
#pragma hint     size pixels
#pragma range    size -20 20

__device__ float4 erode(float4 source, float4 shrunk, float2 size = 0)
{
    return shrunk;
}
