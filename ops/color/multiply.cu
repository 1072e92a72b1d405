#pragma opname    multiply
#pragma oplabel   "Multiply"
#pragma help      "Multiplies each channel by a number."
#pragma channels  rgb
#pragma bounds    source
#pragma floatmode fast

#pragma label value "Value"
#pragma hint  value color
#pragma range value 0 4

__device__ float4 multiply(float4 source, float4 value = 1)
{
    return source * value;
}
