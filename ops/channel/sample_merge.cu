#pragma opname      sample_merge
#pragma oplabel     "SampleMerge"
#pragma help        "Builds red, green, blue and alpha from one channel of each of four images."
#pragma opmaxinputs 4
#pragma inputlabel  1 "R"
#pragma inputlabel  2 "G"
#pragma inputlabel  3 "B"
#pragma inputlabel  4 "A"
#pragma bounds      union
#pragma floatmode   fast

#pragma label  useChannelOfR "Use channel of R"
#pragma choice useChannelOfR "0" "R" "1" "G" "2" "B" "3" "A"
#pragma label  useChannelOfG "Use channel of G"
#pragma choice useChannelOfG "0" "R" "1" "G" "2" "B" "3" "A"
#pragma label  useChannelOfB "Use channel of B"
#pragma choice useChannelOfB "0" "R" "1" "G" "2" "B" "3" "A"
#pragma label  useChannelOfA "Use channel of A"
#pragma choice useChannelOfA "0" "R" "1" "G" "2" "B" "3" "A"

__device__ float4 sample_merge(float4 r, float4 g, float4 b, float4 a, int useChannelOfR = 0, int useChannelOfG = 1,
                               int useChannelOfB = 2, int useChannelOfA = 3)
{
    return {channel(r, useChannelOfR), channel(g, useChannelOfG), channel(b, useChannelOfB), channel(a, useChannelOfA)};
}
