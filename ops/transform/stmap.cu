#pragma oplabel    STMap
#pragma help       "Takes each pixel from where the map says: red is x and green is y, from 0 to 1 across the source's format."
#pragma inputlabel 1 source
#pragma inputlabel 2 map
#pragma channels   all
#pragma layer      map map rgba
#pragma reach      map 1
#pragma format     map
#pragma stage      mapped = same(map)
#pragma bounds     mapped
#pragma floatmode  fast

#include "field.cuh"
#include "filter_menu.cuh"

// For its box, which the reach to the map's neighbours does not grow.
__device__ float4 same(float4 map) { return map; }

__device__ float4 stmap(Image source, Image map, Pixel p, int filter = 1)
{
    const float2 size(source.format().width, source.format().height);
    const Field uv = field_at(map, p);
    return resample(source, Filter(filter), uv.value * size, uv.dx * size, uv.dy * size);
}
