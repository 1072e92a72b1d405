// Pixels in memory.
#pragma once

#include "host/core/device/buffer.h"
#include "host/core/image/box.h"
#include "host/core/image/pixel_type.h"

#include <array>
#include <memory>

namespace pragmatte {

/// A raster as a kernel argument: `Storage` in ops/include/storage.cuh.
struct RasterArgument {
    DeviceAddress pixels = 0;
    Box box;
};

/// A box of pixels with 1 or 4 interleaved components, in rows without padding, the bottom row first. Copies share the
/// pixels. An empty box has no buffer.
struct Raster {
    Box box;
    PixelType type = PixelType::Float;
    int components = 4;
    std::shared_ptr<Buffer> buffer;

    /// The content is undefined.
    static Raster allocate(Queue& queue, const Box& box, PixelType type = PixelType::Float, int components = 4);

    std::size_t pixel_bytes() const { return size_of(type) * components; }
    std::size_t row_bytes() const { return pixel_bytes() * box.width(); }
    std::size_t bytes() const { return buffer ? buffer->size() : row_bytes() * box.height(); }
    /// Where a pixel of the box starts in the buffer.
    std::size_t offset(int x, int y) const { return row_bytes() * (y - box.y) + pixel_bytes() * (x - box.x); }

    RasterArgument argument(Access access) const;
    /// One pixel as floats, 0 outside the box. It brings the raster to the host; for probes, not for loops.
    std::array<float, 4> at(int x, int y) const;
};

} // namespace pragmatte
