// The last steps of denoise, which average the pixels nearby that differ from this one by no more than the noise.
// `left` is the share of the noise's variance that is still in the picture.
#pragma reach with_like_pixels.noisy 3
#pragma reach with_like_pixels.guide 3
#pragma reach without_blotches.image 8

struct LikePixels {
    float3 mean;
    /// From 0 to 1: how much of the square is like its centre.
    float share;
};

/// Over a square of pixels `stride` apart. One whose guide differs by the root of `tolerance` has no weight.
template <int radius, int stride>
__device__ LikePixels like_pixels(Image values, Image guide, Pixel p, float4 tolerance)
{
    const float4 own = guide.at(p.xy), strictness = {1 / max(tolerance.rgb, 1e-12), 0};
    float4 sum = 0;
    float total = 0;
    const auto add_square = [&](auto value_at, auto guide_at) {
        for (int y = 0; y <= 2 * radius; ++y) {
            for (int x = 0; x <= 2 * radius; ++x) {
                const float4 difference = guide_at(int2(x, y) * stride) - own;
                const float likeness = max(1 - dot(difference * difference, strictness), 0);
                const float weight = likeness * likeness * likeness * likeness;
                sum += value_at(int2(x, y) * stride) * weight;
                total += weight;
            }
        }
    };
    const int2 first = p.xy - radius * stride, last = p.xy + radius * stride;
    const int in_values = values.place_of(first, last), in_guide = guide.place_of(first, last);
    if (in_values >= 0 && in_guide >= 0)
        add_square([&](int2 offset) { return values.beside(in_values, offset); },
                   [&](int2 offset) { return guide.beside(in_guide, offset); });
    else
        add_square([&](int2 offset) { return values.at(first + offset); },
                   [&](int2 offset) { return guide.at(first + offset); });
    return {sum.rgb / total, total / ((2 * radius + 1) * (2 * radius + 1))};
}

/// This average makes other errors than its guide, so the mean of the two beats either.
__device__ float4 with_like_pixels(Image noisy, Image guide, Stats spectrum, float4 left, Pixel p)
{
    const float4 own = guide.at(p.xy);
    return {(own.rgb + like_pixels<3, 1>(noisy, guide, p, 12 * left.x * spectrum.mean).mean) / 2, own.w};
}

/// Noise that is wider than a block stays as blotches. They show where the picture is flat, and only there do they go.
__device__ float4 without_blotches(Image image, Image spectrum, float4 left, Pixel p)
{
    const float4 own = image.at(p.xy), coarse = (spectrum.at(1, 0) + spectrum.at(0, 1) + spectrum.at(1, 1)) / 3;
    const LikePixels around = like_pixels<2, 4>(image, image, p, left.x * coarse * float4(0.5, 1, 1, 1));
    return {lerp(own.rgb, around.mean, linearstep(0.4, 0.7, around.share)), own.w};
}
