// As much of GLSL as OpenColorIO's shaders use. Textures are tables, filtered in software: texture units would
// interpolate with only eight bits.
namespace glsl {

// Like float4, each vector has a copy constructor of its own, without which clang would not vectorise its uses.

struct vec2 {
    float c[2];

    vec2() = default;
    PRAGMATTE_INLINE vec2(const vec2& v) : c{v[0], v[1]} {}
    PRAGMATTE_INLINE vec2& operator=(const vec2& v) { return c[0] = v[0], c[1] = v[1], *this; }
    PRAGMATTE_INLINE vec2(float x, float y) : c{x, y} {}
    PRAGMATTE_INLINE float& operator[](int i) { return c[i]; }
    PRAGMATTE_INLINE float operator[](int i) const { return c[i]; }
};

struct vec3 {
    float c[3];

    vec3() = default;
    PRAGMATTE_INLINE vec3(const vec3& v) : c{v[0], v[1], v[2]} {}
    PRAGMATTE_INLINE vec3& operator=(const vec3& v) { return c[0] = v[0], c[1] = v[1], c[2] = v[2], *this; }
    PRAGMATTE_INLINE vec3(float all) : c{all, all, all} {}
    PRAGMATTE_INLINE vec3(float x, float y, float z) : c{x, y, z} {}
    PRAGMATTE_INLINE float& operator[](int i) { return c[i]; }
    PRAGMATTE_INLINE float operator[](int i) const { return c[i]; }
    PRAGMATTE_INLINE vec3& rgb() { return *this; }
    PRAGMATTE_INLINE vec2 pick(int i, int j) const { return {c[i], c[j]}; }
    PRAGMATTE_INLINE vec3 pick(int i, int j, int k) const { return {c[i], c[j], c[k]}; }
};

struct vec4 {
    vec3 color;
    float a;

    vec4() = default;
    PRAGMATTE_INLINE vec4(const vec4& v) : color(v.color), a(v.a) {}
    PRAGMATTE_INLINE vec4& operator=(const vec4& v) { return color = v.color, a = v.a, *this; }
    PRAGMATTE_INLINE vec4(float all) : color(all), a(all) {}
    PRAGMATTE_INLINE vec4(vec3 rgb, float alpha) : color(rgb), a(alpha) {}
    PRAGMATTE_INLINE vec4(float x, float y, float z, float w) : color(x, y, z), a(w) {}
    PRAGMATTE_INLINE float& operator[](int i) { return i < 3 ? color[i] : a; }
    PRAGMATTE_INLINE float operator[](int i) const { return i < 3 ? color[i] : a; }
    PRAGMATTE_INLINE vec3& rgb() { return color; }
    PRAGMATTE_INLINE vec2 pick(int i, int j) const { return {(*this)[i], (*this)[j]}; }
    PRAGMATTE_INLINE vec3 pick(int i, int j, int k) const { return {(*this)[i], (*this)[j], (*this)[k]}; }
};

PRAGMATTE_INLINE vec4 to_vec4(float4 v)
{
    return {v.x, v.y, v.z, v.w};
}
PRAGMATTE_INLINE float4 to_float4(vec4 v)
{
    return {v[0], v[1], v[2], v[3]};
}

// Each defines a function of floats, and of vectors by component. A float among vectors fills one.
#define GLSL_UNARY(name, formula)                                                                                      \
    PRAGMATTE_INLINE float name(float x)                                                                               \
    {                                                                                                                  \
        return formula;                                                                                                \
    }                                                                                                                  \
    PRAGMATTE_INLINE vec3 name(vec3 x)                                                                                 \
    {                                                                                                                  \
        return {name(x[0]), name(x[1]), name(x[2])};                                                                   \
    }                                                                                                                  \
    PRAGMATTE_INLINE vec4 name(vec4 x)                                                                                 \
    {                                                                                                                  \
        return {name(x.color), name(x.a)};                                                                             \
    }
#define GLSL_BINARY(name, formula)                                                                                     \
    PRAGMATTE_INLINE float name(float x, float y)                                                                      \
    {                                                                                                                  \
        return formula;                                                                                                \
    }                                                                                                                  \
    PRAGMATTE_INLINE vec3 name(vec3 x, vec3 y)                                                                         \
    {                                                                                                                  \
        return {name(x[0], y[0]), name(x[1], y[1]), name(x[2], y[2])};                                                 \
    }                                                                                                                  \
    PRAGMATTE_INLINE vec4 name(vec4 x, vec4 y)                                                                         \
    {                                                                                                                  \
        return {name(x.color, y.color), name(x.a, y.a)};                                                               \
    }
#define GLSL_TERNARY(name, formula)                                                                                    \
    PRAGMATTE_INLINE float name(float x, float y, float z)                                                             \
    {                                                                                                                  \
        return formula;                                                                                                \
    }                                                                                                                  \
    PRAGMATTE_INLINE vec3 name(vec3 x, vec3 y, vec3 z)                                                                 \
    {                                                                                                                  \
        return {name(x[0], y[0], z[0]), name(x[1], y[1], z[1]), name(x[2], y[2], z[2])};                               \
    }                                                                                                                  \
    PRAGMATTE_INLINE vec4 name(vec4 x, vec4 y, vec4 z)                                                                 \
    {                                                                                                                  \
        return {name(x.color, y.color, z.color), name(x.a, y.a, z.a)};                                                 \
    }
#define ARITHMETIC(sign, assign)                                                                                       \
    PRAGMATTE_INLINE vec3 operator sign(vec3 x, vec3 y)                                                                \
    {                                                                                                                  \
        return {x[0] sign y[0], x[1] sign y[1], x[2] sign y[2]};                                                       \
    }                                                                                                                  \
    PRAGMATTE_INLINE vec4 operator sign(vec4 x, vec4 y)                                                                \
    {                                                                                                                  \
        return {x.color sign y.color, x.a sign y.a};                                                                   \
    }                                                                                                                  \
    PRAGMATTE_INLINE void operator assign(vec3& x, vec3 y)                                                             \
    {                                                                                                                  \
        x = x sign y;                                                                                                  \
    }                                                                                                                  \
    PRAGMATTE_INLINE void operator assign(vec4& x, vec4 y)                                                             \
    {                                                                                                                  \
        x = x sign y;                                                                                                  \
    }

ARITHMETIC(+, +=)
ARITHMETIC(-, -=)
ARITHMETIC(*, *=)
ARITHMETIC(/, /=)

PRAGMATTE_INLINE vec3 operator-(vec3 x)
{
    return x * -1.0f;
}
PRAGMATTE_INLINE vec4 operator-(vec4 x)
{
    return x * -1.0f;
}
PRAGMATTE_INLINE bool operator==(vec3 x, vec3 y)
{
    return x[0] == y[0] && x[1] == y[1] && x[2] == y[2];
}
PRAGMATTE_INLINE float dot(vec3 x, vec3 y)
{
    return x[0] * y[0] + x[1] * y[1] + x[2] * y[2];
}
PRAGMATTE_INLINE float dot(vec4 x, vec4 y)
{
    return dot(x.color, y.color) + x.a * y.a;
}

GLSL_UNARY(abs, fabsf(x))
GLSL_UNARY(floor, floorf(x))
GLSL_UNARY(ceil, ceilf(x))
GLSL_UNARY(sign, x > 0 ? 1.0f : x < 0 ? -1.0f : 0.0f)
GLSL_UNARY(sin, sinf(x))
GLSL_UNARY(cos, cosf(x))
GLSL_UNARY(exp, expf(x))
GLSL_UNARY(log, logf(x))
GLSL_UNARY(log2, log2f(x))
// The shaders take roots of sums that are never negative, but that rounding can make so for greys.
GLSL_UNARY(sqrt, sqrtf(x < 0 ? 0.0f : x))
GLSL_BINARY(min, fminf(x, y))
GLSL_BINARY(max, fmaxf(x, y))
GLSL_BINARY(pow, powf(x, y))
// All that GLSL promises of `pow`: a few bits less exact, at half the cost.
GLSL_BINARY(quick_pow, exp2f(log2f(x) * y))
GLSL_BINARY(atan, atan2f(x, y))
GLSL_BINARY(step, y < x ? 0.0f : 1.0f)
GLSL_BINARY(greaterThan, x > y ? 1.0f : 0.0f)
GLSL_BINARY(greaterThanEqual, x >= y ? 1.0f : 0.0f)
// NaN becomes the lower limit, which keeps every table read in bounds.
GLSL_TERNARY(clamp, x > y ? (x < z ? x : z) : y)
// The shaders choose with weights of 0 and 1, and the other side may not be finite.
GLSL_TERNARY(mix, z == 0 ? x : z == 1 ? y : x + (y - x) * z)

/// A square matrix, stated by columns.
template <int size>
struct Matrix {
    float m[size * size];

    template <class... Numbers>
    PRAGMATTE_INLINE Matrix(Numbers... numbers) : m{static_cast<float>(numbers)...}
    {
    }

    /// Skips the zeros, so that a bad value in one channel stays out of those that do not depend on it.
    PRAGMATTE_INLINE float term(int i, float x) const { return m[i] == 0 ? 0.0f : m[i] * x; }
    PRAGMATTE_INLINE float row(int i, vec3 v) const
    {
        return term(i, v[0]) + term(size + i, v[1]) + term(2 * size + i, v[2]);
    }
    PRAGMATTE_INLINE float row(int i, vec4 v) const { return row(i, v.color) + term(3 * size + i, v.a); }
    PRAGMATTE_INLINE vec3 operator*(vec3 v) const { return {row(0, v), row(1, v), row(2, v)}; }
    PRAGMATTE_INLINE vec4 operator*(vec4 v) const { return {row(0, v), row(1, v), row(2, v), row(3, v)}; }
};

using mat3 = Matrix<3>;
using mat4 = Matrix<4>;

/// The two texels on either side of a texture coordinate.
template <int size>
struct Texels {
    int first;
    int second;
    float weight;

    PRAGMATTE_INLINE explicit Texels(float coordinate)
    {
        const float position = clamp(coordinate * size - 0.5f, 0.0f, size - 1.0f);
        first = static_cast<int>(position);
        second = first < size - 1 ? first + 1 : first;
        weight = position - first;
    }
};

template <int size>
PRAGMATTE_INLINE int nearest_texel(float coordinate)
{
    return static_cast<int>(clamp(coordinate * size, 0.0f, size - 1.0f));
}

template <int channels>
PRAGMATTE_INLINE vec3 texel(const Table& table, int index)
{
#ifndef __CUDACC__
    // Table tests for emptiness, and clang does not vectorise a long function that reads under a condition.
    if (table.size() <= 0)
        __builtin_unreachable();
#endif
    if constexpr (channels == 1)
        return table[index];
    else
        return {table[3 * index], table[3 * index + 1], table[3 * index + 2]};
}

PRAGMATTE_INLINE vec3 between(vec3 x, vec3 y, float weight)
{
    return x + (y - x) * weight;
}

template <int width, int channels>
PRAGMATTE_INLINE vec3 along_row(const Table& table, int row, float coordinate)
{
    const Texels<width> x(coordinate);
    return between(texel<channels>(table, row * width + x.first), texel<channels>(table, row * width + x.second),
                   x.weight);
}

/// A 1D table. A long one is folded into rows that overlap by one texel, so rows are never blended.
template <int width, int height, int channels, bool linear>
struct sampler2D {
    Table table;
};

template <int size, bool linear>
struct sampler3D {
    Table table;
};

template <int width, int channels>
PRAGMATTE_INLINE vec4 texture(const sampler2D<width, 1, channels, false>& sampler, float at)
{
    return {texel<channels>(sampler.table, nearest_texel<width>(at)), 1.0f};
}

template <int width, int channels>
PRAGMATTE_INLINE vec4 texture(const sampler2D<width, 1, channels, true>& sampler, float at)
{
    return {along_row<width, channels>(sampler.table, 0, at), 1.0f};
}

template <int width, int height, int channels>
PRAGMATTE_INLINE vec4 texture(const sampler2D<width, height, channels, true>& sampler, vec2 at)
{
    return {along_row<width, channels>(sampler.table, nearest_texel<height>(at[1]), at[0]), 1.0f};
}

template <int size>
PRAGMATTE_INLINE vec4 texture(const sampler3D<size, false>& sampler, vec3 at)
{
    const int row = nearest_texel<size>(at[2]) * size + nearest_texel<size>(at[1]);
    return {texel<3>(sampler.table, row * size + nearest_texel<size>(at[0])), 1.0f};
}

template <int size>
PRAGMATTE_INLINE vec3 across_slice(const Table& table, int slice, vec3 at)
{
    const Texels<size> y(at[1]);
    return between(along_row<size, 3>(table, slice * size + y.first, at[0]),
                   along_row<size, 3>(table, slice * size + y.second, at[0]), y.weight);
}

template <int size>
PRAGMATTE_INLINE vec4 texture(const sampler3D<size, true>& sampler, vec3 at)
{
    const Texels<size> z(at[2]);
    return {between(across_slice<size>(sampler.table, z.first, at), across_slice<size>(sampler.table, z.second, at),
                    z.weight),
            1.0f};
}

/// Narrows a range of rising values around `wanted`, looking at `probe` first, and returns its upper end. It takes the
/// same steps for every value, so that it vectorises; the ends are at most `span` apart.
template <int span>
PRAGMATTE_INLINE int bisect(const float* values, float wanted, int low, int probe, int high)
{
    PRAGMATTE_UNROLL
    for (int pass = 0; pass < span; ++pass) {
        const bool is_open = low + 1 < high;
        const bool is_above = wanted > values[probe];
        low = is_open & is_above ? probe : low;
        high = is_open & !is_above ? probe : high;
        probe = (low + high) / 2;
    }
    return high;
}

/// Three curves that never fall, one after the other.
template <int size>
struct RisingCurves {
    Table table;
};

/// Where between 0 and 1 a curve first reaches a value, looking from the point `start` on.
template <int size>
PRAGMATTE_INLINE float invert_curve(const RisingCurves<size>& curves, int curve, int start, float value)
{
    const int base = curve * size;
    const float wanted = clamp(value, curves.table[base], curves.table[base + size - 1]);
    int below = start;
    // The same steps for every value, so that the search vectorises.
    PRAGMATTE_UNROLL
    for (int stride = 1 << 20; stride > 0; stride /= 2) {
        if (stride < size)
            below += below + stride < size && curves.table[base + below + stride] < wanted ? stride : 0;
    }
    const float low = curves.table[base + below];
    const float high = curves.table[base + (below < size - 1 ? below + 1 : below)];
    return (below + (high > low ? (wanted - low) / (high - low) : 0.0f)) / (size - 1);
}

} // namespace glsl
