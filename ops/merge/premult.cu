#pragma opname    premult
#pragma oplabel   "Premult"
#pragma help      "Multiplies colour by alpha."
#pragma channels  rgb
#pragma bounds    source
#pragma floatmode fast

__device__ float4 premult(float4 source)
{
    return {source.rgb() * source.w, source.w};
}
