// Square matrices of two to four rows. shading.cuh names them; their functions are found through their arguments.
#pragma once

#include "functions.cuh"

namespace pragmatte::matrices {

/// What a matrix's constructor takes, and its `[]` gives.
enum class Lines { Rows, Columns };

/// A square matrix. Its `*` is the product of linear algebra, whichever way it is stored.
template <int n, Lines kind>
struct Matrix {
    using Line = Vector<float, n>;

    Line lines[n];

    Matrix() = default;

    template <Number T>
    PRAGMATTE_INLINE constexpr explicit Matrix(T diagonal) : lines{}
    {
        PRAGMATTE_UNROLL
        for (int i = 0; i < n; ++i)
            lines[i][i] = float(diagonal);
    }

    template <Number... Types>
    requires(sizeof...(Types) == n * n) PRAGMATTE_INLINE constexpr Matrix(Types... numbers) : lines{}
    {
        int i = 0;
        ((lines[i / n][i % n] = float(numbers), ++i), ...);
    }

    /// Otherwise each of `n` numbers would fill a line.
    template <Number... Types>
    requires(sizeof...(Types) == n) Matrix(Types... too_few_numbers)
    = delete;

    /// The same rows and columns, however they are stored. What the other one lacks is the identity's.
    template <int size, Lines other_kind>
    PRAGMATTE_INLINE constexpr explicit Matrix(const Matrix<size, other_kind>& other) : Matrix(1)
    {
        constexpr int common = size < n ? size : n;
        PRAGMATTE_UNROLL
        for (int i = 0; i < common * common; ++i)
            lines[i / common][i % common] =
                kind == other_kind ? other[i / common][i % common] : other[i % common][i / common];
    }

    /// Nine numbers for a 3 × 3 matrix, as from a parameter `float m[9]`.
    PRAGMATTE_INLINE constexpr explicit Matrix(const float* numbers) : lines{}
    {
        PRAGMATTE_UNROLL
        for (int i = 0; i < n * n; ++i)
            lines[i / n][i % n] = numbers[i];
    }

    // clang-format off
    template <class T>
    PRAGMATTE_INLINE constexpr explicit Matrix(Vector<T, 4> v) requires(n == 2) : Matrix(v.x, v.y, v.z, v.w) {}
    PRAGMATTE_INLINE constexpr Matrix(Line a, Line b) requires(n == 2) : lines{a, b} {}
    PRAGMATTE_INLINE constexpr Matrix(Line a, Line b, Line c) requires(n == 3) : lines{a, b, c} {}
    PRAGMATTE_INLINE constexpr Matrix(Line a, Line b, Line c, Line d) requires(n == 4) : lines{a, b, c, d} {}
    // clang-format on

    PRAGMATTE_INLINE constexpr Line operator[](int i) const& { return lines[i]; }
    PRAGMATTE_INLINE constexpr Line& operator[](int i) & { return lines[i]; }

    /// The matrix whose line `i` is `line(i)`.
    template <class Function>
    static PRAGMATTE_INLINE Matrix from(Function line)
    {
        Matrix result;
        PRAGMATTE_UNROLL
        for (int i = 0; i < n; ++i)
            result[i] = line(i);
        return result;
    }

    /// The dot product of each line with a vector.
    PRAGMATTE_INLINE Line dots(Line v) const { PRAGMATTE_RETURN_EACH(Line, dot(lines[i], v)); }

    /// The sum of the lines, each times its weight.
    PRAGMATTE_INLINE Line sum(const Line weights) const
    {
        Line result = lines[0] * weights.x;
        PRAGMATTE_UNROLL
        for (int i = 1; i < n; ++i)
            result += lines[i] * weights[i];
        return result;
    }
};

#define PRAGMATTE_EACH_LINE(...) Matrix<n, kind>::from([&](int i) PRAGMATTE_INLINE_LAMBDA { return __VA_ARGS__; })

template <int n, Lines kind, class T>
PRAGMATTE_INLINE Vector<float, n> operator*(const Matrix<n, kind>& m, Vector<T, n> column)
{
    return kind == Lines::Rows ? m.dots(column) : m.sum(column);
}

template <int n, Lines kind, class T>
PRAGMATTE_INLINE Vector<float, n> operator*(Vector<T, n> row, const Matrix<n, kind>& m)
{
    return kind == Lines::Rows ? m.sum(row) : m.dots(row);
}

template <int n, Lines kind>
PRAGMATTE_INLINE Matrix<n, kind> operator*(const Matrix<n, kind>& a, const Matrix<n, kind>& b)
{
    return PRAGMATTE_EACH_LINE(kind == Lines::Rows ? b.sum(a[i]) : a.sum(b[i]));
}

template <int n, Lines kind, Number T>
PRAGMATTE_INLINE Matrix<n, kind> operator*(const Matrix<n, kind>& m, T factor)
{
    return PRAGMATTE_EACH_LINE(m[i] * factor);
}

template <int n, Lines kind, Number T>
PRAGMATTE_INLINE Matrix<n, kind> operator*(T factor, const Matrix<n, kind>& m)
{
    return m * factor;
}

template <int n, Lines kind, Number T>
PRAGMATTE_INLINE Matrix<n, kind> operator/(const Matrix<n, kind>& m, T divisor)
{
    return PRAGMATTE_EACH_LINE(m[i] / divisor);
}

template <int n, Lines kind>
PRAGMATTE_INLINE Matrix<n, kind> operator+(const Matrix<n, kind>& a, const Matrix<n, kind>& b)
{
    return PRAGMATTE_EACH_LINE(a[i] + b[i]);
}

template <int n, Lines kind>
PRAGMATTE_INLINE Matrix<n, kind> operator-(const Matrix<n, kind>& a, const Matrix<n, kind>& b)
{
    return PRAGMATTE_EACH_LINE(a[i] - b[i]);
}

template <int n, Lines kind>
PRAGMATTE_INLINE Matrix<n, kind> operator-(const Matrix<n, kind>& m)
{
    return m * -1;
}

#define PRAGMATTE_COMPOUND(op)                                                                                         \
    template <int n, Lines kind, class B>                                                                              \
    PRAGMATTE_INLINE Matrix<n, kind>& operator op##=(Matrix<n, kind>& a, const B& b)                                   \
    {                                                                                                                  \
        return a = a op b;                                                                                             \
    }

PRAGMATTE_COMPOUND(+)
PRAGMATTE_COMPOUND(-)
PRAGMATTE_COMPOUND(*)
PRAGMATTE_COMPOUND(/)
#undef PRAGMATTE_COMPOUND

template <int n, Lines kind>
PRAGMATTE_INLINE Matrix<n, kind> transpose(const Matrix<n, kind>& m)
{
    return Matrix<n, kind>::from([&](int across) PRAGMATTE_INLINE_LAMBDA {
        using Line = Vector<float, n>;
        PRAGMATTE_RETURN_EACH(Line, m[i][across]);
    });
}

/// The transpose of the adjugate.
template <int n, Lines kind>
PRAGMATTE_INLINE Matrix<n, kind> cofactors(const Matrix<n, kind>& m)
{
    if constexpr (n == 2) {
        return {m[1].y, -m[1].x, -m[0].y, m[0].x};
    } else if constexpr (n == 3) {
        return {cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
    } else {
        // The cross product of three vectors in four dimensions.
        const auto across = [](auto a, auto b, auto c) PRAGMATTE_INLINE_LAMBDA {
            const Vector<float, n - 1> u(a), v(b), w(c);
            return float4(cross(v, w) * a.w + cross(w, u) * b.w + cross(u, v) * c.w, -dot(u, cross(v, w)));
        };
        return {across(m[1], m[2], m[3]), -across(m[0], m[2], m[3]), across(m[0], m[1], m[3]),
                -across(m[0], m[1], m[2])};
    }
}

template <int n, Lines kind>
PRAGMATTE_INLINE float determinant(const Matrix<n, kind>& m)
{
    return dot(m[0], cofactors(m)[0]);
}

/// A matrix that has no inverse gives infinities and NaNs.
template <int n, Lines kind>
PRAGMATTE_INLINE Matrix<n, kind> inverse(const Matrix<n, kind>& m)
{
    return transpose(cofactors(m)) / determinant(m);
}

#undef PRAGMATTE_EACH_LINE

} // namespace pragmatte::matrices
