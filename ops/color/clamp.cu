#pragma opname    clamp
#pragma oplabel   "Clamp"
#pragma help      "Keeps values between a minimum and a maximum. NaN becomes the minimum."
#pragma floatmode fast
#pragma bounds    source when (!minimum_enable || all(minimum <= 0)) && (!maximum_enable || all(maximum >= 0))

#pragma label       minimum "Minimum"
#pragma hint        minimum color
#pragma range       minimum -1 1
#pragma disablewhen minimum { minimum_enable == 0 }
#pragma label       maximum "Maximum"
#pragma hint        maximum color
#pragma range       maximum 0 4
#pragma disablewhen maximum { maximum_enable == 0 }
#pragma label       minimum_enable "Use minimum"
#pragma hint        minimum_enable joinnext
#pragma label       maximum_enable "Use maximum"

__device__ float4 clamp(float4 source, float4 minimum = 0, float4 maximum = 1, bool minimum_enable = true,
                        bool maximum_enable = true)
{
    const float4 raised = minimum_enable ? max(source, minimum) : source;
    return maximum_enable ? select(raised > maximum, maximum, raised) : raised;
}
