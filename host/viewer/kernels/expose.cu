// The channel and the exposure. `shown` is a ViewChannel, as a number so that changing it compiles nothing.
#pragma bounds source
#pragma floatmode fast

__device__ float4 viewer_expose(float4 source, int shown = 5, float gain = 1)
{
    // Tests for equality would become a switch, which does not vectorise.
    const float grey = shown < 2   ? (shown < 1 ? source.x : source.y)
                       : shown < 4 ? (shown < 3 ? source.z : source.w)
                                   : luminance(source);
    return (shown > 4 ? source : float4(grey)) * gain;
}
