// A tiled raw kernel: each block loads its pixels and their surroundings into shared memory once, and works from there.
#pragma opname   bilateral
#pragma oplabel  "Bilateral"
#pragma help     "Smooths noise and skin but keeps edges: a neighbour counts for less the more its colour differs."
#pragma channels rgb

#pragma label    radius "Radius"
#pragma hint     radius pixels
#pragma range    radius 0! 16!
#pragma label    tolerance "Tolerance"
#pragma parmhelp tolerance "Colours that differ by much more than this are not mixed."
#pragma range    tolerance 0! 1

#define TILE 16

#pragma derive       margin = ceil(radius)
#pragma derive       by_distance = 2 / max(radius * radius, 1e-6)
#pragma derive       by_color = 0.5 / max(tolerance * tolerance, 1e-12)
#pragma blocksize    TILE TILE
#pragma tile         bilateral 1 1
#pragma sharedmemory 16 * pow(TILE + 2 * margin, 2)
#pragma reach        source margin
#pragma bounds       source

__global__ void bilateral(Output out, Image source, Pixel p, int margin, float by_distance, float by_color,
                          float radius = 4, float tolerance = 0.1)
{
    extern __shared__ float4 tile[];
    const int side = TILE + 2 * margin;
    const int column = threadIdx.x + margin;
    const int row = threadIdx.y + margin;
    for (int i : Grid::stride_in_block(side * side))
        tile[i] = source.at(p.x - column + i % side, p.y - row + i / side);
    __syncthreads();

    const float4* own = &tile[row * side + column];
    float4 sum = 0;
    float total = 0;
    for (int j = -margin; j <= margin; ++j) {
        for (int i = -margin; i <= margin; ++i) {
            const float4 other = own[j * side + i];
            const float3 difference = other.rgb() - own->rgb();
            const float weight = exp(-(i * i + j * j) * by_distance - dot(difference, difference) * by_color);
            // This is false for NaN, so a bad pixel spoils no other.
            if (weight > 0) {
                sum += weight * other;
                total += weight;
            }
        }
    }
    out.set(p.x, p.y, total > 0 ? sum / total : *own);
}
