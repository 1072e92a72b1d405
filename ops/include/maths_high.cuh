// `#pragma precision high`: within 1 ULP for all floats. It computes about 33 bits in doubles, and rounds once.
#pragma once

#include "maths.cuh"

namespace pragmatte::maths {

struct HighCore : HighPolynomials, Rounded {
    using Real = double;
    using Wide = double;

    static PRAGMATTE_INLINE Quadrant<double> quadrant(float x) { return any_quadrant(x); }

    static PRAGMATTE_INLINE double exp2(double x, double factor)
    {
        const double power = limit(x * factor, -200.0, 200.0);
        const double whole = scalar::rint(power);
        const double rest = power - whole;
        return scalar::fma(rest, exponential(rest), 1.0) * power_of_two(whole);
    }

    static PRAGMATTE_INLINE double wide_log2(double x)
    {
        const auto [exponent, mantissa] = octave(x);
        const double r = (mantissa - 1) / (mantissa + 1);
        return with_ends(scalar::fma(r, logarithm(r * r), exponent), x, 0x1p-1022);
    }

    static PRAGMATTE_INLINE double log(double x, double unit) { return wide_log2(x) * unit; }
};

using High = Functions<HighCore>;

} // namespace pragmatte::maths

namespace pragmatte::high {
PRAGMATTE_MATHS(maths::High)
} // namespace pragmatte::high
