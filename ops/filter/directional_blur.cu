#pragma opname    directional_blur
#pragma oplabel   "DirectionalBlur"
#pragma help      "Smears the image evenly along a line through each pixel. NaN and infinity count as 0."
#pragma floatmode fast

#pragma derive    direction = float2(cos(radians(angle)), sin(radians(angle)))
#pragma derive    extent = (clamp(length, 0, 2000) + 1) / 2
#pragma derive    center = ceil(extent * abs(direction) + abs(float2(direction.y, direction.x))) - 1
#pragma stage     streak = draw_streak(center, direction, extent)
#pragma stagesize streak "2 * center.x + 1" "2 * center.y + 1"
#pragma stage     total = statistics(streak)
#pragma stage     kernel = to_unit_sum(streak, total)
#pragma stagesize kernel "2 * center.x + 1" "2 * center.y + 1"
#pragma stage     smeared = convolve(source, kernel)
#pragma bounds    smeared

#pragma label    length "Length"
#pragma parmhelp length "Of the whole line, half to each side."
#pragma hint     length pixels
#pragma range    length 0! 200
#pragma label    angle "Angle"
#pragma parmhelp angle "In degrees, anticlockwise from the horizontal."
#pragma hint     angle angle
#pragma range    angle -180 180

/// An antialiased line, one pixel wide.
__device__ float4 draw_streak(Pixel p, float2 center, float2 direction, float extent)
{
    const float2 offset = float2(p.x, p.y) - center;
    const float along = dot(offset, direction);
    const float across = dot(offset, {-direction.y, direction.x});
    return saturate(extent - abs(along)) * saturate(1 - abs(across));
}

__device__ float4 to_unit_sum(float4 streak, Stats total)
{
    return streak / total.sum;
}

__device__ float4 directional_blur(float4 source, float4 smeared, float length = 0, float angle = 0)
{
    return smeared;
}
