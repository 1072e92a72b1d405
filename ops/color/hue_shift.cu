#pragma opname    hue_shift
#pragma oplabel   "HueShift"
#pragma help      "Turns every colour around the axis of greys."
#pragma channels  rgb
#pragma bounds    source
#pragma floatmode fast

#pragma label    hue_rotation "Hue rotation"
#pragma parmhelp hue_rotation "At 120 degrees red becomes green, green blue, and blue red."
#pragma hint     hue_rotation angle
#pragma range    hue_rotation -180 180
#pragma label    saturation "Saturation"
#pragma range    saturation 0 4
#pragma label    brightness "Brightness"
#pragma range    brightness 0 4
#pragma label    preserve_luminance "Preserve luminance"
#pragma parmhelp preserve_luminance "Keeps colours as bright to the eye. Otherwise the sum of the channels is kept."

#pragma derive along  = saturation * cos(radians(hue_rotation))
#pragma derive across = saturation * sin(radians(hue_rotation)) / sqrt(3)

__device__ float4 hue_shift(float4 source, float along, float across, float hue_rotation = 0, float saturation = 1,
                            float brightness = 1, bool preserve_luminance = true)
{
    const float3 color = source.rgb();
    const float3 chroma = color - (color.x + color.y + color.z) / 3;
    const float3 change = (along - 1) * chroma + across * cross(float3(1), color);
    return {brightness * (color + change - (preserve_luminance ? luminance(change) : 0.0)), source.w};
}
