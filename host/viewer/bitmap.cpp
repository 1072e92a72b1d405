#include "host/viewer/bitmap.h"

#include "host/core/base/error.h"

#include <algorithm>

namespace pragmatte {

Bitmap Bitmap::copy_of(const Raster& raster, const Box& region)
{
    Bitmap bitmap{.box = region};
    if (region.empty())
        return bitmap;
    const auto* pixels = reinterpret_cast<const std::uint8_t*>(raster.buffer->on_host(Access::Read));
    bitmap.bytes.reserve(4 * region.area());
    for (int y = region.y; y < region.t; ++y) {
        const std::uint8_t* row = pixels + raster.offset(region.x, y);
        bitmap.bytes.insert(bitmap.bytes.end(), row, row + 4 * region.width());
    }
    return bitmap;
}

std::array<std::uint8_t, 4> Bitmap::pixel(int x, int y) const
{
    std::array<std::uint8_t, 4> color{};
    try {
        if (device) {
            device->queue().download(address(x, y), reinterpret_cast<std::byte*>(color.data()), color.size());
            device->queue().synchronize();
        } else {
            std::copy_n(at(x, y), color.size(), color.begin());
        }
    } catch (const DeviceError&) {
        // The next render reports it.
    }
    return color;
}

} // namespace pragmatte
