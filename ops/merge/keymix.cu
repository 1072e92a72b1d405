#pragma opname     keymix
#pragma oplabel    "Keymix"
#pragma help       "Shows A where the mask is white, and B where it is black."
#pragma inputlabel 1 "B"
#pragma inputlabel 2 "A"
#pragma bounds     foreground
#pragma floatmode  fast

// The mask that every operator has does the mixing.
__device__ float4 keymix(float4 background, float4 foreground)
{
    return foreground;
}
