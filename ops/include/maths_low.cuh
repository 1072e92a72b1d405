// `#pragma precision low`: about 2^-16 on the domains in docs/precision.md. A GPU uses its special function units,
// unless the float mode is deterministic; otherwise these are the shortest polynomials that will do.
#pragma once

#include "maths.cuh"

namespace pragmatte::maths {

struct LowCore : LowPolynomials, Approximate {
    using Real = float;
    using Wide = float;

    /// Beyond the small angles the result means little, but stays in range.
    static PRAGMATTE_INLINE Quadrant<float> quadrant(float x)
    {
        const auto [index, angle] = small_quadrant(x);
        return {index, limit(angle, -0.8f, 0.8f)};
    }

    static PRAGMATTE_INLINE float log(float x, double unit) { return wide_log2(x) * float(unit); }

#ifdef PRAGMATTE_GPU_APPROXIMATIONS
    PRAGMATTE_INSTRUCTION(quick_exp2, "ex2.approx.ftz.f32")
    PRAGMATTE_INSTRUCTION(quick_log2, "lg2.approx.ftz.f32")

    static PRAGMATTE_INLINE float exp2(float x, float factor)
    {
        return quick_exp2(x * factor);
    }
    static PRAGMATTE_INLINE float wide_log2(float x)
    {
        return quick_log2(x <= 0 ? 0.0f : x);
    }
#else
    static PRAGMATTE_INLINE float exp2(float x, float factor)
    {
        const float power = limit(x * factor, -127.0f, 128.0f);
        const float whole = scalar::rint(power);
        const float rest = power - whole;
        return scalar::fma(rest, exponential(rest), 1.0f) * power_of_two(whole);
    }

    static PRAGMATTE_INLINE float wide_log2(float x)
    {
        const auto [exponent, mantissa] = octave(x);
        return with_ends(scalar::fma(mantissa - 1, logarithm(mantissa - 1), exponent), x, FLT_MIN);
    }
#endif
};

struct Low : Functions<LowCore> {
#ifdef PRAGMATTE_GPU_APPROXIMATIONS
    PRAGMATTE_INSTRUCTION(sqrt, "sqrt.approx.ftz.f32")
    PRAGMATTE_INSTRUCTION(rsqrt, "rsqrt.approx.ftz.f32")

    static PRAGMATTE_INLINE float divide(float x, float y)
    {
        return x * reciprocal(y);
    }
    static PRAGMATTE_INLINE float sin(float x)
    {
        return quick_sin(within_one_turn(x));
    }
    static PRAGMATTE_INLINE float cos(float x)
    {
        return quick_cos(within_one_turn(x));
    }
    static PRAGMATTE_INLINE float tan(float x)
    {
        return divide(sin(x), cos(x));
    }

private:
    PRAGMATTE_INSTRUCTION(reciprocal, "rcp.approx.ftz.f32")
    PRAGMATTE_INSTRUCTION(quick_sin, "sin.approx.ftz.f32")
    PRAGMATTE_INSTRUCTION(quick_cos, "cos.approx.ftz.f32")

    /// The hardware's own reduction loses a bit for each doubling of the angle.
    static PRAGMATTE_INLINE float within_one_turn(float x)
    {
        const float turns = scalar::rint(x * float(0.25 / half_pi));
        return scalar::fma(turns, 0x1.777a5cp-23f, scalar::fma(turns, -0x1.921fb6p2f, x));
    }
#endif
};

} // namespace pragmatte::maths

namespace pragmatte::low {
PRAGMATTE_MATHS(maths::Low)
} // namespace pragmatte::low
