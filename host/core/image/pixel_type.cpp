#include "host/core/image/pixel_type.h"

#include <Imath/half.h>

#include <cstdint>
#include <cstring>

namespace pragmatte {
namespace {

template <class Stored>
float load(const std::byte* bytes)
{
    Stored stored{};
    std::memcpy(static_cast<void*>(&stored), bytes, sizeof stored);
    return stored;
}

} // namespace

float to_float(const std::byte* bytes, PixelType type)
{
    switch (type) {
    case PixelType::Half:
        return load<Imath::half>(bytes);
    case PixelType::Uint8:
        return load<std::uint8_t>(bytes) / 255;
    case PixelType::Uint16:
        return load<std::uint16_t>(bytes) / 65535;
    default:
        return load<float>(bytes);
    }
}

} // namespace pragmatte
