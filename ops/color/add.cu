#pragma opname    add
#pragma oplabel   "Add"
#pragma help      "Adds a number to each channel."
#pragma channels  rgb
#pragma bounds    source when all(value == 0)
#pragma floatmode fast

#pragma label value "Value"
#pragma hint  value color
#pragma range value -1 1

__device__ float4 add(float4 source, float4 value = 0)
{
    return source + value;
}
