// The orthonormal cosine transform of a block of 8 × 8 pixels, and its inverse.

/// The weight of a pixel in a frequency: cos(π / 16 × frequency × (2 × place + 1)) / 2, and less in the mean.
__device__ constexpr float cosine_weight(int frequency, int place)
{
    constexpr float cosines[] = {1,           0.980785280, 0.923879533, 0.831469612, 0.707106781,
                                 0.555570233, 0.382683432, 0.195090322, 0};
    const int turn = frequency == 0 ? 4 : frequency * (2 * place + 1) % 32, angle = turn > 16 ? 32 - turn : turn;
    return (angle > 8 ? -cosines[16 - angle] : cosines[angle]) / 2;
}

/// A row or a column, which is small enough for a GPU's registers.
struct Line {
    float4 of[8];
};

template <class Value>
__device__ Line line_of(Value value_at)
{
    Line line;
    PRAGMATTE_UNROLL
    for (int i = 0; i < 8; ++i)
        line.of[i] = value_at(i);
    return line;
}

/// Even frequencies see the sums of mirrored pixels, and odd ones the differences.
__device__ Line to_cosines(const Line& pixels)
{
    return line_of([&](int frequency) {
        float4 sum = 0;
        PRAGMATTE_UNROLL
        for (int i = 0; i < 4; ++i)
            sum += (pixels.of[i] + pixels.of[7 - i] * (frequency % 2 ? -1 : 1)) * cosine_weight(frequency, i);
        return sum;
    });
}

__device__ Line from_cosines(const Line& amplitudes)
{
    return line_of([&](int place) {
        float4 halves[2] = {};
        PRAGMATTE_UNROLL
        for (int frequency = 0; frequency < 8; ++frequency)
            halves[frequency % 2] += amplitudes.of[frequency] * cosine_weight(frequency, place < 4 ? place : 7 - place);
        return place < 4 ? halves[0] + halves[1] : halves[0] - halves[1];
    });
}

__device__ int2 mirrored_into(Box box, int2 pixel)
{
    const int2 low(box.x, box.y), high(box.r - 1, box.t - 1);
    return clamp(min(max(pixel, 2 * low - 1 - pixel), 2 * high + 1 - pixel), low, high);
}

/// It keeps only its rows transformed, so that a column goes there, through a filter and back in one visit. Beyond the
/// box it mirrors the picture: a filter errs most at a block's rim, which must not be the picture's in every block.
struct Block {
    Line rows[8];

    __device__ Block(Image image, int2 corner)
    {
        const int first = image.place_of(corner, corner + 7);
        PRAGMATTE_NO_UNROLL
        for (int y = 0; y < 8; ++y) {
            const auto inside = [&](int x) { return image.beside(first, {x, y}); };
            const auto at_edge = [&](int x) { return image.at(mirrored_into(image.box(), corner + int2(x, y))); };
            rows[y] = to_cosines(first >= 0 ? line_of(inside) : line_of(at_edge));
        }
    }

    __device__ Line frequencies(int x) const
    {
        return to_cosines(line_of([&](int y) { return rows[y].of[x]; }));
    }

    __device__ void set_frequencies(int x, const Line& amplitudes)
    {
        const Line column = from_cosines(amplitudes);
        PRAGMATTE_UNROLL
        for (int y = 0; y < 8; ++y)
            rows[y].of[x] = column.of[y];
    }

    __device__ Line pixels(int y) const { return from_cosines(rows[y]); }
};
