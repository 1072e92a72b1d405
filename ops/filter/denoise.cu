// Noise is taken out of the cosine transforms of 8 × 8 blocks, averaged over shifts of their grid. A first round drops
// the frequencies that are no stronger than the noise. Its result tells a Wiener filter how much of each is picture.
#pragma opname    denoise
#pragma oplabel   "Denoise"
#pragma help      "Removes grain and sensor noise, from one frame or with the help of its neighbours. It measures the"
#pragma help      "noise's strength, size and colour in a box, and how it grows with the light over the whole picture."
#pragma channels  rgb
#pragma bounds    source
#pragma floatmode fast

#pragma label       area "Area"
#pragma parmhelp    area "The left, bottom, right and top of a box without detail, best 64 pixels or more on a side. If it is empty or off the picture, the flattest parts of the picture serve."
#pragma hint        area position
#pragma parmtag     area unset 0 Auto
#pragma label       amount "Amount"
#pragma parmhelp    amount "Multiplies the measured noise. More is smoother."
#pragma range       amount 0! 3
#pragma label       chroma "Chroma"
#pragma parmhelp    chroma "Multiplies it again, for colour alone."
#pragma range       chroma 0! 3
#pragma label       frames "Frames"
#pragma parmhelp    frames "So many frames before and after this one are moved onto it and averaged first, which keeps more detail."
#pragma range       frames 0! 5!
#pragma disablewhen input_ranges { frames == 0 }
#pragma label       hold "Hold profile"
#pragma parmhelp    hold "Measures the noise on one frame for the whole shot, so the box need not follow the picture."
#pragma label       profile_frame "Profile frame"
#pragma parmhelp    profile_frame "The frame that is measured."
#pragma range       profile_frame 1 100
#pragma disablewhen profile_frame { hold == 0 }

#pragma derive area_low = max(min(area.xy, area.zw), source.box.xy)
#pragma derive area_high = min(max(area.xy, area.zw), source.box.zw)
#pragma derive has_area = all(area_low < area_high)
#pragma derive low  = has_area ? area_low : max(source.box.xy, 0)
#pragma derive high = has_area ? area_high : min(source.box.zw, source.size)
#pragma derive gain = pow(amount * {1, chroma, chroma, 1}, 2)
#pragma stage  measured = source[hold ? profile_frame - frame : 0]

#include "block_cosines.cuh"
#include "like_pixels.cuh"
#include "noise_profile.cuh"
#include "temporal_average.cuh"

#pragma stage     draft[7] = even
#pragma stage     draft[s] = drop_weak(draft[s - 1], even, spectrum, noise_left, s)
#pragma stage     clean[-1] = even
#pragma stage     clean[s] = wiener(clean[s - 1], even, draft[11], spectrum, noise_left, s)
#pragma stage     blotchy = with_like_pixels(even, clean[7], statistics(spectrum), noise_left)
#pragma stage     cleaned = without_blotches(blotchy, spectrum, noise_left)
#pragma tile      draft[s] 8 8
#pragma tile      clean[s] 8 8
#pragma blocksize 16 2
#pragma reach     drop_weak.so_far 0
#pragma reach     wiener.so_far 0
#pragma reach     wiener.draft 7
#pragma reach     even 7
#pragma reach     noise_left 7
#pragma reach     denoise.source 0

/// Eight shifts in turn move the blocks to each place in x and in y, and the next eight to other pairs of those.
__device__ int2 corner_of_block(Pixel p, int shift)
{
    const int across = 2 * shift + shift / 4;
    return p.xy - (int2(across, 3 * across + shift / 8 * 4) & 7);
}

__device__ void take_out(Output out, Image so_far, const Block& noise, int2 corner, float share)
{
    PRAGMATTE_NO_UNROLL
    for (int y = 0; y < 8; ++y) {
        const Line row = noise.pixels(y);
        PRAGMATTE_UNROLL
        for (int x = 0; x < 8; ++x)
            out.set(corner + int2(x, y), so_far.at(corner + int2(x, y)) - row.of[x] * share);
    }
}

__global__ void drop_weak(Output out, Image so_far, Image noisy, Image spectrum, Image left, Pixel p, int shift)
{
    const int2 corner = corner_of_block(p, shift);
    const float share_left = left.at(mirrored_into(noisy.box(), corner + 4)).x;
    Block noise(noisy, corner);
    PRAGMATTE_NO_UNROLL
    for (int x = 0; x < 8; ++x) {
        const Line all = noise.frequencies(x);
        noise.set_frequencies(x, line_of([&](int y) {
            const float4 power = spectrum.at(x, y) * share_left;
            const float4 ratio = min(all.of[y] * all.of[y] / max(6 * power, 1e-20), 1e6);
            return select(power > 0, all.of[y] / (1 + ratio * ratio * ratio), 0);
        }));
    }
    take_out(out, so_far, noise, corner, 1.0 / 4);
}

__global__ void wiener(Output out, Image so_far, Image noisy, Image draft, Image spectrum, Image left, Pixel p,
                       int shift)
{
    const int2 corner = corner_of_block(p, shift);
    const float share_left = left.at(mirrored_into(noisy.box(), corner + 4)).x;
    Block noise(noisy, corner), guide(draft, corner);
    PRAGMATTE_NO_UNROLL
    for (int x = 0; x < 8; ++x) {
        const Line all = noise.frequencies(x), picture = guide.frequencies(x);
        noise.set_frequencies(x, line_of([&](int y) {
            const float4 power = spectrum.at(x, y) * share_left;
            return all.of[y] * power / max(power + picture.of[y] * picture.of[y], 1e-20);
        }));
    }
    take_out(out, so_far, noise, corner, 1.0 / 8);
}

__device__ float4 denoise(Image source, float4 cleaned, Image curve, Pixel p, float4 area = 0, float amount = 1,
                          float chroma = 1, bool hold = false, int profile_frame = 1, int frames = 0,
                          float2 input_ranges = {1, 0})
{
    const float4 original = source.at(p.x, p.y);
    if (!source.box().contains(p.x, p.y))
        return original;
    return select(abs(original) < 1e12, from_even_noise(cleaned, curve), original);
}
