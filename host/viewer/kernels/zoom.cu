// Each output pixel is the mean of the source over its area. So an enlarged pixel keeps sharp edges, a shrunk picture
// does not alias, and a lone NaN stays in sight.
#pragma edge source black
#pragma floatmode fast

/// The source pixels under one output pixel, along one axis.
struct Footprint {
    float low, high;
    int first, last, stride;

    __device__ Footprint(int pixel, float step, int most_taps) : low(pixel * step), high((pixel + 1) * step)
    {
        // A neighbour that only rounding brings in is left out.
        const float slack = 0.002 * min(step, 1.0);
        first = int(floor(low + slack));
        last = max(first, int(ceil(high - slack)) - 1);
        stride = last - first < most_taps ? 1 : (last - first) / most_taps + 1;
    }

    __device__ float weight(int i) const { return max(min(high, i + 1.0) - max(low, float(i)), 1e-6); }
};

__device__ float4 viewer_zoom(Image source, Pixel p, float2 step = 1, int most_taps = 32)
{
    const Footprint across(p.x, step.x, most_taps);
    const Footprint up(p.y, step.y, most_taps);
    // A probe reads exact values through this.
    if (across.first == across.last && up.first == up.last)
        return source.at(across.first, up.first);

    float4 sum = 0;
    float total = 0;
    for (int j = up.first; j <= up.last; j += up.stride) {
        for (int i = across.first; i <= across.last; i += across.stride) {
            const float weight = across.weight(i) * up.weight(j);
            sum += source.at(i, j) * weight;
            total += weight;
        }
    }
    return sum * (1 / total);
}
