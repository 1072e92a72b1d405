#pragma opname    equalize
#pragma oplabel   "Equalize"
#pragma help      "Spreads the values evenly over 0 to 1: each becomes the share of the image that is darker."
#pragma channels  rgb
#pragma floatmode fast

#pragma derive    bins = 2048
#pragma stage     keys = compressed(source)
#pragma stage     counts = histogram(keys, bins, -1, 1)
#pragma stage     darker = count_darker(counts, per_channel)
#pragma stagesize darker "bins + 1" 1
#pragma stage     curve = to_share(darker, bins, gamma)
#pragma stagesize curve "bins + 1" 1

#pragma label    gamma "Gamma"
#pragma parmhelp gamma "The share is raised to this power. About 2.2 spreads the values evenly as a display shows them."
#pragma range    gamma 0.1! 4
#pragma label    per_channel "Per channel"
#pragma parmhelp per_channel "Off, red, green and blue share one curve, so that greys stay grey."

/// Fits any value into -1 to 1, in order, with the finest steps near black. Infinity becomes NaN, and is not counted.
__device__ float4 compressed(float4 source)
{
    return source / (abs(source) + 0.25);
}

__device__ float4 count_darker(Table counts, Pixel p, bool per_channel)
{
    float4 sum = 0;
    for (int bin = 0; bin < p.x; ++bin)
        sum += counts.row(bin);
    return per_channel ? sum : float4(float3(sum.x + sum.y + sum.z), sum.w);
}

__device__ float4 to_share(Image darker, Pixel p, int bins, float gamma)
{
    return pow(darker.at(p.x, 0) / max(darker.at(bins, 0), 1), gamma);
}

__device__ float4 equalize(float4 source, Image curve, int bins, float gamma = 1, bool per_channel = true)
{
    const float4 position = (compressed(clamp(source, -1e30, 1e30)) + 1) * (bins / 2) + 0.5;
    const auto at = [&](float x) { return curve.sample({x, 0.5}); };
    return {at(position.x).x, at(position.y).y, at(position.z).z, at(position.w).w};
}
