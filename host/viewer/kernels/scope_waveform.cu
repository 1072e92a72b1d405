// For each column of the picture, how often each channel has each of 256 levels.
#pragma stage counts = count(samples)
#pragma stagesize counts 512 256
#pragma grid counts samples
#pragma precision low

__global__ void count(Output out, Image samples)
{
    const Format format = samples.format();
    for (int index : Grid::stride(format.width * format.height)) {
        const int column = index % format.width;
        const float4 level = saturate(samples.at(column, index / format.width)) * 255 + 0.5;
        out.add(column, int(level.x), float4(1, 0, 0, 0));
        out.add(column, int(level.y), float4(0, 1, 0, 0));
        out.add(column, int(level.z), float4(0, 0, 1, 0));
    }
}

__device__ float4 scope_waveform(Image samples, Image counts, Pixel p)
{
    // A column has few samples, so single counts would be grainy.
    const float4 beside =
        counts.at(p.x - 1, p.y) + counts.at(p.x + 1, p.y) + counts.at(p.x, p.y - 1) + counts.at(p.x, p.y + 1);
    const float4 density = (2 * counts.at(p.x, p.y) + beside) / 6;
    const float3 trace = 1 - exp(sqrt(density.rgb()) * -0.5);
    // Each trace is a little white, because pure blue is hard to see on black.
    return float4(saturate(trace * 0.7 + (trace.x + trace.y + trace.z) * 0.12), 1);
}
