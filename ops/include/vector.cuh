// Vectors of two to four numbers, and their arithmetic. They are plain structs that are only ever taken apart by name,
// so a compiler turns each into separate numbers, and can then vectorise across pixels.
#pragma once

#include "platform.cuh"

namespace pragmatte {

template <class T, int size>
struct Vector;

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

// The x86 calling convention packs a trivially copyable vector into pairs of floats. Those pairs outlive inlining, and
// clang will not vectorise a loop that has any; with copies of its own the type is passed by address instead.
// clang-format off
#if defined(__clang__) && !defined(__CUDACC__)
#define PRAGMATTE_COPIES(assignments, ...)                                                                             \
    PRAGMATTE_INLINE constexpr Vector(const Vector& v) : __VA_ARGS__ {}                                                \
    PRAGMATTE_INLINE constexpr Vector& operator=(const Vector& v) { return assignments, *this; }
#else
#define PRAGMATTE_COPIES(assignments, ...)
#endif

template <class T>
struct Vector<T, 2> {
    T x, y;

    Vector() = default;
    PRAGMATTE_COPIES((x = v.x, y = v.y), x(v.x), y(v.y))
    template <Number A>
    PRAGMATTE_INLINE constexpr Vector(A all) : x(T(all)), y(T(all)) {}
    template <Number A, Number B>
    PRAGMATTE_INLINE constexpr Vector(A a, B b) : x(T(a)), y(T(b)) {}
    template <class U>
    PRAGMATTE_INLINE constexpr explicit(!traits::is_float<T>) Vector(Vector<U, 2> v) : x(T(v.x)), y(T(v.y)) {}

    PRAGMATTE_INLINE constexpr T operator[](int i) const { return i == 0 ? T(x) : T(y); }
    PRAGMATTE_INLINE constexpr T& operator[](int i) { return i == 0 ? x : y; }
};

template <class T>
struct Vector<T, 3> {
    T x, y, z;

    Vector() = default;
    PRAGMATTE_COPIES((x = v.x, y = v.y, z = v.z), x(v.x), y(v.y), z(v.z))
    template <Number A>
    PRAGMATTE_INLINE constexpr Vector(A all) : x(T(all)), y(T(all)), z(T(all)) {}
    template <Number A, Number B, Number C>
    PRAGMATTE_INLINE constexpr Vector(A a, B b, C c) : x(T(a)), y(T(b)), z(T(c)) {}
    template <Number C>
    PRAGMATTE_INLINE constexpr Vector(Vector<T, 2> v, C c) : x(v.x), y(v.y), z(T(c)) {}
    template <class U>
    PRAGMATTE_INLINE constexpr explicit(!traits::is_float<T>) Vector(Vector<U, 3> v)
        : x(T(v.x)), y(T(v.y)), z(T(v.z)) {}
    PRAGMATTE_INLINE constexpr explicit Vector(Vector<T, 4> v) : x(v.x), y(v.y), z(v.z) {}

    PRAGMATTE_INLINE constexpr Vector<T, 2> xy() const { return {x, y}; }
    PRAGMATTE_INLINE constexpr T operator[](int i) const { return i == 0 ? T(x) : i == 1 ? T(y) : T(z); }
    PRAGMATTE_INLINE constexpr T& operator[](int i) { return i == 0 ? x : i == 1 ? y : z; }
};

template <class T>
struct Vector<T, 4> {
    T x, y, z, w;

    Vector() = default;
    PRAGMATTE_COPIES((x = v.x, y = v.y, z = v.z, w = v.w), x(v.x), y(v.y), z(v.z), w(v.w))
    template <Number A>
    PRAGMATTE_INLINE constexpr Vector(A all) : x(T(all)), y(T(all)), z(T(all)), w(T(all)) {}
    template <Number A, Number B, Number C, Number D>
    PRAGMATTE_INLINE constexpr Vector(A a, B b, C c, D d) : x(T(a)), y(T(b)), z(T(c)), w(T(d)) {}
    template <Number D>
    PRAGMATTE_INLINE constexpr Vector(Vector<T, 3> v, D d) : x(v.x), y(v.y), z(v.z), w(T(d)) {}
    template <Number C, Number D>
    PRAGMATTE_INLINE constexpr Vector(Vector<T, 2> v, C c, D d) : x(v.x), y(v.y), z(T(c)), w(T(d)) {}
    template <class U>
    PRAGMATTE_INLINE constexpr Vector(Vector<U, 2> u, Vector<U, 2> v) : x(T(u.x)), y(T(u.y)), z(T(v.x)), w(T(v.y)) {}
    template <class U>
    PRAGMATTE_INLINE constexpr explicit(!traits::is_float<T>) Vector(Vector<U, 4> v)
        : x(T(v.x)), y(T(v.y)), z(T(v.z)), w(T(v.w)) {}

    PRAGMATTE_INLINE constexpr Vector<T, 2> xy() const { return {x, y}; }
    PRAGMATTE_INLINE constexpr Vector<T, 2> zw() const { return {z, w}; }
    PRAGMATTE_INLINE constexpr Vector<T, 3> xyz() const { return {x, y, z}; }
    PRAGMATTE_INLINE constexpr Vector<T, 3> rgb() const { return {x, y, z}; }
    PRAGMATTE_INLINE constexpr T operator[](int i) const
    {
        return i == 0 ? T(x) : i == 1 ? T(y) : i == 2 ? T(z) : T(w);
    }
    PRAGMATTE_INLINE constexpr T& operator[](int i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
};
// clang-format on

#define PRAGMATTE_VECTOR_TYPE(name, T, size)                                                                           \
    using name = Vector<T, size>;                                                                                      \
    template <class... Parts>                                                                                          \
    PRAGMATTE_INLINE constexpr name make_##name(Parts... parts)                                                        \
    {                                                                                                                  \
        return name(parts...);                                                                                         \
    }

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

/// One component of a vector. A number is all of its own components.
template <int index, class T>
PRAGMATTE_INLINE constexpr ElementOf<T> component(T v)
{
    if constexpr (traits::size<T> == 1)
        return v;
    else if constexpr (index == 0)
        return v.x;
    else if constexpr (index == 1)
        return v.y;
    else if constexpr (index == 2)
        return v.z;
    else
        return v.w;
}

/// The body of a function that returns a `Result` whose component `i` is the expression.
#define PRAGMATTE_RETURN_EACH(Result, ...)                                                                             \
    Result result{};                                                                                                   \
    if constexpr (traits::size<Result> == 1) {                                                                         \
        constexpr int i = 0;                                                                                           \
        result = __VA_ARGS__;                                                                                          \
    } else {                                                                                                           \
        PRAGMATTE_SET_COMPONENT(Result, 0, x, __VA_ARGS__)                                                             \
        PRAGMATTE_SET_COMPONENT(Result, 1, y, __VA_ARGS__)                                                             \
        PRAGMATTE_SET_COMPONENT(Result, 2, z, __VA_ARGS__)                                                             \
        PRAGMATTE_SET_COMPONENT(Result, 3, w, __VA_ARGS__)                                                             \
    }                                                                                                                  \
    return result

#define PRAGMATTE_SET_COMPONENT(Result, index, member, ...)                                                            \
    if constexpr (index < traits::size<Result>) {                                                                      \
        constexpr int i = index;                                                                                       \
        result.member = __VA_ARGS__;                                                                                   \
    }

/// Applies a function of single numbers to each component: `each<screen>(a, b)`. A number stands for all components.
template <auto function, class... Types>
requires Operands<Types...> PRAGMATTE_INLINE constexpr auto each(Types... operands)
{
    using Result = ShapedLike<decltype(function(component<0>(operands)...)), Types...>;
    PRAGMATTE_RETURN_EACH(Result, function(component<i>(operands)...));
}

#define PRAGMATTE_ARITHMETIC(op)                                                                                       \
    template <class A, class B>                                                                                        \
    requires VectorOperands<A, B> PRAGMATTE_INLINE constexpr Common<A, B> operator op(A a, B b)                        \
    {                                                                                                                  \
        using Result = Common<A, B>;                                                                                   \
        PRAGMATTE_RETURN_EACH(Result, ElementOf<Result>(component<i>(a)) op ElementOf<Result>(component<i>(b)));       \
    }                                                                                                                  \
    template <class T, int n, class B = Vector<T, n>>                                                                  \
    PRAGMATTE_INLINE constexpr Vector<T, n>& operator op##=(Vector<T, n>& a, B b)                                      \
    {                                                                                                                  \
        return a = Vector<T, n>(a op b);                                                                               \
    }

PRAGMATTE_ARITHMETIC(+)
PRAGMATTE_ARITHMETIC(-)
PRAGMATTE_ARITHMETIC(*)
PRAGMATTE_ARITHMETIC(/)
PRAGMATTE_ARITHMETIC(%)
PRAGMATTE_ARITHMETIC(&)
PRAGMATTE_ARITHMETIC(|)
PRAGMATTE_ARITHMETIC(^)
PRAGMATTE_ARITHMETIC(<<)
PRAGMATTE_ARITHMETIC(>>)
#undef PRAGMATTE_ARITHMETIC

/// Ordering is by component, for `select`, `any` and `all`.
#define PRAGMATTE_COMPARISON(op)                                                                                       \
    template <class A, class B>                                                                                        \
    requires VectorOperands<A, B> PRAGMATTE_INLINE constexpr auto operator op(A a, B b)                                \
    {                                                                                                                  \
        using Result = ShapedLike<bool, A, B>;                                                                         \
        PRAGMATTE_RETURN_EACH(Result, component<i>(a) op component<i>(b));                                             \
    }

PRAGMATTE_COMPARISON(<)
PRAGMATTE_COMPARISON(<=)
PRAGMATTE_COMPARISON(>)
PRAGMATTE_COMPARISON(>=)
#undef PRAGMATTE_COMPARISON

template <class T, int n>
PRAGMATTE_INLINE constexpr Vector<T, n> operator-(Vector<T, n> v)
{
    using Result = Vector<T, n>;
    PRAGMATTE_RETURN_EACH(Result, -component<i>(v));
}

template <class T, int n>
PRAGMATTE_INLINE constexpr Vector<T, n> operator+(Vector<T, n> v)
{
    return v;
}

template <int n>
PRAGMATTE_INLINE constexpr Vector<bool, n> operator!(Vector<bool, n> v)
{
    using Result = Vector<bool, n>;
    PRAGMATTE_RETURN_EACH(Result, !component<i>(v));
}

template <class T>
PRAGMATTE_INLINE constexpr bool any(T v)
{
    constexpr int last = traits::size<T> - 1;
    return component<0>(v) || component<1>(v) || component<2 % (last + 1)>(v) || component<last>(v);
}

template <class T>
PRAGMATTE_INLINE constexpr bool all(T v)
{
    return !any(!ShapedLike<bool, T>(v));
}

/// Equality is of the whole vector.
template <class A, class B>
requires VectorOperands<A, B> PRAGMATTE_INLINE constexpr bool operator==(A a, B b)
{
    return all((a <= b) & (a >= b));
}

/// `condition ? a : b` by component. Both sides are computed, so it never branches.
template <class Condition, class A, class B = A>
requires Operands<Condition, A, B> PRAGMATTE_INLINE constexpr auto select(Condition condition, A a, B b)
{
    using Result = ShapedLike<ElementOf<Common<A, B>>, Condition, A, B>;
    using T = ElementOf<Result>;
    PRAGMATTE_RETURN_EACH(Result, component<i>(condition) ? T(component<i>(a)) : T(component<i>(b)));
}

} // namespace pragmatte
