// Pixels as codecs read and write them.
#pragma once

#include "host/core/device/raster.h"
#include "host/core/image/box.h"
#include "host/core/image/pixel_type.h"

#include <cstddef>

namespace pragmatte {

/// Someone else's memory, laid out as a Raster: interleaved components, rows without padding, the bottom row first.
struct PixelBlock {
    Box box;
    PixelType type = PixelType::Float;
    int components = 4;
    std::byte* pixels = nullptr;

    std::size_t pixel_bytes() const { return size_of(type) * components; }
    std::size_t bytes() const { return pixel_bytes() * box.area(); }
    std::byte* at(int x, int y) const
    {
        return pixels + pixel_bytes() * (std::int64_t{y - box.y} * box.width() + (x - box.x));
    }
};

inline PixelBlock block_on_host(const Raster& raster, Access access)
{
    return {raster.box, raster.type, raster.components, raster.buffer->on_host(access)};
}

/// Only for a codec that runs on the device.
inline PixelBlock block_on_device(const Raster& raster, Access access)
{
    return {raster.box, raster.type, raster.components, reinterpret_cast<std::byte*>(raster.buffer->on_device(access))};
}

} // namespace pragmatte
