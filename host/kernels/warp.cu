// The pixels of every matrix node: the source at the inverse matrix of each pixel's centre, averaged over the shutter.
#pragma channels  all
#pragma floatmode fast

#include "../../ops/transform/filter_menu.cuh"

// The first matrix comes as three rows, and `further` has three rows for each of the others. `whole_pixels` is a
// number because it depends on numbers: as a toggle it would compile.
__device__ float4 warp(Image source, Table further, Pixel p, float3 to_x = 0, float3 to_y = 0, float3 to_depth = 0,
                       int matrices = 1, float weight = 1, int filter = 0, int most_taps = 64, int whole_pixels = 0)
{
    const float3 center(p.center, 1);
    if (whole_pixels)
        return source.at(to_int(floor(dot(to_x, center))), to_int(floor(dot(to_y, center))));

    float4 sum = 0;
    PRAGMATTE_NO_UNROLL
    for (int i = 0; i < matrices; ++i) {
        if (i > 0) {
            to_x = further.row(3 * i - 3).xyz();
            to_y = further.row(3 * i - 2).xyz();
            to_depth = further.row(3 * i - 1).xyz();
        }
        const float depth = dot(to_depth, center);
        if (depth > 0) {
            const float nearness = 1 / depth;
            const float2 position = float2(dot(to_x, center), dot(to_y, center)) * nearness;
            const float2 dx = (float2(to_x.x, to_y.x) - position * to_depth.x) * nearness;
            const float2 dy = (float2(to_x.y, to_y.y) - position * to_depth.y) * nearness;
            sum += resample(source, Filter(filter), position, dx, dy, most_taps);
        }
    }
    return sum * weight;
}
