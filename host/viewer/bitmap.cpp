#include "host/viewer/bitmap.h"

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

} // namespace pragmatte
