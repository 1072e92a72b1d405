// A neighbour for the operator under test to fuse with. The gain is 1, but the compiler cannot know it.
// clang-format off
#pragma bounds    source
#pragma floatmode fast

__device__ float4 host_pass(float4 source, float gain = 1)
{
    return source * gain;
}
