#include "tests/codecs/exr_files.h"

#include "host/core/device/raster.h"
#include "host/io/image_file.h"

#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfTiledOutputPart.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace pragmatte::test {
namespace {

Imf::Header header_of(const ExrPartSpec& part, std::size_t number)
{
    const Box& box = part.box;
    Imf::Header header({{0, 0}, {0, 0}}, {{box.x, 1 - box.t}, {box.r - 1, -box.y}});
    header.setName("part" + std::to_string(number));
    header.setType(part.tile_width > 0 ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
    if (part.tile_width > 0)
        header.setTileDescription({unsigned(part.tile_width), unsigned(part.tile_height)});
    header.compression() = part.compression;
    header.lineOrder() = part.line_order;
    for (const auto& [name, channel] : part.channels)
        header.channels().insert(name, channel);
    return header;
}

Values plane_of(const ExrPartSpec& part, Imf::PixelType type, int channel)
{
    Values plane;
    for (int y = 0; y < part.box.height(); ++y)
        for (int x = 0; x < part.box.width(); ++x) {
            const float value = part.content(x, y, channel);
            plane.push_back(type == Imf::HALF    ? Imath::half(value).bits()
                            : type == Imf::FLOAT ? std::bit_cast<std::uint32_t>(value)
                                                 : std::uint32_t(std::fmod(std::abs(value) * 1e8, 4e9)));
        }
    return plane;
}

Box box_of(const Imf::Header& header)
{
    const Imath::Box2i& data = header.dataWindow();
    const Imath::Box2i& display = header.displayWindow();
    return {data.min.x - display.min.x, display.max.y - data.max.y, data.max.x + 1 - display.min.x,
            display.max.y + 1 - data.min.y};
}

} // namespace

float noise(int x, int y, int channel)
{
    std::uint32_t bits = x * 0x9e3779b1U + y * 0x85ebca6bU + channel * 0xc2b2ae35U;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13) * 0x297a2d39U;
    return float(bits >> 8) / float(1 << 24);
}

float mixed_content(int x, int y, int channel)
{
    const float smooth = 1.5F + std::sin(float(x + 9 * channel) / 17) * std::cos(float(y) / 11);
    const float areas[] = {smooth, 0.25F * float(channel), smooth * (0.97F + 0.06F * noise(x, y, channel)),
                           noise(x % 3, y % 2, channel), 40 * (noise(x, y, channel) - 0.2F)};
    return areas[x / 20 % 5];
}

std::string save_exr(const std::string& path, const std::vector<ExrPartSpec>& parts)
{
    std::vector<Imf::Header> headers;
    headers.reserve(parts.size());
    for (const ExrPartSpec& part : parts)
        headers.push_back(header_of(part, headers.size()));
    Imf::MultiPartOutputFile file(path.c_str(), headers.data(), int(headers.size()));
    for (int number = 0; number < std::ssize(parts); ++number) {
        const ExrPartSpec& part = parts[number];
        std::vector<Values> planes;
        Imf::FrameBuffer slices;
        for (const auto& [name, channel] : part.channels) {
            planes.push_back(plane_of(part, channel.type, int(planes.size())));
            slices.insert(name, Imf::Slice::Make(channel.type, planes.back().data(), headers[number].dataWindow(), 4));
        }
        if (part.tile_width > 0) {
            Imf::TiledOutputPart output(file, number);
            output.setFrameBuffer(slices);
            output.writeTiles(0, output.numXTiles() - 1, 0, output.numYTiles() - 1);
        } else {
            Imf::OutputPart output(file, number);
            output.setFrameBuffer(slices);
            output.writePixels(part.box.height());
        }
    }
    return path;
}

Values read_with_openexr(const std::string& path, const Wanted& wanted)
{
    Imf::MultiPartInputFile file(path.c_str(), 0);
    Imf::InputPart part(file, wanted.part);
    const Imath::Box2i window = part.header().dataWindow();
    const Box box = box_of(part.header());
    const std::size_t components = wanted.channels.size();
    Values all(components * box.area());
    Imf::FrameBuffer slices;
    for (std::size_t component = 0; component < components; ++component)
        slices.insert(wanted.channels[component],
                      Imf::Slice::Make(wanted.type == PixelType::Half ? Imf::HALF : Imf::FLOAT, &all[component], window,
                                       4 * components, 0, 1, 1, component == 3 ? 1 : 0));
    part.setFrameBuffer(slices);
    part.readPixels(window.min.y, window.max.y);

    const Box region = intersect(box, wanted.region);
    Values values;
    for (int y = region.y; y < region.t; ++y) {
        const std::uint32_t* row = &all[components * ((box.t - 1 - y) * box.width() + region.x - box.x)];
        values.insert(values.end(), row, row + components * region.width());
    }
    return values;
}

std::optional<Values> read_on_gpu(Device& gpu, const std::string& path, const Wanted& wanted)
{
    const auto file = open_image(path);
    const int components = int(wanted.channels.size());
    const Box region = intersect(file->header.parts[wanted.part], wanted.region);
    const Raster raster = Raster::allocate(gpu.queue(), region, wanted.type, components);
    PixelRequest request{.block = block_on_device(raster, Access::Overwrite), .opaque = true};
    const Imf::ChannelList stored = Imf::MultiPartInputFile(path.c_str(), 0).header(wanted.part).channels();
    int index = 0;
    for (auto channel = stored.begin(); channel != stored.end(); ++channel, ++index)
        for (int component = 0; component < components; ++component)
            if (wanted.channels[component] == channel.name())
                request.channels[component] = index;
    if (!file->gpu_decoder(wanted.part) || !file->read_on_gpu(gpu.queue(), {wanted.part, 1, {&request, 1}}))
        return std::nullopt;

    Values values(components * region.area());
    const std::byte* bytes = raster.buffer->on_host(Access::Read);
    for (std::size_t number = 0; number < values.size(); ++number)
        std::memcpy(&values[number], bytes + number * size_of(wanted.type), size_of(wanted.type));
    return values;
}

} // namespace pragmatte::test
