#pragma opname     light_wrap
#pragma oplabel    "LightWrap"
#pragma help       "Spills the background's light over the foreground's edges. Merge the result over the background."
#pragma inputlabel 1 "Foreground"
#pragma inputlabel 2 "Background"
#pragma channels   rgb
#pragma stage      around = light_around(foreground, background, threshold)
#pragma stage      spill = gaussian(around, size / 2.4)
#pragma bounds     foreground
#pragma floatmode  fast

#pragma label    size "Size"
#pragma parmhelp size "How far the light reaches in: the size of its blur."
#pragma hint     size pixels
#pragma range    size 0! 100
#pragma label    intensity "Intensity"
#pragma parmhelp intensity "At 1, a straight edge gains half of the background's light."
#pragma range    intensity 0 2
#pragma label    threshold "Threshold"
#pragma parmhelp threshold "Only the background's light above this wraps."
#pragma range    threshold 0! 2
#pragma label    tint "Tint"
#pragma parmhelp tint "Multiplies the wrapped light."
#pragma hint     tint color
#pragma range    tint 0 1
#pragma label    saturation "Saturation"
#pragma parmhelp saturation "Of the wrapped light, before the tint."
#pragma range    saturation 0 2
#pragma label    operation "Operation"
#pragma parmhelp operation "Screen adds less where the foreground is bright, and nothing from white up."
#pragma choice   operation "plus" "Plus"
#pragma choice   operation "screen" "Screen"
#pragma label    effect_only "Effect only"
#pragma parmhelp effect_only "Gives the wrapped light without the foreground's colour."

#include "light.cuh"

enum Operation { Plus, Screen };

__device__ float4 light_around(float4 foreground, float4 background, float threshold)
{
    return light_above(background, threshold) * (1 - saturate(foreground.w));
}

__device__ float4 light_wrap(float4 foreground, float4 background, float4 spill, float size = 15, float intensity = 0.5,
                             float threshold = 0, float3 tint = 1, float saturation = 1, int operation = 0,
                             bool effect_only = false)
{
    const float alpha = saturate(foreground.w);
    const float3 room = operation == Screen ? clamp(alpha - foreground.rgb(), 0, alpha) : float3(alpha);
    const float3 light = tinted(spill, saturation, tint) * intensity * room;
    return {effect_only ? light : foreground.rgb() + light, foreground.w};
}
