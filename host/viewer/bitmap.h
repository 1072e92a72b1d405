// Pixels for the screen.
#pragma once

#include "host/core/device/raster.h"

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace pragmatte {

/// RGBA8, the bottom row first.
struct Bitmap {
    Box box;
    /// Ordinary memory, which needs no device.
    std::vector<std::uint8_t> bytes;
    /// If set, it is still on this device in place of that, in a raster that holds the box, on its way to a texture.
    std::shared_ptr<Device> device;
    Raster raster;

    /// `region` of a raster of four Uint8 components, which must hold it.
    static Bitmap copy_of(const Raster& raster, const Box& region);

    /// Where a pixel of the box is in `bytes`, or on the device.
    const std::uint8_t* at(int x, int y) const
    {
        return &bytes[4 * (std::size_t{1} * (y - box.y) * box.width() + (x - box.x))];
    }
    DeviceAddress address(int x, int y) const { return raster.buffer->on_device(Access::Read) + raster.offset(x, y); }

    /// From either place. It is black if the device has failed.
    std::array<std::uint8_t, 4> pixel(int x, int y) const;
};

} // namespace pragmatte
