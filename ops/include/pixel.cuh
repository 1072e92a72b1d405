// Where and when an operator runs. The origin is bottom left, and y is up.
#ifndef PRAGMATTE_PIXEL_CUH
#define PRAGMATTE_PIXEL_CUH

#include "vector.cuh"

namespace pragmatte {

/// In pixels at the proxy scale.
struct Format {
    int width, height;
    /// Of one pixel.
    float aspect;
};

struct Pixel {
    int x, y;
    /// (x + 0.5, y + 0.5)
    float2 center;
    Format format;
    /// The proxy factor: 1 at full size, 0.5 at half.
    float scale;

    PRAGMATTE_INLINE Pixel(int i, int j, Format frame, float proxy)
        : x(i), y(j), center(float(i) + 0.5f, float(j) + 0.5f), format(frame), scale(proxy)
    {
    }
};

struct Time {
    float frame;
};

} // namespace pragmatte

#endif
