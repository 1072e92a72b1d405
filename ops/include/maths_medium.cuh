// `#pragma precision medium`: within 3.5 ULP for all floats. It computes in floats, because most GPUs are slow at
// doubles; only the reduction of huge angles needs them.
#pragma once

#include "maths.cuh"

namespace pragmatte::maths {

struct MediumCore : MediumPolynomials, Rounded {
    using Real = float;

    /// The sum of two floats, of which the second is much the smaller.
    struct Wide {
        float high, low;

        PRAGMATTE_INLINE constexpr Wide(float large, float small) : high(large), low(small) {}
        PRAGMATTE_INLINE constexpr explicit Wide(double x) : high(float(x)), low(float(x - float(x))) {}
    };

    static PRAGMATTE_INLINE Quadrant<float> quadrant(float x)
    {
        // A GPU skips the other side of this test. The CPU's vector unit computes both.
        if (x < small_angles)
            return small_quadrant(x);
        const auto [index, angle] = any_quadrant(x);
        return {index, float(angle)};
    }

    static PRAGMATTE_INLINE float exp2(float x, Wide factor)
    {
        const float power = x * factor.high;
        const float whole = rint(limit(power, -160.0f, 160.0f));
        const float exact_rest = fma(x, factor.low, fma(x, factor.high, -whole));
        const float rest = abs(power) < 160 ? exact_rest : 0.0f;
        // Two steps of scale reach the denormals and the largest floats, and NaN enters through the second.
        const float first = whole < 0 ? -64.0f : 64.0f;
        const float second = whole != whole ? whole : power_of_two(whole - first);
        return fma(rest, exponential(rest), 1) * power_of_two(first) * second;
    }

    static PRAGMATTE_INLINE float log(float x, double unit)
    {
        const auto [exponent, mantissa] = any_octave(x);
        const float f = mantissa - 1;
        const float natural = fma(f * f, logarithm(f), f);
        return with_ends(fma(exponent, float(unit), natural * float(unit * log2_e)), x, smallest);
    }

    /// Sums the series of 2 atanh(r) · log2(e), with r = (m - 1) / (m + 1), keeping what its first two terms lose to
    /// rounding: `pow` multiplies any error by up to 128.
    static PRAGMATTE_INLINE Wide wide_log2(float x)
    {
        const auto [exponent, mantissa] = any_octave(x);
        const float f = mantissa - 1;
        const float inverse = divide(1.0f, mantissa + 1);
        const float r = f * inverse;
        const float r_low = fma(-r, f, fma(-2, r, f)) * inverse;
        const float square = r * r;
        const float cube = square * r;
        const float cube_low = fma(fma(r, r, -square), r, fma(square, r, -cube));

        Wide sum = {exponent, cube * square * logarithm_tail(square)};
        sum = add_product(sum, Wide(2 * log2_e), {r, fma(r_low, square, r_low)});
        sum = add_product(sum, Wide(2 * log2_e / 3), {cube, cube_low});
        return {with_ends(sum.high, x, smallest), sum.low};
    }

private:
    static constexpr float smallest = 0x1p-149f;

    static PRAGMATTE_INLINE Octave<float> any_octave(float x)
    {
        const bool denormal = x < FLT_MIN;
        const auto [exponent, mantissa] = octave(x * (denormal ? 0x1p24f : 1.0f));
        return {exponent - (denormal ? 24.0f : 0.0f), mantissa};
    }

    /// sum + a · b, where the sum is 0 or at least twice the product.
    static PRAGMATTE_INLINE Wide add_product(Wide sum, Wide a, Wide b)
    {
        const float high = fma(a.high, b.high, sum.high);
        const float lost = fma(a.high, b.high, sum.high - high);
        return {high, sum.low + fma(a.high, b.low, fma(a.low, b.high, lost))};
    }
};

struct Medium : Functions<MediumCore> {
    static PRAGMATTE_INLINE float divide(float x, float y) { return Approximate::divide(x, y); }
    static PRAGMATTE_INLINE float sqrt(float x) { return Approximate::sqrt(x); }
};

} // namespace pragmatte::maths

namespace pragmatte::medium {
PRAGMATTE_MATHS(maths::Medium)
} // namespace pragmatte::medium
