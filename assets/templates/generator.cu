#pragma opname  my_operator
#pragma oplabel "MyOperator"
#pragma help    "Draws rings that travel outwards."

#pragma label center "Centre"
#pragma hint  center position
#pragma label spacing "Spacing"
#pragma hint  spacing pixels
#pragma range spacing 1! 200
#pragma label speed "Speed"
#pragma range speed -0.5 0.5
#pragma label color "Colour"
#pragma hint  color color

// With no input it is a generator. Only an operator that takes Time is computed anew on each frame.
__device__ float4 my_operator(Pixel p, Time t, float2 center = {960, 540}, float spacing = 40, float speed = 0.05,
                              float4 color = 1)
{
    const float rings = length(p.center - center) / spacing - t.frame * speed;
    return color * (0.5 + 0.5 * cos(2 * pi * rings));
}
