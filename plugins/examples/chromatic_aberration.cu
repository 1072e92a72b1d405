// An operator that reads its input elsewhere. It shows Image, and `reach`, which lets the host compute only a region.
#pragma opname   chromatic_aberration
#pragma oplabel  "ChromaticAberration"
#pragma help     "Moves red outwards and blue inwards, as a simple lens does. A negative amount takes such fringes away."
#pragma channels rgb

#pragma label    amount "Amount"
#pragma parmhelp amount "How far red and blue move at the corners of the frame."
#pragma hint     amount pixels
#pragma range    amount -20 20

#pragma reach  source abs(amount) + 1
#pragma bounds source

__device__ float4 chromatic_aberration(Image source, Pixel p, float amount = 3)
{
    const float2 middle = float2(p.format.width, p.format.height) / 2;
    const float2 outwards = p.center - middle;
    // Beyond the corners the shift stops growing, which keeps the promise made in `reach`.
    const float2 shift = amount * outwards / max(length(middle), length(outwards));
    const float4 here = source.at(p.x, p.y);
    return {source.sample(p.center - shift).x, here.y, source.sample(p.center + shift).z, here.w};
}
