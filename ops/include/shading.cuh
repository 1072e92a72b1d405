// What people who write shaders expect: assignments to swizzles, `mix`, small matrices, GLSL's names and `printf`.
#pragma once

#include "functions.cuh"
#include "matrix.cuh"

namespace pragmatte {

/// The left side of `v.zx = value`.
template <class T, int size, int... indices>
struct Swizzled {
    using Value = Vector<T, sizeof...(indices)>;
    static_assert(((indices < size) && ...), "the swizzle names a component that this vector does not have");
    static_assert(((1 << indices) | ...) == ((1 << indices) + ...),
                  "a swizzle that repeats a component cannot be assigned to");

    Vector<T, size>& whole;

    PRAGMATTE_INLINE constexpr Value operator=(const Value value) const
    {
        int next = 0;
        ((whole[indices] = value[next++]), ...);
        return value;
    }

#define PRAGMATTE_COMPOUND(op)                                                                                         \
    template <class B = Value>                                                                                         \
    PRAGMATTE_INLINE constexpr Value operator op(B b) const                                                            \
    {                                                                                                                  \
        Value value = whole.swizzle(Components<indices...>());                                                         \
        return *this = (value op b);                                                                                   \
    }

    PRAGMATTE_COMPOUND(+=)
    PRAGMATTE_COMPOUND(-=)
    PRAGMATTE_COMPOUND(*=)
    PRAGMATTE_COMPOUND(/=)
    PRAGMATTE_COMPOUND(%=)
    PRAGMATTE_COMPOUND(&=)
    PRAGMATTE_COMPOUND(|=)
    PRAGMATTE_COMPOUND(^=)
    PRAGMATTE_COMPOUND(<<=)
    PRAGMATTE_COMPOUND(>>=)
#undef PRAGMATTE_COMPOUND
};

/// Operators see this namespace through a using-directive, which argument-dependent lookup ignores. So an operator's
/// own `mix` or `mat3` hides these altogether, and never competes with them.
namespace shading {

using vec2 = float2;
using vec3 = float3;
using vec4 = float4;
using ivec2 = int2;
using ivec3 = int3;
using ivec4 = int4;
using uvec2 = uint2;
using uvec3 = uint3;
using uvec4 = uint4;
using bvec2 = bool2;
using bvec3 = bool3;
using bvec4 = bool4;

template <class T>
constexpr bool is_bool = false;
template <>
constexpr bool is_bool<bool> = true;

/// `lerp`; or with booleans as the weight, `select`.
template <class A, class B = A, class T = float>
requires Operands<A, B, T> PRAGMATTE_PURE auto mix(A a, B b, T t)
{
    if constexpr (is_bool<ElementOf<T>>)
        return select(t, b, a);
    else
        return lerp(a, b, t);
}

/// The direction after a bounce. The normal has a length of 1.
template <int n>
PRAGMATTE_INLINE Vector<float, n> reflect(Vector<float, n> direction, Vector<float, n> normal)
{
    return direction - normal * (2 * dot(direction, normal));
}

/// Snell's law for unit vectors, with the first medium's index over the second's. Total reflection gives 0.
template <int n>
PRAGMATTE_INLINE Vector<float, n> refract(Vector<float, n> direction, Vector<float, n> normal, float ratio)
{
    const Vector<float, n> sideways = (direction - normal * dot(direction, normal)) * ratio;
    const float sine_squared = dot(sideways, sideways);
    return select(sine_squared > 1, 0.0f, sideways - normal * scalar::sqrt(max(1 - sine_squared, 0.0f)));
}

using float2x2 = matrices::Matrix<2, matrices::Lines::Rows>;
using float3x3 = matrices::Matrix<3, matrices::Lines::Rows>;
using float4x4 = matrices::Matrix<4, matrices::Lines::Rows>;
using mat2 = matrices::Matrix<2, matrices::Lines::Columns>;
using mat3 = matrices::Matrix<3, matrices::Lines::Columns>;
using mat4 = matrices::Matrix<4, matrices::Lines::Columns>;

#ifndef __CUDACC__
/// NVRTC has it built in. This one takes no lock of the C library's, so a kernel can be abandoned in the middle of it,
/// and it writes at once, so the text comes out even if the kernel then crashes.
__attribute__((format(printf, 1, 2))) inline int printf(const char* format, ...)
{
    long write(int file, const void* bytes, size_t count) __asm__("write");
    char text[1024];
    __builtin_va_list values;
    __builtin_va_start(values, format);
    const int length = __builtin_vsnprintf(text, sizeof text, format, values);
    __builtin_va_end(values);
    return int(write(1, text, scalar::min<size_t>(scalar::max(length, 0), sizeof text - 1)));
}
#endif

} // namespace shading
} // namespace pragmatte
