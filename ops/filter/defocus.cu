#pragma opname     defocus
#pragma oplabel    "Defocus"
#pragma help       "Blurs as a lens does: each point becomes a disc, a polygon, or the picture on the second input."
#pragma help       "NaN and infinity count as 0."
#pragma inputlabel 1 "Source"
#pragma inputlabel 2 "Bokeh"
#pragma layer      bokeh bokeh rgba
#pragma edge       bokeh black
#pragma floatmode  fast

#pragma derive    radii = clamp(size * float2(aspect, 1), 0, 1000)
#pragma derive    center = ceil(radii + 0.5) - 1
#pragma stage     shape = draw_shape(bokeh, center, radii, blades, radians(rotation), chromatic)
#pragma stagesize shape "2 * center.x + 1" "2 * center.y + 1"
#pragma stage     total = statistics(shape)
#pragma stage     kernel = to_unit_sum(shape, total, center)
#pragma stagesize kernel "2 * center.x + 1" "2 * center.y + 1"
#pragma stage     soft = convolve(source, kernel)
#pragma bounds    soft

#pragma label       size "Size"
#pragma parmhelp    size "The radius of the disc, up to 1000."
#pragma hint        size pixels
#pragma range       size 0! 100
#pragma label       aspect "Aspect"
#pragma parmhelp    aspect "The shape's width over its height."
#pragma range       aspect 0! 2
#pragma label       blades "Blades"
#pragma parmhelp    blades "From 3 up, the shape is a polygon with this many corners."
#pragma range       blades 0! 12
#pragma disablewhen blades { hasinput(1) == 1 }
#pragma label       rotation "Rotation"
#pragma parmhelp    rotation "Of the polygon, in degrees anticlockwise. At 0 a corner points to the right."
#pragma hint        rotation angle
#pragma range       rotation -180 180
#pragma disablewhen rotation { hasinput(1) == 1 } { blades < 3 }
#pragma label       chromatic "Chromatic"
#pragma parmhelp    chromatic "Each colour takes its own channel of the bokeh picture, for fringes. None changes in brightness."
#pragma disablewhen chromatic { hasinput(1) == 0 }

/// How much of the pixel the iris covers.
__device__ float iris(float2 offset, float2 radii, int blades, float rotation)
{
    // Against the radii plus half a pixel, the edge lies where the coverage ends.
    const float2 unit = offset / (radii + 0.5);
    float part = length(unit);
    if (part == 0)
        return 1;
    if (blades >= 3) {
        const float sector = 2 * pi / blades;
        part *= cos(mod(atan2(unit.y, unit.x) - rotation, sector) - sector / 2) / cos(sector / 2);
    }
    return saturate(length(offset) * (1 / part - 1));
}

__device__ float4 draw_shape(Image bokeh, Pixel p, float2 center, float2 radii, int blades, float rotation,
                             bool chromatic)
{
    const float2 offset = float2(p.x, p.y) - center;
    if (!connected(bokeh))
        return iris(offset, radii, blades, rotation);
    const float2 format = float2(bokeh.format().width, bokeh.format().height);
    const float2 step = format / (2 * radii + 1);
    const float3 light = max(bokeh.sample(format / 2 + offset * step, {step.x, 0}, {0, step.y}).rgb(), 0);
    const float grey = (light.x + light.y + light.z) / 3;
    return chromatic ? float4(light, grey) : float4(grey);
}

/// A channel without light takes the grey shape, and without that the image stays sharp.
__device__ float4 to_unit_sum(float4 shape, Stats total, Pixel p, float2 center)
{
    const float point = float2(p.x, p.y) == center;
    return select(total.sum > 0, shape / total.sum, total.sum.w > 0 ? shape.w / total.sum.w : point);
}

__device__ float4 defocus(float4 source, Image bokeh, float4 soft, float size = 0, float aspect = 1, int blades = 0,
                          float rotation = 0, bool chromatic = false)
{
    return soft;
}
