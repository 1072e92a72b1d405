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

    /// `p.xy`, as pragma_parser/swizzles.cpp writes it.
    template <int... indices>
    PRAGMATTE_INLINE auto swizzle(Components<indices...> components) const
    {
        return int2(x, y).swizzle(components);
    }
    template <int... indices>
    PRAGMATTE_INLINE Swizzled<int, 2, indices...> swizzled(Components<indices...>) const
    {
        static_assert(sizeof...(indices) == 0, "the place of a Pixel cannot be assigned to: copy it to an int2");
        __builtin_unreachable();
    }
#ifdef PRAGMATTE_FOR_EDITORS
    static int2 xy, yx;
#endif

    /// Returns `value`. A function that samples an image cannot vectorise, so the CPU runs it twice: the first loop
    /// keeps only these values, and vectorises if no sample leads to them; the second finds them ready.
    /// For that, the host gives such a function a `glue::PixelWithNotes`.
    template <class T>
    PRAGMATTE_INLINE T ahead(T value) const
    {
        static_assert(sizeof(T) % sizeof(uint) == 0, "ahead() takes floats, ints, and vectors and structs of them");
        return value;
    }

    /// Whether this is that first loop.
    PRAGMATTE_INLINE bool is_ahead() const
    {
        return false;
    }
};

struct Time {
    float frame;
};

} // namespace pragmatte

#endif
