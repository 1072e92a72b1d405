#pragma opname   my_operator
#pragma oplabel  "MyOperator"
#pragma help     "Pulls the colour towards a tint of its own brightness."
#pragma channels rgb
// Black stays black, so the result needs no more than the input's box.
#pragma bounds   source

#pragma label tint "Tint"
#pragma hint  tint color
#pragma label amount "Amount"
#pragma range amount 0! 1

// An argument without a default is an input, and one with a default is a parameter.
__device__ float4 my_operator(float4 source, float3 tint = {1, 0.8, 0.6}, float amount = 0.5)
{
    const float3 tinted = tint * luminance(source);
    return float4(lerp(source.rgb(), tinted, amount), source.w);
}
