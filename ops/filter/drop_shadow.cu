#pragma opname    drop_shadow
#pragma oplabel   "DropShadow"
#pragma help      "Puts a moved and softened shadow of the alpha under a premultiplied image."
#pragma stage     grown = dilate(source, grow) when grow != 0
#pragma stage     grown = source
#pragma stage     shape = gaussian(grown, softness / 2.4)
#pragma reach     shape abs(offset) + 1
#pragma bounds    shape
#pragma floatmode fast

#pragma label    offset "Offset"
#pragma hint     offset pixels
#pragma range    offset -50 50
#pragma label    softness "Softness"
#pragma parmhelp softness "The size of the shadow's blur."
#pragma hint     softness pixels
#pragma range    softness 0! 100
#pragma label    grow "Grow"
#pragma parmhelp grow "Widens the shadow, or narrows it if negative."
#pragma hint     grow pixels
#pragma range    grow -20 20
#pragma label    color "Colour"
#pragma hint     color color
#pragma label    opacity "Opacity"
#pragma range    opacity 0 1
#pragma label    own_color "Image's colour"
#pragma parmhelp own_color "The shadow takes the image's colours, as stained glass casts them."

__device__ float4 drop_shadow(float4 source, Image shape, Pixel p, float2 offset = {4, -4}, float softness = 6,
                              float grow = 0, float3 color = 0, float opacity = 0.7, bool own_color = false)
{
    const float4 cast = shape.sample(p.center - offset);
    const float4 shadow = own_color ? cast : float4(color, 1) * cast.w;
    return source + shadow * (opacity * (1 - source.w));
}
