#pragma opname    median
#pragma oplabel   "Median"
#pragma help      "Removes specks and keeps edges: the median of each channel over a square. NaN counts as infinity."
#pragma derive    radius = round(clamp(size, 0, 16))
#pragma reach     source radius
#pragma bounds    source
#pragma floatmode fast

#pragma label    size "Size"
#pragma parmhelp size "The square's radius, rounded to whole pixels: 1 is 3 × 3. The time grows with its square."
#pragma hint     size pixels
#pragma range    size 0! 16!

__device__ float4 value_at(Image source, int x, int y)
{
    return min(source.at(x, y), INFINITY);
}

__device__ float4 middle(float4 a, float4 b, float4 c)
{
    return max(min(a, b), min(max(a, b), c));
}

/// Of sorted columns, the median is the middle one of the largest low, the middle middle and the smallest high.
__device__ float4 median_of_nine(Image source, Pixel p)
{
    float4 low = -INFINITY, middles[3], high = INFINITY;
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        const float4 a = value_at(source, p.x + i - 1, p.y - 1);
        const float4 b = value_at(source, p.x + i - 1, p.y);
        const float4 c = value_at(source, p.x + i - 1, p.y + 1);
        low = max(low, min(a, b, c));
        middles[i] = middle(a, b, c);
        high = min(high, max(a, b, c));
    }
    return middle(low, middle(middles[0], middles[1], middles[2]), high);
}

/// Turns a float's bits into an integer that sorts as the float does, and back.
__device__ int4 reorder(int4 bits)
{
    return bits ^ ((bits >> 31) & INT_MAX);
}

/// Halves the range that holds the median, and shrinks the half to the values in it. This needs no array, and about
/// as many passes as the count has bits.
__device__ float4 median_by_bisection(Image source, Pixel p, int radius)
{
    const auto for_keys = [&](auto action) {
        for (int y = p.y - radius; y <= p.y + radius; ++y)
            for (int x = p.x - radius; x <= p.x + radius; ++x)
                action(reorder(bit_cast<int4>(value_at(source, x, y))));
    };
    int4 low = INT_MAX, high = INT_MIN;
    for_keys([&](int4 key) {
        low = min(low, key);
        high = max(high, key);
    });
    while (any(low < high)) {
        const int4 pivot = (low & high) + ((low ^ high) >> 1);
        int4 count = 0, below = low, above = high;
        for_keys([&](int4 key) {
            count += select(key <= pivot, 1, 0);
            below = max(below, select(key <= pivot, key, below));
            above = min(above, select(key <= pivot, above, key));
        });
        const bool4 is_below = count > 2 * radius * (radius + 1);
        low = select(is_below, low, above);
        high = select(is_below, below, high);
    }
    return bit_cast<float4>(reorder(low));
}

__device__ float4 median(Image source, Pixel p, int radius, float size = 1)
{
    if (radius == 0)
        return source.at(p.x, p.y);
    return radius == 1 ? median_of_nine(source, p) : median_by_bisection(source, p, radius);
}
