// One pixel for each of 256 levels, with the count of each channel. Values beyond 0 and 1 count at the ends.
#pragma stage limited = limit(samples)
#pragma stage counts = histogram(limited, 256, 0, 1)

__device__ float4 limit(float4 color) { return clamp(color, 0.001, 0.999); }

__device__ float4 scope_histogram(Image samples, Table counts, Pixel p) { return counts.row(p.x); }
