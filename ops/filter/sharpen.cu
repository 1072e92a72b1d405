#pragma opname    sharpen
#pragma oplabel   "Sharpen"
#pragma help      "An unsharp mask: adds the difference between the image and a blur of it."
#pragma stage     soft = gaussian(source, size / 2.4)
#pragma bounds    soft
#pragma floatmode fast

#pragma label    size "Size"
#pragma parmhelp size "The size of the blur, and so of the detail that stands out."
#pragma hint     size pixels
#pragma range    size 0! 20
#pragma label    amount "Amount"
#pragma parmhelp amount "How much of the detail is added. At -1 the result is the blur."
#pragma range    amount 0 4

__device__ float4 sharpen(float4 source, float4 soft, float size = 3, float amount = 1)
{
    return source + (source - soft) * amount;
}
