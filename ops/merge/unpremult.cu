#pragma opname    unpremult
#pragma oplabel   "Unpremult"
#pragma help      "Divides colour by alpha. Where alpha is 0, colour stays as it is."
#pragma channels  rgb
#pragma bounds    source
#pragma precision low
#pragma floatmode fast

__device__ float4 unpremult(float4 source)
{
    // A denormal alpha counts as 0: its reciprocal may be infinite.
    const float scale = select(abs(source.w) < FLT_MIN, 1, divide(1, source.w));
    return {source.rgb() * scale, source.w};
}
