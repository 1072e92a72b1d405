#pragma opname   my_operator
#pragma oplabel  "MyOperator"
#pragma help     "Makes the highlights bloom."
#pragma channels rgb
// A stage is an earlier pass: a function of this file, or a primitive.
#pragma stage    bright = highlights(source, threshold)
#pragma stage    soft = gaussian(bright, size / 2.4)
#pragma bounds   soft

#pragma label threshold "Threshold"
#pragma range threshold 0! 4
#pragma label size "Size"
#pragma hint  size pixels
#pragma range size 0! 200
#pragma label gain "Gain"
#pragma range gain 0 4

__device__ float4 highlights(float4 color, float threshold)
{
    return max(color - threshold, float4(0));
}

// An argument named like a stage gets that stage's result.
__device__ float4 my_operator(float4 source, float4 soft, float threshold = 0.8, float size = 20, float gain = 1)
{
    return source + soft * gain;
}
