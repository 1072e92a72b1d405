// Measures a picture's noise for denoise, in two parts. The whole picture tells how noise grows with the light, which
// gives a `curve` through which it is equally strong everywhere. A box tells its `spectrum` after that curve: its
// variance at each frequency of an 8 × 8 cosine transform, in luminance and two colour differences.
//
// The including file defines the stage `measured`, and derives `has_area`, the box's corners `low` and `high`, and
// the user's `gain` on the spectrum.
#include "grain_response.cuh"

#define PATCHES 32

#pragma stage      cells = roughness(measured)
#pragma stagescale cells 0.125
#pragma reach      roughness.image 0
#pragma stage      counts = histogram(cells, BANDS * BAND_BINS, 0, BANDS * BAND_BINS)
#pragma stage      floors = band_quantile(counts, 0.2, max(source.width * source.height / 64 / 200, 8))
#pragma stagesize  floors BANDS 1
#pragma stage      slopes = slope_of_band(floors, statistics(measured))
#pragma stagesize  slopes BANDS 1
#pragma stage      curve = integrate(slopes)
#pragma stagesize  curve "BANDS + 1" 1

#pragma stage     mosaic = gather_patches(measured, curve, low, high)
#pragma stagesize mosaic "8 * PATCHES" "8 * PATCHES"
#pragma stage     patches = transform_patches(mosaic)
#pragma stagesize patches "8 * PATCHES" "8 * PATCHES"
#pragma tile      patches 8 8
#pragma stage     energies = energy_of_patch(patches, has_area ? 0.05 : 1)
#pragma stagesize energies PATCHES PATCHES
#pragma stage     flat = band_quantile(histogram(energies, BAND_BINS, 0, BAND_BINS), 0.1, 1)
#pragma stagesize flat 1 1
#pragma stage     spectrum = mean_power(patches, energies, flat, gain)
#pragma stagesize spectrum 8 8

/// The variance of the finest checkers in a cell of 8 × 8, which has little but noise in it.
__device__ float4 roughness(Image image, Pixel p)
{
    float4 light = 0, variance = 0;
    for (int y = 8 * p.y; y < 8 * p.y + 7; ++y) {
        for (int x = 8 * p.x; x < 8 * p.x + 7; ++x) {
            const float4 own = image.at(x, y);
            const float4 checker = own - image.at(x + 1, y) - image.at(x, y + 1) + image.at(x + 1, y + 1);
            light += own;
            variance += checker * checker;
        }
    }
    return grain_sample(light / 49, variance / (4 * 49));
}

/// 1 / deviation. A band may hold only texture; but noise never falls as the light rises, nor grows very fast, so the
/// other bands put a limit on it.
__device__ float4 slope_of_band(Image floors, Stats levels, Pixel p)
{
    float4 darkest = 0, brightest = 0, variance = INFINITY;
    for (int i = 0; i < BANDS; ++i) {
        brightest = select(floors.at(i, 0) > 0, i, brightest);
        darkest = select(darkest >= i - 2, select(band_start(i) < 5 * sqrt(floors.at(i, 0)), i, darkest), darkest);
    }
    // Where noise swamps the light the curve is straight, since a bend there darkens the result. But noise that was
    // clipped at 0 has lifted the blacks, and then the bend makes up for it.
    darkest = select(levels.min < 0, darkest, 0);
    for (int i = 0; i < BANDS; ++i) {
        const float4 ratio = band_start(min(brightest, max(darkest, p.x))) / max(band_start(i), 1e-9);
        const float4 growth = pow(max(ratio, 1), 1.5);
        const float4 limit = select(floors.at(i, 0) > 0, floors.at(i, 0) * growth, INFINITY);
        variance = min(variance, limit);
    }
    return select(variance < INFINITY, rsqrt(variance), 1);
}

__device__ float4 integrate(Image slopes, Pixel p)
{
    float4 sum = 0;
    for (int i = 0; i < p.x; ++i)
        sum += slopes.at(i, 0) * (band_start(i + 1) - band_start(i));
    return sum;
}

/// Through the curve, and into luminance and colour differences. What is not finite counts as 0.
__device__ float4 to_even_noise(float4 color, Image curve)
{
    const float4 light = select(abs(color) < 1e12, color, 0), band = floor(band_of(light));
    const float4 along = (light - band_start(band)) / (band_start(band + 1) - band_start(band));
    const float4 start = at_bands(curve, band), v = start + (at_bands(curve, band + 1) - start) * along;
    return {(v.x + v.y + v.z) / 3, (v.x - v.z) / 2, (v.x + v.z) / 4 - v.y / 2, v.w};
}

__device__ float4 to_channels(float4 even)
{
    const float middle = even.x + even.z * 2 / 3;
    return {middle + even.y, even.x - even.z * 4 / 3, middle - even.y, even.w};
}

__device__ float4 from_even_noise(float4 even, Image curve)
{
    const float4 v = to_channels(even);
    float4 band = 0;
    for (int step = BANDS / 2; step > 0; step /= 2)
        band += select(at_bands(curve, band + step) <= v, step, 0);
    const float4 start = at_bands(curve, band), along = (v - start) / max(at_bands(curve, band + 1) - start, 1e-20);
    return band_start(band) + (band_start(band + 1) - band_start(band)) * along;
}

__device__ float4 gather_patches(Image image, Image curve, Pixel p, float2 low, float2 high)
{
    const float2 corner = lerp(low, max(high - 8, low), float2(p.xy / 8) / (PATCHES - 1));
    return to_even_noise(image.at(to_int(corner + 0.5) + p.xy % 8), curve);
}

__global__ void transform_patches(Output out, Image image, Pixel p)
{
    const Block block(image, p.xy);
    for (int x = 0; x < 8; ++x) {
        const Line column = block.frequencies(x);
        for (int y = 0; y < 8; ++y)
            out.set(p.x + x, p.y + y, column.of[y]);
    }
}

/// The 20 frequencies in which a picture shows most.
__device__ bool is_coarse(int2 frequency)
{
    return frequency.x + frequency.y > 0 && frequency.x + frequency.y <= 5;
}

/// The mean power of coarse luminance: as a sample for the histogram in x, and as it is in y. After the curve, noise
/// has a `roughness` of about 1, and a patch with less than `least` is clipped or too dark to show it.
__device__ float4 energy_of_patch(Image patches, Pixel p, float least)
{
    float coarse = 0;
    float3 rough = 0;
    for (int i = 1; i < 64; ++i) {
        const int2 frequency = {i % 8, i / 8};
        const float4 amplitude = patches.at(8 * p.xy + frequency);
        const float2 response = sin(float2(frequency) * (pi / 16));
        const float3 checker = to_channels(amplitude).rgb * (2 * response.x * response.y);
        coarse += is_coarse(frequency) ? amplitude.x * amplitude.x / 20 : 0;
        rough += checker * checker / 49;
    }
    return max(rough.x, rough.y, rough.z) > least ? float4(grain_sample(0, coarse).x, coarse, 0, 0) : NAN;
}

/// Over the flattest patches, so the box may have some picture in it. A frequency has no say in the choice of its own
/// patches, which would favour those where its noise happens to be low.
__device__ float4 mean_power(Image patches, Image energies, Image flat, Pixel p, float4 gain)
{
    const float limit = 1.3 * flat.at(0, 0).x;
    float4 sum = 0;
    int count = 0;
    for (int i = 0; i < PATCHES * PATCHES; ++i) {
        const int2 patch = {i % PATCHES, i / PATCHES};
        const float4 amplitude = patches.at(8 * patch + p.xy), power = amplitude * amplitude;
        const float own = is_coarse(p.xy) ? power.x / 20 : 0;
        const bool is_flat = energies.at(patch).y - own <= limit;
        sum += is_flat ? power : 0;
        count += is_flat;
    }
    return p.x + p.y == 0 ? 0 : sum * gain / max(count, 1);
}
