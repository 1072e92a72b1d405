// Pixels for the screen, in ordinary memory that needs no device.
#pragma once

#include "host/core/device/raster.h"

#include <cstdint>
#include <vector>

namespace pragmatte {

/// RGBA8, the bottom row first.
struct Bitmap {
    Box box;
    std::vector<std::uint8_t> bytes;

    /// `region` of a raster of four Uint8 components, which must hold it.
    static Bitmap copy_of(const Raster& raster, const Box& region);

    const std::uint8_t* at(int x, int y) const
    {
        return &bytes[4 * (std::size_t{1} * (y - box.y) * box.width() + (x - box.x))];
    }
};

} // namespace pragmatte
