#pragma opname    gamma
#pragma oplabel   "Gamma"
#pragma help      "Raises each channel to the power of 1 / value. Negative values stay as they are."
#pragma channels  rgb
#pragma bounds    source
#pragma precision low
#pragma floatmode fast

#pragma label    value "Value"
#pragma parmhelp value "Above 1 brightens the midtones."
#pragma hint     value color
#pragma range    value 0.2 5

#pragma derive exponent = 1 / max(value, 1e-6)

#include "power.cuh"

__device__ float4 gamma(float4 source, float4 exponent, float4 value = 1)
{
    return each<power_curve>(source, exponent);
}
