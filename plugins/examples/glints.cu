// A compaction and a scatter: `compact` turns the few pixels that matter into a list, and a raw kernel draws from each
// of them with atomics. The work grows with the number of highlights, not with the frame times the length of the rays.
#pragma opname   glints
#pragma oplabel  "Glints"
#pragma help     "Draws a star on each highlight, like a cross-screen filter."
#pragma channels rgb

#pragma label    threshold "Threshold"
#pragma parmhelp threshold "A pixel gets a star if it is above this level, and the brightest of its neighbourhood."
#pragma range    threshold 0! 10
#pragma label    rays "Rays"
#pragma range    rays 1! 16!
#pragma label    size "Size"
#pragma parmhelp size "The length of a ray."
#pragma hint     size pixels
#pragma range    size 0! 500!
#pragma label    angle "Angle"
#pragma hint     angle angle
#pragma label    gain "Gain"
#pragma range    gain 0 1

#pragma stage peaks = find_peaks(source, threshold)
#pragma reach source 1
#pragma stage list = compact(peaks)
#pragma stage stars = draw_stars(list, rays, size, radians(angle))

/// The light above the threshold, with an alpha of 1, where a pixel is a peak. Of equal pixels, the last one wins.
__device__ float4 find_peaks(Image source, Pixel p, float threshold)
{
    const float4 color = source.at(p.x, p.y);
    const float light = luminance(color);
    bool is_peak = light > threshold && isfinite(light);
    for (int i = 0; i < 9; ++i) {
        const float other = luminance(source.at(p.x + i % 3 - 1, p.y + i / 3 - 1));
        is_peak = is_peak && (i <= 4 ? light >= other : light > other);
    }
    return is_peak ? float4(color.rgb() * (1 - threshold / light), 1) : float4(0);
}

/// One thread draws one ray. The maximum, unlike a sum, does not depend on which thread comes first.
__global__ void draw_stars(Output out, Points list, int rays, float size, float first_angle)
{
    for (int ray : Grid::stride(list.size() * rays)) {
        const Points::Point peak = list[ray / rays];
        const float angle = first_angle + 2 * pi * (ray % rays) / rays;
        const float2 direction = {cos(angle), sin(angle)};
        // A step moves one whole pixel along the nearer axis, and shares its light between two pixels across it.
        const bool is_level = abs(direction.x) > abs(direction.y);
        const float2 across = is_level ? float2(0, 1) : float2(1, 0);
        const float stride = 1 / max(abs(direction.x), abs(direction.y));
        for (int step = 1; step * stride < size; ++step) {
            const float fade = 1 - step * stride / size;
            const float4 light = float4(peak.value.rgb(), 0) * fade * fade;
            const float2 offset = direction * (step * stride);
            const float share = fract(dot(offset, across));
            const int2 at = int2(peak.x, peak.y) + to_int(round(offset - across * share));
            out.max(at.x, at.y, light * (1 - share));
            out.max(at.x + int(across.x), at.y + int(across.y), light * share);
        }
    }
}

__device__ float4 glints(float4 source, float4 stars, float threshold = 2, int rays = 6, float size = 60,
                         float angle = 15, float gain = 0.2)
{
    return source + stars * gain;
}
