#pragma opname    checkerboard
#pragma oplabel   "Checkerboard"
#pragma help      "Draws squares of four colours, starting from the centre of the frame."
#pragma floatmode fast

#pragma label    boxsize "Size"
#pragma parmhelp boxsize "The width and height of a square."
#pragma hint     boxsize pixels
#pragma range    boxsize 1 512
#pragma label    color0 "Colour 0"
#pragma parmhelp color0 "The square above and to the right of the centre. The other colours follow anticlockwise."
#pragma hint     color0 color
#pragma label    color1 "Colour 1"
#pragma hint     color1 color
#pragma label    color2 "Colour 2"
#pragma hint     color2 color
#pragma label    color3 "Colour 3"
#pragma hint     color3 color
#pragma label    linecolor "Line colour"
#pragma hint     linecolor color
#pragma label    linewidth "Line width"
#pragma parmhelp linewidth "Of the lines between the squares."
#pragma hint     linewidth pixels
#pragma range    linewidth 0! 10
#pragma label    centerlinecolor "Centre line colour"
#pragma hint     centerlinecolor color
#pragma label    centerlinewidth "Centre line width"
#pragma parmhelp centerlinewidth "Of the cross through the centre of the frame."
#pragma hint     centerlinewidth pixels
#pragma range    centerlinewidth 0! 10

#pragma derive size = min(max(boxsize, 0.01), 1e6)

/// How much of the pixel from `start` lies on stripes that begin at 0 and at each multiple of the period.
__device__ float stripes(float start, float width, float period)
{
    const float from = mod(start, period);
    const float crossed = floor((from + 1) / period);
    return saturate(crossed * width + min(from + 1 - crossed * period, width) - min(from, width));
}

/// How much of the pixel lies on a horizontal or a vertical line.
__device__ float either(float2 coverage)
{
    return 1 - (1 - coverage.x) * (1 - coverage.y);
}

__device__ float4 checkerboard(Pixel p, float2 size, float2 boxsize = 64, float4 color0 = {0.1, 0.1, 0.1, 1},
                               float4 color1 = {0.5, 0.5, 0.5, 1}, float4 color2 = {0.1, 0.1, 0.1, 1},
                               float4 color3 = {0.5, 0.5, 0.5, 1}, float4 linecolor = 1, float linewidth = 0,
                               float4 centerlinecolor = {1, 1, 0, 1}, float centerlinewidth = 3)
{
    const float2 start = float2(p.x - p.format.width / 2, p.y - p.format.height / 2);
    const float2 even = each<stripes>(start, size, 2 * size);
    const float4 squares = lerp(lerp(color2, color3, even.x), lerp(color1, color0, even.x), even.y);
    const float2 lines = each<stripes>(start + linewidth / 2, min(linewidth, size), size);
    const float2 cross = saturate(min(start + 1, centerlinewidth / 2) - max(start, -centerlinewidth / 2));
    return lerp(lerp(squares, linecolor, either(lines)), centerlinecolor, either(cross));
}
