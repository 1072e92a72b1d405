// How often each Rec.709 chroma occurs: Cb to the right and Cr up, each from -0.625 to 0.625.
#pragma stage counts = count(samples)
#pragma stagesize counts 256 256
#pragma grid counts samples
#pragma precision low

__global__ void count(Output out, Image samples)
{
    const Format format = samples.format();
    for (int index : Grid::stride(format.width * format.height)) {
        const float3 color = saturate(samples.at(index % format.width, index / format.width).rgb());
        const float luma = dot(color, float3(0.2126, 0.7152, 0.0722));
        const float2 at = float2((color.z - luma) / 1.8556, (color.x - luma) / 1.5748) * (256 / 1.25) + 128.5;
        out.add(int(at.x), int(at.y), float4(color, 1));
    }
}

/// In the mean hue of what fell there.
__device__ float4 scope_vectors(Image samples, Image counts, Pixel p)
{
    const float4 sum = counts.at(p.x, p.y);
    const float3 hue = (sum.rgb() + 1e-3) / (max(sum.x, max(sum.y, sum.z)) + 1e-3);
    return float4((hue * 0.75 + 0.25) * (1 - exp(sqrt(sum.w) * -0.4)), 1);
}
