#pragma opname    dilate
#pragma oplabel   "Dilate"
#pragma help      "Grows the bright parts by whole pixels: the maximum over a square, or with a negative size the minimum."
#pragma stage     grown = dilate(source, round(size))
#pragma bounds    grown
#pragma floatmode fast

#pragma label    size "Size"
#pragma parmhelp size "The square's radius in x and y, rounded to whole pixels."
#pragma hint     size pixels
#pragma range    size -50 50

__device__ float4 dilate(float4 source, float4 grown, float2 size = 0)
{
    return grown;
}
