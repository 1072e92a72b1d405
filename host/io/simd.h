// Sixteen-byte vectors, which both compilers turn into SSE2 or NEON.
#pragma once

#include <cstdint>
#include <cstring>

namespace pragmatte::simd {

using Bytes = std::uint8_t __attribute__((vector_size(16)));
using Shorts = std::uint16_t __attribute__((vector_size(16)));

/// From any address, aligned or not.
template <class T>
T load(const void* address)
{
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

template <class T>
void store(void* address, T value)
{
    std::memcpy(address, &value, sizeof value);
}

/// The lower or upper halves of two vectors, taken in turn.
inline Bytes zip_low(Bytes a, Bytes b)
{
    return __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}
inline Bytes zip_high(Bytes a, Bytes b)
{
    return __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}
inline Shorts zip_low(Shorts a, Shorts b)
{
    return __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}
inline Shorts zip_high(Shorts a, Shorts b)
{
    return __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

/// Undo the zips.
inline Bytes evens(Bytes a, Bytes b)
{
    return __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}
inline Bytes odds(Bytes a, Bytes b)
{
    return __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
}

} // namespace pragmatte::simd
