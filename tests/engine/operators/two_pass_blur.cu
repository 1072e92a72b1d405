// A plain Gaussian: across into a buffer, then down.
#pragma derive sigma = max(size / 2.4, 0.001)
#pragma derive radius = ceil(3 * size / 2.4)
#pragma stage  across = blur_across(source, sigma, radius)
#pragma reach  source float2(radius, 0)
#pragma reach  across float2(0, radius)
#pragma bounds across
#pragma hint   size pixels

__device__ float4 blur_along(Image image, Pixel p, int2 step, float sigma, int radius)
{
    float4 sum = 0;
    float total = 0;
    for (int i = -radius; i <= radius; ++i) {
        const float weight = exp(-0.5 * i * i / (sigma * sigma));
        sum += image.at(p.x + i * step.x, p.y + i * step.y) * weight;
        total += weight;
    }
    return sum / total;
}

__device__ float4 blur_across(Image source, Pixel p, float sigma, int radius)
{
    return blur_along(source, p, {1, 0}, sigma, radius);
}

__device__ float4 two_pass_blur(Image across, Image source, Pixel p, float sigma, int radius, float size = 0)
{
    return blur_along(across, p, {0, 1}, sigma, radius);
}
