#pragma opname    glow
#pragma oplabel   "Glow"
#pragma help      "Adds a blur of the light above a threshold. NaN and infinity do not glow."
#pragma channels  rgb
#pragma stage     bright = light_above(source, threshold)
#pragma stage     halo = gaussian(bright, size / 2.4)
#pragma bounds    halo
#pragma floatmode fast

#pragma label    size "Size"
#pragma parmhelp size "Of the blur, in x and y."
#pragma hint     size pixels
#pragma range    size 0! 200
#pragma label    threshold "Threshold"
#pragma parmhelp threshold "Only the part of a pixel's brightest channel above this glows, in the pixel's own hue."
#pragma range    threshold 0! 4
#pragma label    brightness "Brightness"
#pragma parmhelp brightness "Multiplies the glow."
#pragma range    brightness 0 4
#pragma label    tint "Tint"
#pragma parmhelp tint "Multiplies the glow's colour."
#pragma hint     tint color
#pragma range    tint 0 1
#pragma label    saturation "Saturation"
#pragma parmhelp saturation "Of the glow, before the tint."
#pragma range    saturation 0 2
#pragma label    effect_only "Effect only"
#pragma parmhelp effect_only "Gives the glow without the image."

#include "light.cuh"

__device__ float4 glow(float4 source, float4 halo, float2 size = 15, float threshold = 0, float brightness = 1,
                       float3 tint = 1, float saturation = 1, bool effect_only = false)
{
    const float4 light = float4(tinted(halo, saturation, tint), halo.w) * brightness;
    return effect_only ? light : source + light;
}
