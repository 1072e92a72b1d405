// Brings the result of a colour transform that ran outside a kernel under the node's mask, mix and channels.
#pragma channels rgb
#pragma edge processed black
#pragma reach processed 0

__device__ float4 color_take(float4 source, Image processed, Pixel p)
{
    return processed.at(p.x, p.y);
}
