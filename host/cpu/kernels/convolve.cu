// Convolution on the CPU: directly for small kernels, and otherwise by FFT, with one line in each part of a vector.
#include "host/engine/primitives/kernels/fourier.cuh"
#include "rows.cuh"

namespace pragmatte::primitives {

/// Adds one row of the kernel, whose weights are in the order of the inputs.
inline void add_kernel_row(const Quad* inputs, const Wide* weights, int taps, int count, Quad* sums)
{
    for_runs<8>(count, [&]<class R>(int i, R) {
        using Pixels = typename R::Pixels;
        constexpr int stride = pixels_in<Pixels>;
        Pixels run[R::vectors];
        for (int v = 0; v < R::vectors; ++v)
            run[v] = load<Floats, Pixels>(sums + i + v * stride);
        for (int tap = 0; tap < taps; ++tap)
            for (int v = 0; v < R::vectors; ++v)
                run[v] = multiply_add(load<Floats, Pixels>(weights + tap),
                                      load<Floats, Pixels>(inputs + i + v * stride + tap), run[v]);
        for (int v = 0; v < R::vectors; ++v)
            store_bits(sums + i + v * stride, run[v]);
    });
}

struct Team {
    Complex line[longest_transform];

    Complex get(int i) const { return line[i]; }
    void set(int i, Complex value) { line[i] = value; }

    template <class Action>
    PRAGMATTE_INLINE void each(int count, Action action)
    {
        for (int i = 0; i < count; ++i)
            action(i);
    }

    template <class Part>
    PRAGMATTE_INLINE static Wide gather(Part part)
    {
#if defined(__AVX__)
        const auto pair = [&](int i) { return __builtin_shufflevector(part(i), part(i + 1), 0, 1, 2, 3, 4, 5, 6, 7); };
#endif
#if defined(__AVX512F__)
        return __builtin_shufflevector(pair(0), pair(2), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#elif defined(__AVX__)
        return pair(0);
#else
        return part(0);
#endif
    }

    template <class Action>
    PRAGMATTE_INLINE static void scatter(Wide value, Action action)
    {
        PRAGMATTE_UNROLL
        for (int i = 0; i < wide; ++i)
            action(i, Quad{value[4 * i], value[4 * i + 1], value[4 * i + 2], value[4 * i + 3]});
    }

    static void raise(unsigned* peaks, Wide peak)
    {
        for (int i = 0; i < 4 * wide; ++i) {
            const unsigned bits = bit_cast<unsigned>(float(peak[i]));
            unsigned seen = __atomic_load_n(peaks + i % 4, __ATOMIC_RELAXED);
            while (seen < bits &&
                   !__atomic_compare_exchange_n(peaks + i % 4, &seen, bits, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            }
        }
    }
};

extern "C" void convolve_directly(const DirectArguments* arguments, int block_x, int block_y)
{
    const Box& kernel = arguments->kernel_box;
    const Box tile = tile_of(arguments->target.box, direct_tile_width, direct_tile_height, block_x, block_y);
    Wide weights[widest_direct_kernel][widest_direct_kernel];
    for (int j = 0; j < kernel.height(); ++j) {
        for (int i = 0; i < kernel.width(); ++i) {
            const Quad weight = finite_or_zero(read(arguments->kernel, kernel.r - 1 - i, kernel.t - 1 - j));
            weights[j][i] = Team::gather([&](int) { return weight; });
        }
    }

    alignas(Wide) Quad sums[direct_tile_height][direct_tile_width] = {};
    alignas(Wide) Quad inputs[direct_tile_width + widest_direct_kernel];
    const int columns = tile.width() + kernel.width() - 1;
    for (int row = 0; row < tile.height() + kernel.height() - 1; ++row) {
        read_row(arguments->source, tile.x - (kernel.width() - 1) / 2, tile.y - (kernel.height() - 1) / 2 + row,
                 columns, inputs);
        for_runs<1>(columns, [&]<class R>(int i, R) {
            store_bits(inputs + i, finite_or_zero(load<Floats, typename R::Pixels>(inputs + i)));
        });
        for (int n = max(row - kernel.height() + 1, 0); n < min(row + 1, tile.height()); ++n)
            add_kernel_row(inputs, weights[row - n], kernel.width(), tile.width(), sums[n]);
    }
    for (int n = 0; n < tile.height(); ++n) {
        auto* output = reinterpret_cast<Quad*>(address_of(arguments->target, tile.x, tile.y + n));
        for_runs<1>(tile.width(),
                    [&]<class R>(int i, R) { store(output + i, load<Floats, typename R::Pixels>(sums[n] + i)); });
    }
}

template <void step(const FourierArguments&, Team&, int, int)>
void transform_block(const FourierArguments fourier, int block, int index)
{
    Team team;
    for (int line = 0; line < transform_lines; line += wide)
        step(fourier, team, block * transform_lines + line, index);
}

extern "C" void forward_rows(const FourierArguments* fourier, int block_x, int block_y)
{
    transform_block<transform_rows<Team>>(*fourier, block_x, block_y);
}

extern "C" void filter_columns(const FourierArguments* fourier, int block_x, int block_y)
{
    transform_block<transform_columns<Team>>(*fourier, block_x, block_y);
}

extern "C" void inverse_rows(const FourierArguments* fourier, int block_x, int block_y)
{
    transform_block<restore_rows<Team>>(*fourier, block_x, block_y);
}

extern "C" void clear_row_noise(const FourierArguments* arguments, int block_x, int)
{
    const FourierArguments fourier = *arguments;
    const Box& box = fourier.target.box;
    const int y = box.y + block_x;
    for (int x = box.x, pair_end = fourier.output_x; x < box.r;) {
        const Quad floor = noise_floor(fourier, x, y);
        for (pair_end += 2 * fourier.step_x; x < min(pair_end, box.r); ++x)
            clear_noise(address_of(fourier.target, x, y), floor);
    }
}

} // namespace pragmatte::primitives
