// Convolution on CUDA: directly for small kernels, and otherwise by FFT, with one line in each block's shared memory.
#include "host/engine/primitives/kernels/fourier.cuh"

namespace pragmatte::primitives {

/// A thread makes one column of the tile, so that each pixel that it loads serves several rows.
extern "C" __global__ void __launch_bounds__(direct_tile_width)
    convolve_directly(const __grid_constant__ DirectArguments arguments, const BlockRows piece)
{
    __shared__ storage::Four<float> weights[widest_direct_kernel][widest_direct_kernel];
    const Box& kernel = arguments.kernel_box;
    static_assert(widest_direct_kernel * widest_direct_kernel <= direct_tile_width);
    if (threadIdx.x < kernel.width() * kernel.height()) {
        const int i = threadIdx.x % kernel.width();
        const int j = threadIdx.x / kernel.width();
        store_bits(&weights[j][i], finite_or_zero(read(arguments.kernel, kernel.r - 1 - i, kernel.t - 1 - j)));
    }
    __syncthreads();

    const Box tile =
        tile_of(arguments.target.box, direct_tile_width, direct_tile_height, blockIdx.x, piece.first + blockIdx.y);
    const int x = tile.x + threadIdx.x;
    if (x >= tile.r)
        return;
    const int left = x - (kernel.width() - 1) / 2;
    const int bottom = tile.y - (kernel.height() - 1) / 2;
    Quad sums[direct_tile_height] = {};
    storage::with_codec(arguments.source.type, [&]<class Codec>(Codec) {
        for (int row = 0; row < tile.height() + kernel.height() - 1; ++row) {
            for (int tap = 0; tap < kernel.width(); ++tap) {
                const Quad value = finite_or_zero(read<Codec>(arguments.source, left + tap, bottom + row));
#pragma unroll
                for (int n = 0; n < direct_tile_height; ++n)
                    if (unsigned(row - n) < unsigned(kernel.height()))
                        sums[n] = multiply_add(load<Floats>(&weights[row - n][tap]), value, sums[n]);
            }
        }
    });
#pragma unroll
    for (int n = 0; n < direct_tile_height; ++n)
        if (n < tile.height())
            store(address_of(arguments.target, x, tile.y + n), sums[n]);
}

/// A block, of whole warps.
class Team {
public:
    __device__ Team(int bits) : length_(padded(1 << bits)) {}

    PRAGMATTE_INLINE Complex get(int i) const { return {load<Floats>(at(i)), load<Floats>(at(i) + length_)}; }
    PRAGMATTE_INLINE void set(int i, Complex value)
    {
        store_bits(at(i), value.real);
        store_bits(at(i) + length_, value.imaginary);
    }

    template <class Action>
    PRAGMATTE_INLINE void each(int count, Action action)
    {
        for (int i = threadIdx.x; i < count; i += blockDim.x)
            action(i);
        __syncthreads();
    }

    template <class Part>
    PRAGMATTE_INLINE static Wide gather(Part part)
    {
        return part(0);
    }

    template <class Action>
    PRAGMATTE_INLINE static void scatter(Wide value, Action action)
    {
        action(0, value);
    }

    PRAGMATTE_INLINE static void raise(unsigned* peaks, Wide peak)
    {
        for (int half = 16; half > 0; half /= 2)
            peak = lanewise([=](float x) { return max(x, __shfl_xor_sync(~0u, x, half)); }, peak);
        const Wide largest = peak;
        if (const int lane = threadIdx.x % 32; lane < 4)
            atomicMax(peaks + lane, __float_as_uint(largest[lane]));
    }

private:
    /// Keeps the short strides of the last passes out of each other's banks.
    PRAGMATTE_INLINE static int padded(int i) { return i + (i >> 3); }

    PRAGMATTE_INLINE static storage::Four<float>* at(int i)
    {
        extern __shared__ storage::Four<float> shared_line[];
        return shared_line + padded(i);
    }

    int length_;
};

extern "C" __global__ void forward_rows(const __grid_constant__ FourierArguments fourier)
{
    Team team(fourier.width_bits);
    transform_rows(fourier, team, blockIdx.x, blockIdx.y);
}

extern "C" __global__ void filter_columns(const __grid_constant__ FourierArguments fourier)
{
    Team team(fourier.height_bits);
    transform_columns(fourier, team, blockIdx.x, blockIdx.y);
}

extern "C" __global__ void inverse_rows(const __grid_constant__ FourierArguments fourier)
{
    Team team(fourier.width_bits);
    restore_rows(fourier, team, blockIdx.x, blockIdx.y);
}

extern "C" __global__ void clear_row_noise(const __grid_constant__ FourierArguments fourier)
{
    const int y = fourier.target.box.y + blockIdx.x;
    for (int x = fourier.target.box.x + threadIdx.x; x < fourier.target.box.r; x += blockDim.x)
        clear_noise(address_of(fourier.target, x, y), noise_floor(fourier, x, y));
}

} // namespace pragmatte::primitives
