// The functions whose results do not depend on the precision level. Each takes any mix of numbers and vectors, and
// works by component. All are templates, so an operator's own function of the same name wins.
#pragma once

#include "vector.cuh"

/// For a function that could be taken to change its argument, so that `clamp(c, 0, 1);` is warned of.
#ifdef PRAGMATTE_WARNINGS_ONLY
#define PRAGMATTE_PURE PRAGMATTE_INLINE __attribute__((warn_unused_result))
#else
#define PRAGMATTE_PURE PRAGMATTE_INLINE
#endif

/// Defines `name` for numbers and vectors, from a function of single numbers. `Type` gives the type of the result.
#define PRAGMATTE_FUNCTION_1(name, Type, function)                                                                     \
    template <class A>                                                                                                 \
    requires Operands<A> PRAGMATTE_PURE Type<A> name(A a)                                                              \
    {                                                                                                                  \
        using Result = Type<A>;                                                                                        \
        PRAGMATTE_RETURN_EACH(Result, function(ElementOf<Result>(component<i>(a))));                                   \
    }

#define PRAGMATTE_FUNCTION_2(name, Type, function)                                                                     \
    template <class A, class B = A>                                                                                    \
    requires Operands<A, B> PRAGMATTE_PURE Type<A, B> name(A a, B b)                                                   \
    {                                                                                                                  \
        using Result = Type<A, B>;                                                                                     \
        using T = ElementOf<Result>;                                                                                   \
        PRAGMATTE_RETURN_EACH(Result, function(T(component<i>(a)), T(component<i>(b))));                               \
    }

/// Gives a function another name, such as C's `floorf`.
#define PRAGMATTE_ALIAS(alias, function)                                                                               \
    template <class... Types>                                                                                          \
    PRAGMATTE_INLINE auto alias(Types... operands)->decltype(function(operands...))                                    \
    {                                                                                                                  \
        return function(operands...);                                                                                  \
    }

namespace pragmatte {

constexpr float pi = 3.14159265358979323846f;

namespace scalar {

/// Halves go away from zero.
template <class T>
PRAGMATTE_INLINE T round(T x)
{
    const T whole = trunc(x);
    return abs(x - whole) >= T(0.5f) ? whole + copysign(T(1), x) : whole;
}

template <class T>
PRAGMATTE_INLINE T sign(T x)
{
    return x > 0 ? T(1) : x < 0 ? T(-1) : x;
}

/// Exact while the quotient is below 2^29, where a double still tells it from its neighbours.
PRAGMATTE_INLINE float fmod(float x, float y)
{
    const double dividend = abs(x);
    const double divisor = abs(y);
    const double rest = fma(-trunc(dividend / divisor), divisor, dividend);
    return dividend < divisor ? x : copysign(float(abs(rest) >= divisor ? 0.0 : rest), x);
}

PRAGMATTE_INLINE float remainder(float x, float y)
{
    const double quotient = rint(double(x) / double(y));
    return quotient == 0 ? x : float(fma(-quotient, double(y), double(x)));
}

PRAGMATTE_INLINE float ldexp(float x, float exponent)
{
    const auto biased = static_cast<uint64_t>(int(min(max(exponent, -400.0f), 400.0f)) + 1023);
    return float(x * bit_cast<double>(biased << 52));
}

} // namespace scalar

PRAGMATTE_FUNCTION_1(abs, Common, scalar::abs)
PRAGMATTE_FUNCTION_1(sign, Common, scalar::sign)
PRAGMATTE_FUNCTION_1(floor, Real, scalar::floor)
PRAGMATTE_FUNCTION_1(ceil, Real, scalar::ceil)
PRAGMATTE_FUNCTION_1(trunc, Real, scalar::trunc)
PRAGMATTE_FUNCTION_1(rint, Real, scalar::rint)
PRAGMATTE_FUNCTION_1(round, Real, scalar::round)
PRAGMATTE_FUNCTION_2(min, Common, scalar::min)
PRAGMATTE_FUNCTION_2(max, Common, scalar::max)
PRAGMATTE_FUNCTION_2(fmin, Real, scalar::min)
PRAGMATTE_FUNCTION_2(fmax, Real, scalar::max)
PRAGMATTE_FUNCTION_2(copysign, Real, scalar::copysign)
PRAGMATTE_FUNCTION_2(fmod, Real, scalar::fmod)
PRAGMATTE_FUNCTION_2(remainder, Real, scalar::remainder)
PRAGMATTE_FUNCTION_2(ldexp, Real, scalar::ldexp)

/// a · b + c, rounded once, in every float mode.
template <class A, class B, class C>
requires Operands<A, B, C> PRAGMATTE_INLINE Real<A, B, C> fma(A a, B b, C c)
{
    using Result = Real<A, B, C>;
    using T = ElementOf<Result>;
    PRAGMATTE_RETURN_EACH(Result, scalar::fma(T(component<i>(a)), T(component<i>(b)), T(component<i>(c))));
}

template <Number T>
PRAGMATTE_INLINE float frexp(T number, int* exponent)
{
    // As a double, a denormal float has an exponent like any other.
    const float x = float(number);
    const int biased = int(bit_cast<uint64_t>(double(abs(x))) >> 52);
    *exponent = biased == 0 || biased == 2047 ? 0 : biased - 1022;
    return ldexp(x, -*exponent);
}

template <class A, class T>
PRAGMATTE_INLINE T modf(A x, T* whole)
{
    *whole = trunc(x);
    return copysign(select(abs(x) >= INFINITY, 0, x - *whole), x);
}

template <class A, class B>
PRAGMATTE_INLINE auto fdim(A a, B b)
{
    return select(a <= b, 0.0f, a - b);
}

PRAGMATTE_ALIAS(fabs, abs)
PRAGMATTE_ALIAS(fabsf, abs)
PRAGMATTE_ALIAS(floorf, floor)
PRAGMATTE_ALIAS(ceilf, ceil)
PRAGMATTE_ALIAS(truncf, trunc)
PRAGMATTE_ALIAS(rintf, rint)
PRAGMATTE_ALIAS(nearbyint, rint)
PRAGMATTE_ALIAS(nearbyintf, rint)
PRAGMATTE_ALIAS(roundf, round)
PRAGMATTE_ALIAS(fminf, fmin)
PRAGMATTE_ALIAS(fmaxf, fmax)
PRAGMATTE_ALIAS(copysignf, copysign)
PRAGMATTE_ALIAS(fmodf, fmod)
PRAGMATTE_ALIAS(remainderf, remainder)
PRAGMATTE_ALIAS(ldexpf, ldexp)
PRAGMATTE_ALIAS(frexpf, frexp)
PRAGMATTE_ALIAS(modff, modf)
PRAGMATTE_ALIAS(fdimf, fdim)
PRAGMATTE_ALIAS(fmaf, fma)

template <class T>
PRAGMATTE_INLINE auto isnan(T x)
{
    using Result = ShapedLike<bool, T>;
    PRAGMATTE_RETURN_EACH(Result, component<i>(x) != component<i>(x));
}

template <class T>
PRAGMATTE_INLINE auto isinf(T x)
{
    return abs(x) >= INFINITY;
}

template <class T>
PRAGMATTE_INLINE auto isfinite(T x)
{
    return abs(x) < INFINITY;
}

template <class T>
PRAGMATTE_INLINE auto signbit(T x)
{
    return copysign(1.0f, x) < 0;
}

/// Towards zero, with NaN as 0 and huge values at the ends of the range, on every device.
template <class T>
PRAGMATTE_INLINE auto to_int(T x)
{
    return each<scalar::to_int>(x);
}

template <class T>
PRAGMATTE_INLINE auto lround(T x)
{
    return to_int(round(x));
}

template <class T>
PRAGMATTE_INLINE auto lrint(T x)
{
    return to_int(rint(x));
}

PRAGMATTE_ALIAS(lroundf, lround)
PRAGMATTE_ALIAS(lrintf, lrint)

template <class A, class B, class C>
PRAGMATTE_INLINE auto min(A a, B b, C c)
{
    return min(min(a, b), c);
}

template <class A, class B, class C>
PRAGMATTE_INLINE auto max(A a, B b, C c)
{
    return max(max(a, b), c);
}

/// NaN becomes `low`.
template <class T, class Low = T, class High = T>
PRAGMATTE_PURE auto clamp(T x, Low low, High high)
{
    return min(max(x, low), high);
}

template <class T>
PRAGMATTE_PURE auto saturate(T x)
{
    return clamp(x, 0.0f, 1.0f);
}

PRAGMATTE_ALIAS(__saturatef, saturate)

/// Exactly `a` at 0 and `b` at 1, if both are finite.
template <class A, class B = A, class T = float>
PRAGMATTE_PURE auto lerp(A a, B b, T t)
{
    return fma(t, b, fma(-Real<T>(t), a, a));
}

/// Like `lerp`, but a side whose weight is 0 is left out, so that its NaN or infinity cannot leak.
template <class A, class B = A>
PRAGMATTE_INLINE auto blend(A a, B b, float weight)
{
    return select(weight == 0, a, select(weight == 1, b, lerp(a, b, weight)));
}

template <class Edge, class T>
PRAGMATTE_INLINE auto step(Edge edge, T x)
{
    return select(x < edge, 0.0f, 1.0f);
}

/// Rises in a straight line from 0 at `low` to 1 at `high`. With equal edges it is `step`.
template <class Low, class High, class T>
PRAGMATTE_INLINE auto linearstep(Low low, High high, T x)
{
    const auto span = Real<Low, High>(high - low);
    return select(abs(span) > 0, saturate((x - low) / span), select(x >= high, 1.0f, 0.0f));
}

template <class Low, class High, class T>
PRAGMATTE_PURE auto smoothstep(Low low, High high, T x)
{
    const auto t = linearstep(low, high, x);
    return t * t * fma(t, -2, 3);
}

template <class T>
PRAGMATTE_PURE auto fract(T x)
{
    return x - floor(x);
}

/// The remainder with the sign of `y`, for patterns that repeat through 0.
template <class A, class B>
PRAGMATTE_INLINE auto mod(A x, B y)
{
    return fma(-floor(Real<A, B>(x) / y), y, x);
}

template <class T>
PRAGMATTE_INLINE auto radians(T angle)
{
    return angle * (pi / 180);
}

template <class T>
PRAGMATTE_INLINE auto degrees(T angle)
{
    return angle * (180 / pi);
}

template <class T, int n, class U = T>
PRAGMATTE_INLINE auto dot(Vector<T, n> a, Vector<U, n> b)
{
    const auto products = a * b;
    auto sum = products.x + products.y;
    if constexpr (n > 2)
        sum += products.z;
    if constexpr (n > 3)
        sum += products.w;
    return sum;
}

template <class T, int n>
PRAGMATTE_INLINE float length(Vector<T, n> v)
{
    return scalar::sqrt(dot(Vector<float, n>(v), Vector<float, n>(v)));
}

template <class A, class B = A>
PRAGMATTE_INLINE float distance(A a, B b)
{
    return length(a - b);
}

/// A vector of no length stays 0.
template <class T, int n>
PRAGMATTE_PURE Vector<float, n> normalize(Vector<T, n> v)
{
    const float size = length(v);
    return v / (size == 0 ? 1.0f : size);
}

template <class T>
PRAGMATTE_INLINE Vector<T, 3> cross(Vector<T, 3> a, Vector<T, 3> b)
{
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Red, green, blue or alpha, for 0 to 3.
template <class T, int n>
PRAGMATTE_INLINE T channel(const Vector<T, n> v, int index)
{
    return v[index];
}

/// Of linear Rec. 709 colour: a float3, or the first three components of a float4.
template <class Color>
PRAGMATTE_INLINE float luminance(Color c)
{
    return 0.2125f * c.x + 0.7154f * c.y + 0.0721f * c.z;
}

} // namespace pragmatte
