#pragma opname    saturation
#pragma oplabel   "Saturation"
#pragma help      "Moves colours towards or away from grey."
#pragma channels  rgb
#pragma bounds    source
#pragma floatmode fast

#pragma label    saturation "Saturation"
#pragma parmhelp saturation "0 is grey, and 1 changes nothing."
#pragma range    saturation 0 4
#pragma label    mode "Luminance"
#pragma parmhelp mode "Which grey a colour counts as."
#pragma choice   mode rec709 "Rec. 709" rec601 "Rec. 601" average "Average" maximum "Maximum"

enum Mode { Rec709, Rec601, Average, Maximum };

__device__ float grey(float3 color, int mode)
{
    switch (mode) {
    case Rec601:
        return dot(color, {0.299, 0.587, 0.114});
    case Average:
        return (color.x + color.y + color.z) / 3;
    case Maximum:
        return max(color.x, color.y, color.z);
    default:
        return luminance(color);
    }
}

__device__ float4 saturation(float4 source, float saturation = 1, int mode = 0)
{
    const float3 color = source.rgb();
    return {select(saturation == 1, color, lerp(grey(color, mode), color, saturation)), source.w};
}
