// What `unpremult` does before an operator's function, for a colour transform that runs outside a kernel.
#pragma bounds source

__device__ float4 color_divide(float4 source)
{
    return source.w == 0 ? source : float4(source.rgb() / source.w, source.w);
}
