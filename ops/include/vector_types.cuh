// Vectors of two to four numbers. They are plain structs that are only ever taken apart by name, so a compiler turns
// each into separate numbers, and can then vectorise across pixels.
#pragma once

#include "platform.cuh"

namespace pragmatte {

template <class T, int size>
struct Vector;

} // namespace pragmatte

// These let `auto [x, y] = v` take a vector apart.
namespace std {

template <class T>
struct tuple_size;
template <pragmatte::size_t i, class T>
struct tuple_element;

template <class T, int n>
struct tuple_size<pragmatte::Vector<T, n>> {
    static constexpr pragmatte::size_t value = n;
};
template <class T, int n>
struct tuple_size<const pragmatte::Vector<T, n>> : tuple_size<pragmatte::Vector<T, n>> {
};
template <pragmatte::size_t i, class T, int n>
struct tuple_element<i, pragmatte::Vector<T, n>> {
    using type = T;
};
template <pragmatte::size_t i, class T, int n>
struct tuple_element<i, const pragmatte::Vector<T, n>> {
    using type = const T;
};

} // namespace std

namespace pragmatte {

namespace traits {

template <class T>
constexpr int size = 1;
template <class T, int n>
constexpr int size<Vector<T, n>> = n;

template <class T>
struct Element {
    using Type = T;
};
template <class T, int n>
struct Element<Vector<T, n>> {
    using Type = T;
};

template <class T>
constexpr bool is_class = __is_class(T);

/// Has no `Type` for a class. Clang 14 forms a return type before it checks the constraints, so adding two structs
/// would otherwise look for `+` without end.
template <class T, bool = is_class<T>>
struct Builtin {
};
template <class T>
struct Builtin<T, false> {
    using Type = T;
};

/// `n` numbers of type T. A vector holds floats in place of doubles.
template <class T, int n>
struct Shaped {
    using Type = Vector<T, n>;
};
template <int n>
struct Shaped<double, n> {
    using Type = Vector<float, n>;
};
template <class T>
struct Shaped<T, 1> {
    using Type = T;
};
template <>
struct Shaped<double, 1> {
    using Type = double;
};

template <class T>
constexpr bool is_float = false;
template <>
constexpr bool is_float<float> = true;

template <class... Types>
constexpr int common_size()
{
    int result = 1;
    ((result = size<Types> > result ? size<Types> : result), ...);
    return result;
}

} // namespace traits

template <class T>
concept Number = !__is_class(T) && requires(T x)
{
    static_cast<float>(x);
};

template <class T>
using ElementOf = typename traits::Element<T>::Type;

/// Numbers, and vectors of one size.
template <class... Types>
concept Operands = ((Number<ElementOf<Types>> &&
                     (traits::size<Types> == 1 || traits::size<Types> == traits::common_size<Types...>())) &&
                    ...);

template <class... Types>
concept VectorOperands = (traits::common_size<Types...>() > 1) && Operands<Types...>;

/// As many numbers of type T as the operands have.
template <class T, class... Types>
using ShapedLike = typename traits::Shaped<T, traits::common_size<Types...>()>::Type;

/// What arithmetic on the operands gives: `int2 * float` is a `float2`.
template <class... Types>
using Common = ShapedLike<decltype((typename traits::Builtin<ElementOf<Types>>::Type() + ... + 0)), Types...>;

/// The same, with floats in place of integers.
template <class... Types>
using Real = Common<float, Types...>;

/// A swizzle takes its components as an argument: the commas of `swizzle<2, 1, 0>()` would split a macro's argument.
template <int... indices>
struct Components {
};

template <class T, int size, int... indices>
struct Swizzled;

// The x86 calling convention packs a trivially copyable vector into pairs of floats. Those pairs outlive inlining, and
// clang will not vectorise a loop that has any; with copies of its own the type is passed by address instead.
// Only a variable takes an assignment: one to a temporary, such as `source.at(x, y)`, would be lost.
// clang-format off
#if defined(__clang__) && !defined(__CUDACC__)
#define PRAGMATTE_COPIES(assignments, ...)                                                                             \
    PRAGMATTE_INLINE constexpr Vector(const Vector& v) : __VA_ARGS__ {}                                                \
    PRAGMATTE_INLINE constexpr Vector& operator=(const Vector& v) & { return assignments, *this; }
#else
#define PRAGMATTE_COPIES(assignments, ...)                                                                             \
    Vector(const Vector&) = default;                                                                                   \
    Vector& operator=(const Vector&) & = default;
#endif

// pragma_parser/swizzles.cpp turns `v.zyx` into a call of `swizzle`, or before an assignment of `swizzled`.
// `get` serves structured bindings, which do not see into unions.
#define PRAGMATTE_COMPONENTS(size)                                                                                     \
    template <int... indices>                                                                                          \
    PRAGMATTE_INLINE constexpr Vector<T, sizeof...(indices)> swizzle(Components<indices...>) const                     \
    {                                                                                                                  \
        static_assert(((indices < size) && ...), "the swizzle names a component that this vector does not have");      \
        return {(*this)[indices]...};                                                                                  \
    }                                                                                                                  \
    template <int... indices>                                                                                          \
    PRAGMATTE_INLINE constexpr Swizzled<T, size, indices...> swizzled(Components<indices...>) & { return {*this}; }    \
    template <int... indices>                                                                                          \
    PRAGMATTE_INLINE constexpr Swizzled<T, size, indices...> swizzled(Components<indices...>) const&                   \
    {                                                                                                                  \
        static_assert(sizeof...(indices) == 0, "only a variable's swizzle can be assigned to, and this is one of a "   \
                                               "constant, of a result or of another swizzle");                         \
        return {const_cast<Vector&>(*this)};                                                                           \
    }                                                                                                                  \
    template <int i>                                                                                                   \
    PRAGMATTE_INLINE constexpr T& get() & { return (*this)[i]; }                                                       \
    template <int i>                                                                                                   \
    PRAGMATTE_INLINE constexpr T get() const&& { return (*this)[i]; }                                                  \
    template <int i>                                                                                                   \
    PRAGMATTE_INLINE constexpr const T& get() const& { return const_cast<Vector&>(*this)[i]; }

// Too few numbers compile, as the first one turns into a vector. Operators may rely on that, so `op check` only warns.
#ifdef PRAGMATTE_WARNINGS_ONLY
#define PRAGMATTE_WITH_TOO_FEW(size, declaration)                                                                      \
    template <Number... Parts> requires(sizeof...(Parts) > 1 && sizeof...(Parts) < size)                               \
    __attribute__((deprecated("a vector of " #size " has too few numbers here, so the first is repeated"))) declaration
#else
#define PRAGMATTE_WITH_TOO_FEW(size, declaration)
#endif

// editors.cuh has its own.
#ifndef PRAGMATTE_NAMED_SWIZZLES
#define PRAGMATTE_NAMED_SWIZZLES(...) __VA_ARGS__
#endif

template <class T>
struct Vector<T, 2> {
    union { T x, r; };
    union { T y, g; };

    Vector() = default;
    PRAGMATTE_COPIES((x = v.x, y = v.y), x(v.x), y(v.y))
    template <Number A>
    PRAGMATTE_INLINE constexpr Vector(A all) : x(T(all)), y(T(all)) {}
    template <Number A, Number B>
    PRAGMATTE_INLINE constexpr Vector(A a, B b) : x(T(a)), y(T(b)) {}
    template <class U>
    PRAGMATTE_INLINE constexpr explicit(!traits::is_float<T>) Vector(Vector<U, 2> v) : x(T(v.x)), y(T(v.y)) {}
    template <int n> requires(n > 2)
    PRAGMATTE_INLINE constexpr explicit Vector(Vector<T, n> v) : x(v.x), y(v.y) {}

    PRAGMATTE_COMPONENTS(2)
    PRAGMATTE_NAMED_SWIZZLES()
    PRAGMATTE_INLINE constexpr T operator[](int i) const& { return i == 0 ? T(x) : T(y); }
    PRAGMATTE_INLINE constexpr T& operator[](int i) & { return i == 0 ? x : y; }
};

template <class T>
struct Vector<T, 3> {
    union { T x, r; };
    union { T y, g; };
    union { T z, b; };

    Vector() = default;
    PRAGMATTE_COPIES((x = v.x, y = v.y, z = v.z), x(v.x), y(v.y), z(v.z))
    template <Number A>
    PRAGMATTE_INLINE constexpr Vector(A all) : x(T(all)), y(T(all)), z(T(all)) {}
    template <Number A, Number B, Number C>
    PRAGMATTE_INLINE constexpr Vector(A a, B b, C c) : x(T(a)), y(T(b)), z(T(c)) {}
    template <Number C>
    PRAGMATTE_INLINE constexpr Vector(Vector<T, 2> v, C c) : x(v.x), y(v.y), z(T(c)) {}
    template <Number A, class U>
    PRAGMATTE_INLINE constexpr Vector(A a, Vector<U, 2> v) : x(T(a)), y(T(v.x)), z(T(v.y)) {}
    template <class U>
    PRAGMATTE_INLINE constexpr explicit(!traits::is_float<T>) Vector(Vector<U, 3> v)
        : x(T(v.x)), y(T(v.y)), z(T(v.z)) {}
    PRAGMATTE_INLINE constexpr explicit Vector(Vector<T, 4> v) : x(v.x), y(v.y), z(v.z) {}
    PRAGMATTE_WITH_TOO_FEW(3, constexpr Vector(Parts...) : Vector(0) {})

    PRAGMATTE_COMPONENTS(3)
    PRAGMATTE_NAMED_SWIZZLES(PRAGMATTE_INLINE constexpr Vector<T, 2> xy() const { return {x, y}; })
    PRAGMATTE_INLINE constexpr T operator[](int i) const& { return i == 0 ? T(x) : i == 1 ? T(y) : T(z); }
    PRAGMATTE_INLINE constexpr T& operator[](int i) & { return i == 0 ? x : i == 1 ? y : z; }
};

template <class T>
struct Vector<T, 4> {
    union { T x, r; };
    union { T y, g; };
    union { T z, b; };
    union { T w, a; };

    Vector() = default;
    PRAGMATTE_COPIES((x = v.x, y = v.y, z = v.z, w = v.w), x(v.x), y(v.y), z(v.z), w(v.w))
    template <Number A>
    PRAGMATTE_INLINE constexpr Vector(A all) : x(T(all)), y(T(all)), z(T(all)), w(T(all)) {}
    template <Number A, Number B, Number C, Number D>
    PRAGMATTE_INLINE constexpr Vector(A a, B b, C c, D d) : x(T(a)), y(T(b)), z(T(c)), w(T(d)) {}
    template <Number D>
    PRAGMATTE_INLINE constexpr Vector(Vector<T, 3> v, D d) : x(v.x), y(v.y), z(v.z), w(T(d)) {}
    template <Number A, class U>
    PRAGMATTE_INLINE constexpr Vector(A a, Vector<U, 3> v) : x(T(a)), y(T(v.x)), z(T(v.y)), w(T(v.z)) {}
    template <Number C, Number D>
    PRAGMATTE_INLINE constexpr Vector(Vector<T, 2> v, C c, D d) : x(v.x), y(v.y), z(T(c)), w(T(d)) {}
    template <Number A, class U, Number D>
    PRAGMATTE_INLINE constexpr Vector(A a, Vector<U, 2> v, D d) : x(T(a)), y(T(v.x)), z(T(v.y)), w(T(d)) {}
    template <Number A, Number B, class U>
    PRAGMATTE_INLINE constexpr Vector(A a, B b, Vector<U, 2> v) : x(T(a)), y(T(b)), z(T(v.x)), w(T(v.y)) {}
    template <class U>
    PRAGMATTE_INLINE constexpr Vector(Vector<U, 2> u, Vector<U, 2> v) : x(T(u.x)), y(T(u.y)), z(T(v.x)), w(T(v.y)) {}
    template <class U>
    PRAGMATTE_INLINE constexpr explicit(!traits::is_float<T>) Vector(Vector<U, 4> v)
        : x(T(v.x)), y(T(v.y)), z(T(v.z)), w(T(v.w)) {}
    PRAGMATTE_WITH_TOO_FEW(4, constexpr Vector(Parts...) : Vector(0) {})

    PRAGMATTE_COMPONENTS(4)
    PRAGMATTE_NAMED_SWIZZLES(
        PRAGMATTE_INLINE constexpr Vector<T, 2> xy() const { return {x, y}; }
        PRAGMATTE_INLINE constexpr Vector<T, 2> zw() const { return {z, w}; }
        PRAGMATTE_INLINE constexpr Vector<T, 3> xyz() const { return {x, y, z}; }
        PRAGMATTE_INLINE constexpr Vector<T, 3> rgb() const { return {x, y, z}; })
    PRAGMATTE_INLINE constexpr T operator[](int i) const&
    {
        return i == 0 ? T(x) : i == 1 ? T(y) : i == 2 ? T(z) : T(w);
    }
    PRAGMATTE_INLINE constexpr T& operator[](int i) & { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
};
// clang-format on
#undef PRAGMATTE_COMPONENTS

#define PRAGMATTE_VECTOR_TYPE(name, T, size)                                                                           \
    using name = Vector<T, size>;                                                                                      \
    template <class... Parts>                                                                                          \
    PRAGMATTE_INLINE constexpr name make_##name(Parts... parts)                                                        \
    {                                                                                                                  \
        return name(parts...);                                                                                         \
    }                                                                                                                  \
    PRAGMATTE_WITH_TOO_FEW(                                                                                            \
        size, constexpr name make_##name(Parts...) { return 0; })

PRAGMATTE_VECTOR_TYPE(float2, float, 2)
PRAGMATTE_VECTOR_TYPE(float3, float, 3)
PRAGMATTE_VECTOR_TYPE(float4, float, 4)
PRAGMATTE_VECTOR_TYPE(int2, int, 2)
PRAGMATTE_VECTOR_TYPE(int3, int, 3)
PRAGMATTE_VECTOR_TYPE(int4, int, 4)
PRAGMATTE_VECTOR_TYPE(uint2, uint, 2)
PRAGMATTE_VECTOR_TYPE(uint3, uint, 3)
PRAGMATTE_VECTOR_TYPE(uint4, uint, 4)
PRAGMATTE_VECTOR_TYPE(bool2, bool, 2)
PRAGMATTE_VECTOR_TYPE(bool3, bool, 3)
PRAGMATTE_VECTOR_TYPE(bool4, bool, 4)
#undef PRAGMATTE_VECTOR_TYPE
#undef PRAGMATTE_WITH_TOO_FEW

} // namespace pragmatte
