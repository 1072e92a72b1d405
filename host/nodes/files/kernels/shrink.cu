// Brings a file down to the proxy scale: each pixel is the mean of the square that it covers, or its middle.
#pragma opname shrink
#pragma floatmode fast

__device__ float4 shrink(Image source, Pixel p, int factor = 2, bool average = true)
{
    if (!average)
        return source.at(p.x * factor + factor / 2, p.y * factor + factor / 2);
    float4 sum(0.0f);
    for (int j = 0; j < factor; ++j)
        for (int i = 0; i < factor; ++i)
            sum += source.at(p.x * factor + i, p.y * factor + j);
    return sum / float(factor * factor);
}
