#pragma opname    zdefocus
#pragma oplabel   "ZDefocus"
#pragma help      "Depth of field from a depth channel. What is in front spreads over what is behind, never the reverse."
#pragma layer     depth source depth.Z
#pragma floatmode fast

#pragma derive largest = clamp(max_size, 0, 1000)
#pragma stage  circles = circle_of_confusion(depth, math, focus, depth_of_field, size, largest)
#pragma stage  nearest = erode(circles, ceil(largest))
#pragma reach  source largest + 1
#pragma reach  circles largest + 1
#pragma bounds source

#pragma label    math "Math"
#pragma parmhelp math "What the depth channel holds. With Distance, 0 is infinitely far; Direct takes the value as it is."
#pragma choice   math "distance" "Distance"
#pragma choice   math "inverse" "1 / distance"
#pragma choice   math "direct" "Direct"
#pragma label    focus "Focus"
#pragma parmhelp focus "The value of the depth channel that is sharp."
#pragma range    focus 0 100
#pragma label    depth_of_field "Depth of field"
#pragma parmhelp depth_of_field "The width of the sharp range around the focus, in the channel's units."
#pragma range    depth_of_field 0! 10
#pragma label    size "Size"
#pragma parmhelp size "The blur's radius infinitely far away; with Direct, at 1 from the focus."
#pragma hint     size pixels
#pragma range    size 0! 100
#pragma label    max_size "Maximum"
#pragma parmhelp max_size "No radius is larger than this, or than 1000."
#pragma hint     max_size pixels
#pragma range    max_size 0! 100
#pragma label    quality "Quality"
#pragma parmhelp quality "Up to this radius every pixel of a disc is read. Larger discs take no longer, and show noise."
#pragma range    quality 4! 128!
#pragma label    output "Output"
#pragma parmhelp output "Focus setup tints what is too near red, what is sharp green, and what is too far blue."
#pragma choice   output "result" "Result"
#pragma choice   output "setup" "Focus setup"

enum Math { Distance, Inverse, Direct };
enum Shown { Result, Setup };

/// x is the radius, negative in front of the focus; y is its magnitude, and z is 1 over the disc's area. A thin lens
/// gives size · (1 - focus / distance).
__device__ float4 circle_of_confusion(float4 depth, int math, float focus, float depth_of_field, float size,
                                      float largest)
{
    const float z = math == Distance && !(depth.x > 0) ? INFINITY : depth.x;
    const float sharp = clamp(z, focus - depth_of_field / 2, focus + depth_of_field / 2);
    const float blur = math == Distance ? 1 - sharp / z : math == Inverse ? 1 - z / sharp : z - sharp;
    const float radius = isnan(size * blur) ? 0 : clamp(size * blur, -largest, largest);
    return {radius, abs(radius), 1 / max(pi * (radius * radius + 1.0 / 12), 1), 0};
}

/// `saturate`, but quicker, for a value that cannot be NaN.
__device__ float part(float value)
{
    return value < 0 ? 0 : value < 1 ? value : 1;
}

/// Nearer pixels each spread over their own disc, and cover this one as far as their light adds up. The rest is the
/// average over this pixel's disc, which also stands in for what the nearer ones hide.
__device__ float4 gather(Image source, Image circles, Pixel p, float2 own, float search, int quality)
{
    const float limit = search + 0.5;
    const int stride = max(to_int(ceil(search / quality)), 1);
    const int rows = to_int(limit) / stride + (stride > 1);
    const uint key = hash(p.x, p.y);
    const int2 shift = stride > 1 ? int2(key % stride, key / stride % stride) : int2(0);

    float4 front = 0, rest = 0;
    float front_weight = 0, rest_weight = 0;
    for (int j = shift.y - rows * stride; j < limit; j += stride) {
        if (abs(j) >= limit)
            continue;
        const int last = to_int(sqrt(limit * limit - j * j));
        for (int i = shift.x - (last + shift.x) / stride * stride; i <= last; i += stride) {
            const float inset = 0.5 - sqrt(float(i * i + j * j));
            const float4 other = circles.at(p.x + i, p.y + j);
            const float nearer = part(own.x - other.x - 0.5);
            if (const float share = (1 - nearer) * part(own.y + inset); share > 0) {
                rest += source.at(p.x + i, p.y + j) * share;
                rest_weight += share;
            }
            if (nearer > 0 && other.y + inset > 0) {
                const float spread = nearer * part(other.y + inset) * other.z * (stride * stride);
                front += source.at(p.x + i, p.y + j) * spread;
                front_weight += spread;
            }
        }
    }
    const float4 behind = rest_weight > 0 ? rest / rest_weight : source.at(p.x, p.y);
    return front / max(front_weight, 1) + behind * part(1 - front_weight);
}

__device__ float4 zdefocus(Image source, float4 depth, Image circles, float4 nearest, Pixel p, int math = 0,
                           float focus = 10, float depth_of_field = 0, float size = 10, float max_size = 32,
                           int quality = 32, int output = 0)
{
    const float4 color = source.at(p.x, p.y);
    const float2 own = circles.at(p.x, p.y).xy();
    if (output == Setup) {
        const float3 tint = float3(own.x < -0.5, own.y <= 0.5, own.x > 0.5);
        return {tint * (0.1 * color.w + luminance(color)), color.w};
    }
    // No nearer pixel has a larger disc than both this one and the nearest.
    const float search = max(own.y, -nearest.x);
    return search > 0.5 ? gather(source, circles, p, own, search, quality) : color;
}
