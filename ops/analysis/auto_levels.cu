#pragma opname    auto_levels
#pragma oplabel   "AutoLevels"
#pragma help      "Stretches the image's darkest and brightest values to black and white. A flat channel stays as it is."
#pragma channels  rgb
#pragma stage     levels = statistics(source)
#pragma floatmode fast

#pragma label    black "Black"
#pragma parmhelp black "What the darkest value becomes."
#pragma hint     black color
#pragma range    black 0 1
#pragma label    white "White"
#pragma parmhelp white "What the brightest value becomes."
#pragma hint     white color
#pragma range    white 0 1
#pragma label    per_channel "Per channel"
#pragma parmhelp per_channel "Off, red, green and blue are stretched together, which keeps a colour cast."

__device__ float4 auto_levels(float4 source, Stats levels, float4 black = 0, float4 white = 1, bool per_channel = true)
{
    float4 low = levels.min, high = levels.max;
    if (!per_channel) {
        low = {float3(min(low.x, low.y, low.z)), low.w};
        high = {float3(max(high.x, high.y, high.z)), high.w};
    }
    return select(high > low, lerp(black, white, (source - low) / (high - low)), source);
}
