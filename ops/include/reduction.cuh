// Argument reduction: taking a number apart, so that a short polynomial can do the rest. Nothing here converts a float
// to an integer, whose result for NaN and huge values would depend on the device.
#pragma once

#include "platform.cuh"

namespace pragmatte::maths {

constexpr double half_pi = 1.57079632679489661923;
constexpr double ln_2 = 0.69314718055994530942;
constexpr double log2_e = 1.44269504088896340736;
constexpr double log2_10 = 3.32192809488736234787;

/// A whole number plus `bias`, in the low bits of the result: the addition pushes it to the end of the mantissa.
PRAGMATTE_INLINE uint low_bits(float whole, int bias = 0)
{
    return bit_cast<uint>(whole + (0x1.8p23f + float(bias)));
}

PRAGMATTE_INLINE uint64_t low_bits(double whole, int bias = 0)
{
    return bit_cast<uint64_t>(whole + (0x1.8p52 + bias));
}

/// -127 gives 0, and 128 infinity.
PRAGMATTE_INLINE float power_of_two(float whole)
{
    return bit_cast<float>(low_bits(whole, 127) << 23);
}

PRAGMATTE_INLINE double power_of_two(double whole)
{
    return bit_cast<double>(low_bits(whole, 1023) << 52);
}

/// Like `clamp`, but NaN stays NaN.
template <class T>
PRAGMATTE_INLINE T limit(T x, T low, T high)
{
    const T raised = x < low ? low : x;
    return raised > high ? high : raised;
}

/// mantissa · 2^exponent, with the mantissa from √½ to √2.
template <class T>
struct Octave {
    T exponent;
    T mantissa;
};

/// For a positive, normal number.
PRAGMATTE_INLINE Octave<float> octave(float x)
{
    const uint bits = bit_cast<uint>(x);
    const uint exponent = (bits - 0x3f3504f3u) & 0xff800000u;
    return {float(int(exponent) >> 23), bit_cast<float>(bits - exponent)};
}

PRAGMATTE_INLINE Octave<double> octave(double x)
{
    const uint64_t bits = bit_cast<uint64_t>(x);
    const uint64_t exponent = (bits - 0x3fe6a09e667f3bcdull) & 0xfff0000000000000ull;
    return {double(int(exponent >> 32) >> 20), bit_cast<double>(bits - exponent)};
}

/// Corrects a logarithm where its argument is below `smallest`, infinite or NaN.
template <class T>
PRAGMATTE_INLINE T with_ends(T logarithm, T x, T smallest)
{
    const T finite = x < smallest ? T(-INFINITY) : logarithm;
    return x < T(INFINITY) ? finite : x;
}

/// index · π/2 + angle, with the angle within about ±π/4. Only the two low bits of the index count.
template <class T>
struct Quadrant {
    uint index;
    T angle;
};

constexpr float small_angles = 32768;

/// For angles below `small_angles`: Cody and Waite's method, with π/2 in three floats.
PRAGMATTE_INLINE Quadrant<float> small_quadrant(float x)
{
    using scalar::fma;
    const float whole = scalar::rint(x * float(1 / half_pi));
    return {low_bits(whole), fma(whole, 0x1.ee59dap-50f, fma(whole, 0x1.777a5cp-25f, fma(whole, -0x1.921fb6p0f, x)))};
}

/// For any positive angle, after Payne and Hanek. A float of 2^k or more is a multiple of 2^(k-23), so the leading bits
/// of 2/π would only add whole turns. Each band of exponents takes the 106 bits that follow them.
PRAGMATTE_INLINE Quadrant<double> any_quadrant(float x)
{
    double high = 0x1.45f306dc9c883p-1;
    double low = -0x1.6b01ec5417056p-55;
    high = x >= 0x1p44f ? 0x1.b727220a94fe1p-23 : high;
    low = x >= 0x1p44f ? 0x1.d5f47d4d37703p-78 : low;
    high = x >= 0x1p65f ? 0x1.1054a7f09d5f4p-42 : high;
    low = x >= 0x1p65f ? 0x1.f534ddc0db629p-96 : low;
    high = x >= 0x1p86f ? 0x1.fc2757d1f534ep-64 : high;
    low = x >= 0x1p86f ? -0x1.1f924eb53361ep-119 : low;
    high = x >= 0x1p107f ? 0x1.7d1f534ddc0dbp-84 : high;
    low = x >= 0x1p107f ? 0x1.8a5664f10e410p-138 : low;
    const double wide = x;
    const double whole = scalar::rint(wide * high);
    return {uint(low_bits(whole)), scalar::fma(wide, low, scalar::fma(wide, high, -whole)) * half_pi};
}

} // namespace pragmatte::maths
