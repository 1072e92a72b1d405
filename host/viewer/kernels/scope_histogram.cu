// One pixel for each of 256 levels, with the count of each channel. Values beyond 0 and 1 count at the ends.
#pragma stage counts = histogram(samples, 256, 0, 1)

__device__ float4 scope_histogram(Image samples, Table counts, Pixel p)
{
    return counts.row(p.x);
}
