#include "host/core/device/raster.h"

#include "host/core/base/error.h"

#include <fmt/core.h>

namespace pragmatte {

Raster Raster::allocate(Queue& queue, const Box& box, PixelType type, int components)
{
    Raster raster{box.empty() ? Box{} : box, type, components, nullptr};
    if (const Device& device = queue.device(); raster.bytes() > device.total_memory())
        throw OutOfMemory(fmt::format("an image of {} × {} pixels does not fit in the {} MB of {}", box.width(),
                                      box.height(), device.total_memory() >> 20, device.name()));
    if (!box.empty())
        raster.buffer = std::make_shared<Buffer>(queue, raster.bytes());
    return raster;
}

RasterArgument Raster::argument(Access access) const
{
    return buffer ? RasterArgument{buffer->on_device(access), box} : RasterArgument{};
}

std::array<float, 4> Raster::at(int x, int y) const
{
    std::array<float, 4> pixel{};
    if (!box.contains(x, y))
        return pixel;
    const std::byte* bytes = buffer->on_host(Access::Read) + offset(x, y);
    for (int component = 0; component < components; ++component)
        pixel[component] = to_float(bytes + component * size_of(type), type);
    return pixel;
}

} // namespace pragmatte
