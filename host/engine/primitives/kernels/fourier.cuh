// Convolution by FFT, in overlapping tiles. The kernel is real, so two tiles side by side go through one transform as
// its real and imaginary parts. The forward transform leaves its result in digit-reversed order and the inverse starts
// from that order, so nothing is ever permuted.
//
// A `Team` transforms `pixels_in<Wide>` lines at once, in its `real` and `imaginary` arrays. It has `each(count,
// action)`, which shares out the steps and returns when all are done, and `gather` and `scatter`, between a `Wide` and
// the pixels of the lines.
#pragma once

#include "pixels.cuh"

namespace pragmatte::primitives {

struct Complex {
    Wide real, imaginary;

    PRAGMATTE_INLINE Complex operator+(Complex b) const { return {real + b.real, imaginary + b.imaginary}; }
    PRAGMATTE_INLINE Complex operator-(Complex b) const { return {real - b.real, imaginary - b.imaginary}; }
    PRAGMATTE_INLINE Complex operator*(Complex b) const
    {
        return {multiply_add(real, b.real, -(imaginary * b.imaginary)),
                multiply_add(real, b.imaginary, imaginary * b.real)};
    }
    PRAGMATTE_INLINE Complex times_i() const { return {-imaginary, real}; }
};

enum class Direction { Forward, Inverse };

/// e^(-2πi · turn / 2^bits), or its conjugate.
template <Direction direction>
PRAGMATTE_INLINE Complex twiddle(const FourierArguments& fourier, int turn, int bits)
{
    const float* pair = reinterpret_cast<const float*>(fourier.twiddles) + 2 * turn * (longest_transform >> bits);
    return {splat<Wide>(pair[0]), splat<Wide>(direction == Direction::Forward ? pair[1] : -pair[1])};
}

/// Splits the line into two transforms of half the length, or joins them.
template <Direction direction, class Team>
PRAGMATTE_INLINE void radix_2(const FourierArguments& fourier, Team& team, int bits)
{
    const int half = 1 << (bits - 1);
    team.each(half, [&](int i) {
        const Complex turn = twiddle<direction>(fourier, i, bits);
        const Complex a = team.get(i);
        const Complex b = direction == Direction::Forward ? team.get(i + half) : team.get(i + half) * turn;
        team.set(i, a + b);
        team.set(i + half, direction == Direction::Forward ? (a - b) * turn : a - b);
    });
}

/// Splits each transform of 2^part_bits into four, or joins them.
template <Direction direction, class Team>
PRAGMATTE_INLINE void radix_4(const FourierArguments& fourier, Team& team, int bits, int part_bits)
{
    const int quarter = 1 << (part_bits - 2);
    team.each(1 << (bits - 2), [&](int butterfly) {
        const int turn = butterfly & (quarter - 1);
        const int first = 4 * (butterfly - turn) + turn;
        const auto turned = [&](Complex value, int k) {
            return quarter == 1 ? value : value * twiddle<direction>(fourier, k * turn, part_bits);
        };
        const auto get = [&](int k) {
            const Complex value = team.get(first + k * quarter);
            return direction == Direction::Inverse && k > 0 ? turned(value, k) : value;
        };
        const auto set = [&](int k, Complex value) {
            team.set(first + k * quarter, direction == Direction::Forward && k > 0 ? turned(value, k) : value);
        };
        const Complex a = get(0), b = get(1), c = get(2), d = get(3);
        const Complex odd = (direction == Direction::Forward ? d - b : b - d).times_i();
        set(0, (a + c) + (b + d));
        set(1, (a - c) + odd);
        set(2, (a + c) - (b + d));
        set(3, (a - c) - odd);
    });
}

template <class Team>
PRAGMATTE_INLINE void forward(const FourierArguments& fourier, Team& team, int bits)
{
    if (bits % 2 == 1)
        radix_2<Direction::Forward>(fourier, team, bits);
    for (int part_bits = bits - bits % 2; part_bits > 0; part_bits -= 2)
        radix_4<Direction::Forward>(fourier, team, bits, part_bits);
}

template <class Team>
PRAGMATTE_INLINE void inverse(const FourierArguments& fourier, Team& team, int bits)
{
    for (int part_bits = 2; part_bits <= bits; part_bits += 2)
        radix_4<Direction::Inverse>(fourier, team, bits, part_bits);
    if (bits % 2 == 1)
        radix_2<Direction::Inverse>(fourier, team, bits);
}

/// One pair's spectrum: for each element, a real pixel and then an imaginary one.
class Spectrum {
public:
    PRAGMATTE_INLINE Spectrum(const FourierArguments& fourier, unsigned long long spectra, int index)
        : stride_((1 << fourier.width_bits) + spectrum_padding),
          floats_(reinterpret_cast<float*>(spectra) + (8ll * index * stride_ << fourier.height_bits))
    {
    }

    /// The lines are `dx` and `dy` apart.
    template <class Team>
    PRAGMATTE_INLINE Complex get(int x, int y, int dx, int dy) const
    {
        return {Team::gather([&](int line) { return load<Floats>(at(x + line * dx, y + line * dy)); }),
                Team::gather([&](int line) { return load<Floats>(at(x + line * dx, y + line * dy) + 4); })};
    }

    template <class Team>
    PRAGMATTE_INLINE void set(int x, int y, int dx, int dy, Complex value) const
    {
        Team::scatter(value.real, [&](int line, Quad part) { store_bits(at(x + line * dx, y + line * dy), part); });
        Team::scatter(value.imaginary,
                      [&](int line, Quad part) { store_bits(at(x + line * dx, y + line * dy) + 4, part); });
    }

private:
    PRAGMATTE_INLINE float* at(int x, int y) const { return floats_ + 8 * (y * stride_ + x); }

    int stride_;
    float* floats_;
};

/// How far a pair of this launch lies from pair 0.
PRAGMATTE_INLINE int2 offset_of_pair(const FourierArguments& fourier, int index)
{
    const int pair = fourier.first_pair + index;
    return {pair % fourier.pairs_across * 2 * fourier.step_x, pair / fourier.pairs_across * fourier.step_y};
}

template <class Team>
PRAGMATTE_INLINE void transform_rows(const FourierArguments& fourier, Team& team, int row, int index)
{
    const int2 offset = offset_of_pair(fourier, index);
    const int y = fourier.input_y + offset.y + row;
    storage::with_codec(fourier.source.type, [&]<class Codec>(Codec) {
        const auto column = [&](int x) {
            return finite_or_zero(Team::gather([&](int line) {
                return fourier.window.contains(x, y + line) ? read<Codec>(fourier.source, x, y + line) : Quad{};
            }));
        };
        team.each(1 << fourier.width_bits, [&](int i) {
            const int x = fourier.input_x + offset.x + i;
            team.set(i, {column(x), column(x + fourier.step_x)});
        });
    });
    forward(fourier, team, fourier.width_bits);
    const Spectrum spectrum(fourier, fourier.spectra, index);
    team.each(1 << fourier.width_bits, [&](int i) { spectrum.set<Team>(i, row, 0, 1, team.get(i)); });
}

/// Completes the spectrum. The kernel's own is left at that, scaled so that the inverse transform need not be; any
/// other is multiplied by the kernel's, and starts its way back.
template <class Team>
PRAGMATTE_INLINE void transform_columns(const FourierArguments& fourier, Team& team, int column, int index)
{
    const int bits = fourier.height_bits;
    const Spectrum spectrum(fourier, fourier.spectra, index);
    team.each(1 << bits, [&](int i) { team.set(i, spectrum.get<Team>(column, i, 1, 0)); });
    forward(fourier, team, bits);
    if (fourier.spectra == fourier.kernel_spectrum) {
        const Complex scale{splat<Wide>(1.0f / float(1 << (bits + fourier.width_bits))), Wide{}};
        team.each(1 << bits, [&](int i) { team.set(i, team.get(i) * scale); });
    } else {
        const Spectrum kernel(fourier, fourier.kernel_spectrum, 0);
        team.each(1 << bits, [&](int i) { team.set(i, team.get(i) * kernel.get<Team>(column, i, 1, 0)); });
        inverse(fourier, team, bits);
    }
    team.each(1 << bits, [&](int i) { spectrum.set<Team>(column, i, 1, 0, team.get(i)); });
}

PRAGMATTE_INLINE Wide larger_magnitude(Wide peak, Wide value)
{
    const auto larger = [](auto a, auto b) { return b > a ? b : a; };
    return lanewise(larger, lanewise(larger, peak, value), -value);
}

template <class Team>
PRAGMATTE_INLINE void restore_rows(const FourierArguments& fourier, Team& team, int row, int index)
{
    const int width = 1 << fourier.width_bits;
    const Spectrum spectrum(fourier, fourier.spectra, index);
    team.each(width, [&](int i) { team.set(i, spectrum.get<Team>(i, row, 0, 1)); });
    inverse(fourier, team, fourier.width_bits);

    const int2 offset = offset_of_pair(fourier, index);
    const int first_row = (1 << fourier.height_bits) - fourier.step_y;
    const auto write = [&](int x, Wide value) {
        Team::scatter(value, [&](int line, Quad part) {
            const int y = fourier.output_y + offset.y + row + line - first_row;
            if (row + line < first_row || !fourier.target.box.contains(x, y))
                return;
            char* address = address_of(fourier.target, x, y);
            store_bits(address, fourier.accumulate ? load<Floats>(address) + part : part);
        });
    };
    Wide peak{};
    team.each(width, [&](int i) {
        const Complex value = team.get(i);
        peak = larger_magnitude(larger_magnitude(peak, value.real), value.imaginary);
        const int column = i - (width - fourier.step_x);
        if (column < 0)
            return;
        write(fourier.output_x + offset.x + column, value.real);
        write(fourier.output_x + offset.x + column + fourier.step_x, value.imaginary);
    });
    Team::raise(reinterpret_cast<unsigned*>(fourier.peaks) + 4 * (fourier.first_pair + index), peak);
}

/// The magnitude below which an output of the pair that holds this pixel is only rounding noise.
PRAGMATTE_INLINE Quad noise_floor(const FourierArguments& fourier, int x, int y)
{
    const int pair =
        (y - fourier.output_y) / fourier.step_y * fourier.pairs_across + (x - fourier.output_x) / (2 * fourier.step_x);
    return load<Floats>(reinterpret_cast<const float*>(fourier.peaks) + 4 * pair) * 0x1p-21f;
}

/// Rounding spreads over the whole of a transform, and black should stay black.
PRAGMATTE_INLINE void clear_noise(char* address, Quad floor)
{
    const auto clear = [](auto x, auto least, auto zero) { return (x <= least) & (-x <= least) ? zero : x; };
    store(address, lanewise(clear, load<Floats>(address), floor, Quad{}));
}

} // namespace pragmatte::primitives
