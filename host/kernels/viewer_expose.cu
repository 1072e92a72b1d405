// The channel and the exposure. `shown` is a ViewChannel, as a number so that changing it compiles nothing.
#pragma bounds source
#pragma floatmode fast

__device__ float4 viewer_expose(float4 source, int shown = 5, float gain = 1)
{
    const float grey = shown == 4 ? luminance(source) : channel(source, shown);
    return (shown == 5 ? source : float4(grey)) * gain;
}
