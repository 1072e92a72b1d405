#pragma opname    constant
#pragma oplabel   "Constant"
#pragma help      "Fills the frame with one colour."
#pragma floatmode fast

#pragma label color "Colour"
#pragma hint  color color
#pragma range color 0 1

__device__ float4 constant(float4 color = 0)
{
    return color;
}
