// What the three precision levels share. A level is a struct of functions of single floats; PRAGMATTE_MATHS gives them
// C's names, for numbers and vectors, in the level's namespace, where they hide the compiler's own.
#ifndef PRAGMATTE_MATHS_CUH
#define PRAGMATTE_MATHS_CUH

#include "functions.cuh"

namespace pragmatte {

template <class... Types>
using Floats = ShapedLike<float, Types...>;

} // namespace pragmatte

#define PRAGMATTE_MATHS_1(name, function) PRAGMATTE_FUNCTION_1(name, Floats, function) PRAGMATTE_ALIAS(name##f, name)
#define PRAGMATTE_MATHS_2(name, function) PRAGMATTE_FUNCTION_2(name, Floats, function) PRAGMATTE_ALIAS(name##f, name)

#define PRAGMATTE_MATHS(Level)                                                                                         \
    PRAGMATTE_MATHS_1(sin, Level::sin)                                                                                 \
    PRAGMATTE_MATHS_1(cos, Level::cos)                                                                                 \
    PRAGMATTE_MATHS_1(tan, Level::tan)                                                                                 \
    PRAGMATTE_MATHS_1(asin, Level::asin)                                                                               \
    PRAGMATTE_MATHS_1(acos, Level::acos)                                                                               \
    PRAGMATTE_MATHS_1(atan, Level::atan)                                                                               \
    PRAGMATTE_MATHS_2(atan2, Level::atan2)                                                                             \
    PRAGMATTE_MATHS_1(exp, Level::exp)                                                                                 \
    PRAGMATTE_MATHS_1(exp2, Level::exp2)                                                                               \
    PRAGMATTE_MATHS_1(exp10, Level::exp10)                                                                             \
    PRAGMATTE_MATHS_1(log, Level::log)                                                                                 \
    PRAGMATTE_MATHS_1(log2, Level::log2)                                                                               \
    PRAGMATTE_MATHS_1(log10, Level::log10)                                                                             \
    PRAGMATTE_MATHS_2(pow, Level::pow)                                                                                 \
    PRAGMATTE_MATHS_2(powr, Level::powr)                                                                               \
    PRAGMATTE_MATHS_1(sqrt, Level::sqrt)                                                                               \
    PRAGMATTE_MATHS_1(rsqrt, Level::rsqrt)                                                                             \
    PRAGMATTE_MATHS_1(cbrt, Level::cbrt)                                                                               \
    PRAGMATTE_MATHS_1(tanh, Level::tanh)                                                                               \
    PRAGMATTE_MATHS_2(hypot, Level::hypot)                                                                             \
    PRAGMATTE_MATHS_2(divide, Level::divide)

namespace pragmatte::maths {

struct Compiler {
#define PRAGMATTE_FROM_COMPILER(name)                                                                                  \
    template <class... T>                                                                                              \
    static PRAGMATTE_INLINE float name(T... x)                                                                         \
    {                                                                                                                  \
        return PRAGMATTE_BUILTIN(name##f)(x...);                                                                       \
    }
    PRAGMATTE_FROM_COMPILER(sin)
    PRAGMATTE_FROM_COMPILER(cos) PRAGMATTE_FROM_COMPILER(tan) PRAGMATTE_FROM_COMPILER(asin)
        PRAGMATTE_FROM_COMPILER(acos) PRAGMATTE_FROM_COMPILER(atan) PRAGMATTE_FROM_COMPILER(atan2)
            PRAGMATTE_FROM_COMPILER(exp) PRAGMATTE_FROM_COMPILER(exp2) PRAGMATTE_FROM_COMPILER(log)
                PRAGMATTE_FROM_COMPILER(log2) PRAGMATTE_FROM_COMPILER(log10) PRAGMATTE_FROM_COMPILER(pow)
                    PRAGMATTE_FROM_COMPILER(sqrt) PRAGMATTE_FROM_COMPILER(cbrt) PRAGMATTE_FROM_COMPILER(tanh)
                        PRAGMATTE_FROM_COMPILER(hypot) static PRAGMATTE_INLINE float exp10(float x)
    {
        return pow(10.0f, x);
    }
    static PRAGMATTE_INLINE float powr(float x, float y)
    {
        return pow(x, y);
    }
    static PRAGMATTE_INLINE float rsqrt(float x)
    {
        return 1 / sqrt(x);
    }
    static PRAGMATTE_INLINE float divide(float x, float y)
    {
        return x / y;
    }
};

} // namespace pragmatte::maths

#endif
