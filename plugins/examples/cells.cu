// A generator: it has no input. It shows Time, a menu, `derive`, and hashes that are the same on every device.
#pragma opname  cells
#pragma oplabel "Cells"
#pragma help    "Cellular noise, for scales, cracked mud and caustics."

#pragma label       pattern "Pattern"
#pragma choice      pattern distance "Distance" borders "Borders" colors "Colours"
#pragma label       size "Size"
#pragma parmhelp    size "The width of a cell."
#pragma hint        size pixels
#pragma range       size 1! 300
#pragma label       jitter "Jitter"
#pragma parmhelp    jitter "How far the cells' centres stray from a square grid."
#pragma range       jitter 0! 1!
#pragma label       speed "Speed"
#pragma parmhelp    speed "The turns that each centre makes around its place in 100 frames."
#pragma range       speed 0 5
#pragma disablewhen speed { jitter == 0 }
#pragma label       seed "Seed"

#pragma derive cells_per_pixel = 1 / size
#pragma derive turn_per_frame = 2 * pi * speed / 100

enum Pattern { Distance, Borders, Colors };

__device__ float4 cells(Pixel p, Time t, float cells_per_pixel, float turn_per_frame,
                        int pattern = 0, float size = 80, float jitter = 0.8, float speed = 1, int seed = 0)
{
    const float2 position = p.center * float2(p.format.aspect, 1) * cells_per_pixel;
    float nearest = INFINITY;
    float second = INFINITY;
    uint nearest_key = 0;
    #pragma unroll
    for (int i = 0; i < 9; ++i) {
        const float2 cell = floor(position) + float2(i % 3 - 1, i / 3 - 1);
        const uint key = hash(cell, seed);
        const float angle = 2 * pi * random(key, 0) + turn_per_frame * t.frame;
        const float2 centre = cell + 0.5 + 0.5 * jitter * random(key, 1) * float2(cos(angle), sin(angle));
        const float away = distance(position, centre);
        second = min(second, max(nearest, away));
        nearest_key = away < nearest ? key : nearest_key;
        nearest = min(nearest, away);
    }
    if (pattern == Colors)
        return {random(nearest_key, 2), random(nearest_key, 3), random(nearest_key, 4), 1};
    return {float3(pattern == Borders ? second - nearest : nearest), 1};
}
