// How a channel's value is stored. Maths is always float32.
#pragma once

#include <cstddef>
#include <string_view>

namespace pragmatte {

/// The integer types hold 0..1. Kernels know these by number (ops/include/storage.cuh).
enum class PixelType { Float, Half, Uint8, Uint16 };

constexpr std::size_t size_of(PixelType type)
{
    return type == PixelType::Float ? 4 : type == PixelType::Uint8 ? 1 : 2;
}

constexpr std::string_view to_string(PixelType type)
{
    constexpr std::string_view names[] = {"float", "half", "uint8", "uint16"};
    return names[static_cast<int>(type)];
}

/// One stored value, at any alignment.
float to_float(const std::byte* bytes, PixelType type);

} // namespace pragmatte
