// The few operations that each compiler spells its own way, with one meaning on every device. No system header is
// included: they would cost more to compile than the kernel.
#pragma once

#ifndef PRAGMATTE_FLOAT_MODE
#define PRAGMATTE_FLOAT_MODE 1
#endif

#ifdef __CUDACC__
#define PRAGMATTE_INLINE __device__ __forceinline__
#define PRAGMATTE_UNROLL _Pragma("unroll")
#define PRAGMATTE_NO_UNROLL _Pragma("unroll 1")
#define PRAGMATTE_COLD_PATH __device__ __noinline__
#define PRAGMATTE_INLINE_LAMBDA
#define PRAGMATTE_BUILTIN(name) ::name
#else
#define PRAGMATTE_INLINE inline __attribute__((always_inline))
#ifdef __clang__
#define PRAGMATTE_UNROLL _Pragma("unroll")
#else
#define PRAGMATTE_UNROLL _Pragma("GCC unroll 32")
#endif
#define PRAGMATTE_NO_UNROLL _Pragma("GCC unroll 1")
// Inlined, a long path that is seldom taken would push the usual one's values out of the CPU's few registers.
#define PRAGMATTE_COLD_PATH __attribute__((noinline))
#define PRAGMATTE_INLINE_LAMBDA __attribute__((always_inline))
#define PRAGMATTE_BUILTIN(name) __builtin_##name
#define __device__
#define __global__
#define __host__
#define __constant__ const
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// NVRTC has this type built in; the other compilers expect a header to declare it.
#if !defined(_INITIALIZER_LIST) && !defined(_LIBCPP_INITIALIZER_LIST)
namespace std {
template <class T>
class initializer_list {
public:
    constexpr initializer_list() = default;
    constexpr const T* begin() const { return first_; }
    constexpr const T* end() const { return first_ + size_; }
    constexpr decltype(sizeof 0) size() const { return size_; }

private:
    constexpr initializer_list(const T* first, decltype(sizeof 0) size) : first_(first), size_(size) {}
    const T* first_ = nullptr;
    decltype(sizeof 0) size_ = 0;
};
} // namespace std
#endif
#endif

namespace pragmatte {

using uint = unsigned int;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned int;
using uint64_t = unsigned long long;
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long long;
using size_t = decltype(sizeof 0);

constexpr bool is_deterministic = PRAGMATTE_FLOAT_MODE == 2;

template <class To, class From>
PRAGMATTE_INLINE To bit_cast(From value)
{
    static_assert(sizeof(To) == sizeof(From));
    To result;
    PRAGMATTE_BUILTIN(memcpy)(&result, &value, sizeof result);
    return result;
}

// clang-format off
#ifndef __CUDACC__
PRAGMATTE_INLINE int __float_as_int(float x) { return bit_cast<int>(x); }
PRAGMATTE_INLINE uint __float_as_uint(float x) { return bit_cast<uint>(x); }
PRAGMATTE_INLINE float __int_as_float(int bits) { return bit_cast<float>(bits); }
PRAGMATTE_INLINE float __uint_as_float(uint bits) { return bit_cast<float>(bits); }
PRAGMATTE_INLINE int __popc(uint bits) { return __builtin_popcount(bits); }
PRAGMATTE_INLINE int __ffs(int bits) { return __builtin_ffs(bits); }
PRAGMATTE_INLINE int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
#endif

/// Functions of single numbers whose results are exact or correctly rounded. vector.cuh extends them to every type.
namespace scalar {

PRAGMATTE_INLINE float abs(float x) { return PRAGMATTE_BUILTIN(fabsf)(x); }
PRAGMATTE_INLINE double abs(double x) { return PRAGMATTE_BUILTIN(fabs)(x); }
PRAGMATTE_INLINE float floor(float x) { return PRAGMATTE_BUILTIN(floorf)(x); }
PRAGMATTE_INLINE double floor(double x) { return PRAGMATTE_BUILTIN(floor)(x); }
PRAGMATTE_INLINE float ceil(float x) { return PRAGMATTE_BUILTIN(ceilf)(x); }
PRAGMATTE_INLINE double ceil(double x) { return PRAGMATTE_BUILTIN(ceil)(x); }
PRAGMATTE_INLINE float trunc(float x) { return PRAGMATTE_BUILTIN(truncf)(x); }
PRAGMATTE_INLINE double trunc(double x) { return PRAGMATTE_BUILTIN(trunc)(x); }
PRAGMATTE_INLINE float rint(float x) { return PRAGMATTE_BUILTIN(rintf)(x); }
PRAGMATTE_INLINE double rint(double x) { return PRAGMATTE_BUILTIN(rint)(x); }
PRAGMATTE_INLINE float copysign(float x, float sign) { return PRAGMATTE_BUILTIN(copysignf)(x, sign); }
PRAGMATTE_INLINE double copysign(double x, double sign) { return PRAGMATTE_BUILTIN(copysign)(x, sign); }
PRAGMATTE_INLINE float fma(float a, float b, float c) { return PRAGMATTE_BUILTIN(fmaf)(a, b, c); }
PRAGMATTE_INLINE double fma(double a, double b, double c) { return PRAGMATTE_BUILTIN(fma)(a, b, c); }
PRAGMATTE_INLINE float sqrt(float x) { return PRAGMATTE_BUILTIN(sqrtf)(x); }
PRAGMATTE_INLINE double sqrt(double x) { return PRAGMATTE_BUILTIN(sqrt)(x); }
PRAGMATTE_INLINE float infinity() { return bit_cast<float>(0x7f800000u); }
PRAGMATTE_INLINE float not_a_number() { return bit_cast<float>(0x7fc00000u); }
// clang-format on

template <class T>
PRAGMATTE_INLINE T abs(T x)
{
    return x > 0 ? x : 0 - x;
}

template <class T>
PRAGMATTE_INLINE T min(T a, T b)
{
    return b != b ? a : (a < b ? a : b);
}

template <class T>
PRAGMATTE_INLINE T max(T a, T b)
{
    return b != b ? a : (a > b ? a : b);
}

// A NaN loses to a number, as in C. GPUs also order -0 below +0, which the CPU follows only when it must.
#ifdef __CUDACC__
PRAGMATTE_INLINE float min(float a, float b)
{
    return ::fminf(a, b);
}

PRAGMATTE_INLINE float max(float a, float b)
{
    return ::fmaxf(a, b);
}
#elif PRAGMATTE_FLOAT_MODE == 2
PRAGMATTE_INLINE float min(float a, float b)
{
    return a == b ? bit_cast<float>(bit_cast<uint>(a) | bit_cast<uint>(b)) : min<float>(a, b);
}

PRAGMATTE_INLINE float max(float a, float b)
{
    return a == b ? bit_cast<float>(bit_cast<uint>(a) & bit_cast<uint>(b)) : max<float>(a, b);
}
#endif

/// Towards zero, with NaN as 0 and huge values at the ends of the range. A plain cast leaves those to the device.
PRAGMATTE_INLINE int to_int(float x)
{
    const float limited = min(max(x, -2147483648.0f), 2147483520.0f);
    return static_cast<int>(x != x ? 0.0f : limited);
}

} // namespace scalar
} // namespace pragmatte

#ifndef INFINITY
#define INFINITY (::pragmatte::scalar::infinity())
#define NAN (::pragmatte::scalar::not_a_number())
#endif
#ifndef FLT_MAX
#define FLT_MAX 3.402823466e+38f
#define FLT_MIN 1.175494351e-38f
#define FLT_EPSILON 1.192092896e-7f
#endif
#ifndef INT_MAX
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846f
#define M_PI_2 1.57079632679489661923f
#define M_PI_4 0.78539816339744830962f
#define M_E 2.71828182845904523536f
#define M_LN2 0.69314718055994530942f
#define M_LN10 2.30258509299404568402f
#define M_SQRT2 1.41421356237309504880f
#endif
