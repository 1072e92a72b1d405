// An entry for each maths function at each precision level, such as `low_sin`. host/tools/precision/maths_probe.cpp
// runs them.
#include "ops/include/maths_high.cuh"
#include "ops/include/maths_low.cuh"
#include "ops/include/maths_medium.cuh"

namespace pragmatte {

struct Arguments {
    const float* x;
    const float* y;
    uint* result_bits;
    int rounds;
};

constexpr int block_size = 256;

/// Rounds after the first are for timing. Each changes the low bits of x and is folded into the result, so that the
/// compiler can drop none.
template <float function(float, float)>
PRAGMATTE_INLINE void probe(const Arguments& arguments, int start, int count)
{
    const float* __restrict__ x = arguments.x + start;
    const float* __restrict__ y = arguments.y + start;
    uint bits[block_size];
    for (int i = 0; i < count; ++i)
        bits[i] = 0;
    for (int round = 0; round < arguments.rounds; ++round)
        for (int i = 0; i < count; ++i) {
            const auto varied = [round](float value) { return bit_cast<float>(bit_cast<uint>(value) ^ round); };
            bits[i] ^= bit_cast<uint>(function(varied(x[i]), varied(y[i])));
        }
    for (int i = 0; i < count; ++i)
        arguments.result_bits[start + i] = bits[i];
}

#ifdef __CUDACC__
#define ENTRY(name, function)                                                                                          \
    extern "C" __global__ void name(const Arguments arguments)                                                         \
    {                                                                                                                  \
        probe<function>(arguments, blockIdx.x * block_size + threadIdx.x, 1);                                          \
    }
#else
#define ENTRY(name, function)                                                                                          \
    extern "C" void name(const Arguments* arguments, int block, int)                                                   \
    {                                                                                                                  \
        probe<function>(*arguments, block * block_size, block_size);                                                   \
    }
#endif

#define AT_LEVEL(level, name, ...)                                                                                     \
    PRAGMATTE_INLINE float call_##level##_##name(float x, float y)                                                     \
    {                                                                                                                  \
        return level::name(__VA_ARGS__);                                                                               \
    }                                                                                                                  \
    ENTRY(level##_##name, call_##level##_##name)

#define AT_EVERY_LEVEL(...) AT_LEVEL(low, __VA_ARGS__) AT_LEVEL(medium, __VA_ARGS__) AT_LEVEL(high, __VA_ARGS__)

AT_EVERY_LEVEL(sin, x)
AT_EVERY_LEVEL(cos, x)
AT_EVERY_LEVEL(tan, x)
AT_EVERY_LEVEL(asin, x)
AT_EVERY_LEVEL(acos, x)
AT_EVERY_LEVEL(atan, x)
AT_EVERY_LEVEL(atan2, x, y)
AT_EVERY_LEVEL(exp, x)
AT_EVERY_LEVEL(exp2, x)
AT_EVERY_LEVEL(exp10, x)
AT_EVERY_LEVEL(expm1, x)
AT_EVERY_LEVEL(log, x)
AT_EVERY_LEVEL(log2, x)
AT_EVERY_LEVEL(log10, x)
AT_EVERY_LEVEL(log1p, x)
AT_EVERY_LEVEL(pow, x, y)
AT_EVERY_LEVEL(powr, x, y)
AT_EVERY_LEVEL(sqrt, x)
AT_EVERY_LEVEL(rsqrt, x)
AT_EVERY_LEVEL(cbrt, x)
AT_EVERY_LEVEL(hypot, x, y)
AT_EVERY_LEVEL(divide, x, y)
AT_EVERY_LEVEL(sinh, x)
AT_EVERY_LEVEL(cosh, x)
AT_EVERY_LEVEL(tanh, x)
AT_EVERY_LEVEL(asinh, x)
AT_EVERY_LEVEL(acosh, x)
AT_EVERY_LEVEL(atanh, x)
AT_EVERY_LEVEL(erf, x)

} // namespace pragmatte
