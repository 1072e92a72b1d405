#pragma opname    edge_detect
#pragma oplabel   "EdgeDetect"
#pragma help      "The strength of the edges in each channel. A sharp step gives its height."
#pragma stage     soft = gaussian(source, size / 2.4)
#pragma reach     soft 1
#pragma bounds    soft
#pragma floatmode fast

#pragma label    detector "Detector"
#pragma parmhelp detector "Sobel and Prewitt measure the slope, and the Laplacian how it changes."
#pragma choice   detector "sobel" "Sobel"
#pragma choice   detector "prewitt" "Prewitt"
#pragma choice   detector "laplacian" "Laplacian"
#pragma label    size "Blur"
#pragma parmhelp size "Blurs the image first, so that grain does not count."
#pragma hint     size pixels
#pragma range    size 0! 20
#pragma label    threshold "Threshold"
#pragma parmhelp threshold "Is taken off the strength, so that weaker edges vanish."
#pragma range    threshold 0! 1

enum Detector { Sobel, Prewitt, Laplacian };

__device__ float4 edge_detect(float4 source, Image soft, Pixel p, int detector = 0, float size = 0, float threshold = 0)
{
    const auto at = [&](int i, int j) { return soft.at(p.x + i, p.y + j); };
    float4 strength;
    if (detector == Laplacian) {
        strength = abs((at(-1, 0) + at(1, 0)) + (at(0, -1) + at(0, 1)) - 4 * at(0, 0));
    } else {
        const float middle = detector == Sobel ? 2 : 1;
        const float4 rising = at(1, 1) - at(-1, -1);
        const float4 falling = at(1, -1) - at(-1, 1);
        const float4 across = rising + falling + middle * (at(1, 0) - at(-1, 0));
        const float4 up = rising - falling + middle * (at(0, 1) - at(0, -1));
        strength = sqrt(across * across + up * up) / (middle + 2);
    }
    return max(strength - threshold, 0);
}
