#pragma opname     difference_key
#pragma oplabel    "DifferenceKey"
#pragma help       "Makes alpha from how far each colour is from a clean plate's."
#pragma inputlabel 1 "Source"
#pragma inputlabel 2 "Clean plate"
#pragma channels   alpha
#pragma bounds     union
#pragma floatmode  fast

#pragma label    offset "Offset"
#pragma parmhelp offset "Differences up to this count as none. Raise it above the grain."
#pragma range    offset 0! 0.5
#pragma label    gain "Gain"
#pragma parmhelp gain "Multiplies the difference that remains."
#pragma range    gain 0! 20

__device__ float4 difference_key(float4 source, float4 clean_plate, float offset = 0, float gain = 1)
{
    return {source.rgb(), saturate((distance(source.rgb(), clean_plate.rgb()) - offset) * gain)};
}
