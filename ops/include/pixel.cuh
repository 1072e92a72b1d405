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

/// What `Pixel::ahead` carries from the CPU's first loop over a run of pixels to its second.
struct Notes {
    static constexpr int most_words = 24;

    /// This pixel's next word, and the distance to the one after.
    uint* next;
    int stride;
    bool is_writing;
    int room = most_words;

    template <class T>
    PRAGMATTE_INLINE T pass_on(T value)
    {
        constexpr int size = sizeof(T) / sizeof(uint);
        if (size > room)
            return value;
        struct Words {
            uint values[size];
        } words = bit_cast<Words>(value);
        PRAGMATTE_UNROLL
        for (int i = 0; i < size; ++i, next += stride)
            is_writing ? * next = words.values[i] : words.values[i] = *next;
        room -= size;
        return bit_cast<T>(words);
    }
};

struct Pixel {
    int x, y;
    /// (x + 0.5, y + 0.5)
    float2 center;
    Format format;
    /// The proxy factor: 1 at full size, 0.5 at half.
    float scale;

    PRAGMATTE_INLINE Pixel(int i, int j, Format frame, float proxy, Notes* notes = nullptr)
        : x(i), y(j), center(float(i) + 0.5f, float(j) + 0.5f), format(frame), scale(proxy), notes_(notes)
    {
    }

    /// Returns `value`. A function that samples an image cannot vectorise, so the CPU runs it twice: the first loop
    /// keeps only these values, and vectorises if no sample leads to them; the second finds them ready.
    template <class T>
    PRAGMATTE_INLINE T ahead(T value) const
    {
        static_assert(sizeof(T) % sizeof(uint) == 0, "ahead() takes floats, ints, and vectors and structs of them");
        return notes_ ? notes_->pass_on(value) : value;
    }

    /// Whether this is that first loop.
    PRAGMATTE_INLINE bool is_ahead() const { return notes_ && notes_->is_writing; }

private:
    Notes* notes_;
};

struct Time {
    float frame;
};

} // namespace pragmatte

#endif
