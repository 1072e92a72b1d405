// A point operator: it reads only its own pixel, so it fuses with its neighbours. It shows Pixel and Ramp.
#pragma opname   vignette
#pragma oplabel  "Vignette"
#pragma help     "Darkens the frame towards its corners."
#pragma channels rgb

#pragma label    amount "Amount"
#pragma parmhelp amount "The share of the light that is lost where the falloff is 1."
#pragma range    amount 0 1!
#pragma label    falloff "Falloff"
#pragma parmhelp falloff "The strength, from the centre of the frame at 0 to its corners at 1."

#pragma bounds source

__device__ float4 vignette(float4 source, Pixel p, float amount = 0.6, Ramp falloff = {{0.4, 0}, {1, 1}})
{
    const float2 square_pixels = {p.format.aspect, 1};
    const float2 middle = float2(p.format.width, p.format.height) / 2;
    const float radius = length((p.center - middle) * square_pixels) / length(middle * square_pixels);
    return source * (1 - amount * falloff(radius));
}
