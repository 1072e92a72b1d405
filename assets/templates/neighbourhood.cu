#pragma opname  my_operator
#pragma oplabel "MyOperator"
#pragma help    "Splits red from blue, sideways."
// How far from its pixel the function reads: the shift, and one more for the bilinear sample.
#pragma reach   source {abs(shift) + 1, 0}
#pragma bounds  source

#pragma label shift "Shift"
#pragma hint  shift pixels
#pragma range shift -20 20

// An Image can be read anywhere: at(i, j) is a pixel, and sample(position) is bilinear.
__device__ float4 my_operator(Image source, Pixel p, float shift = 3)
{
    const float4 here = source.at(p.x, p.y);
    const float4 left = source.sample(p.center - float2(shift, 0));
    const float4 right = source.sample(p.center + float2(shift, 0));
    return {left.x, here.y, right.z, here.w};
}
