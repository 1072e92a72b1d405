#include "host/io/thumbnail.h"

#include "host/core/image/channels.h"
#include "host/io/image_file.h"
#include "host/io/rows.h"
#include "host/io/sequence.h"

#include <algorithm>
#include <cmath>

namespace pragmatte {
namespace {

constexpr std::int64_t band_pixels = 1 << 24;

std::shared_ptr<const ImageFile> open_middle_frame(const std::string& path)
{
    const FramePattern pattern = FramePattern::for_reading(path);
    const std::vector<int> frames = pattern.frames_on_disk();
    return open_image(frames.empty() ? path : pattern.path(frames[frames.size() / 2]));
}

/// The first layer, with a lone channel as grey.
std::pair<int, PixelRequest> first_layer(const ImageHeader& header)
{
    std::vector<std::string> names;
    names.reserve(header.channels.size());
    for (const FileChannel& channel : header.channels)
        names.push_back(channel.name);
    const ChannelGroup group = group_channels(names).front();
    const FileChannel* first = nullptr;
    PixelRequest request{.opaque = true};
    for (int component = 0; component < 4; ++component) {
        const FileChannel* channel = header.find(group.channels[component]);
        first = first ? first : channel;
        if (channel && channel->part == first->part)
            request.channels[component] = channel->index;
    }
    if (std::count(request.channels.begin(), request.channels.end(), no_channel) == 3)
        request.channels = {first->index, first->index, first->index, no_channel};
    request.block.type = first->type;
    return {first->part, request};
}

/// Log footage is left flat, which shows all of it.
std::uint8_t for_display(float value, FileEncoding encoding)
{
    value = std::min(value, 1.0f);
    if (encoding == FileEncoding::Float)
        value = value <= 0.0031308f ? value * 12.92f : 1.055f * std::pow(value, 1 / 2.4f) - 0.055f;
    return static_cast<std::uint8_t>(std::lrint(value * 255));
}

/// Adds a block's colour to the sums of the thumbnail's pixels.
void accumulate(const PixelBlock& block, const ImageHeader& header, const Thumbnail& thumbnail,
                std::vector<float>& sums)
{
    const Box box = intersect(block.box, header.format.box());
    std::vector<std::array<float, 4>> row(box.width());
    for (int y = box.y; y < box.t; ++y) {
        for (int component = 0; component < 4; ++component)
            copy_row(row_of(block, component, box.x, y), box.width(), reinterpret_cast<std::byte*>(&row[0][component]),
                     PixelType::Float, sizeof row[0]);
        const std::int64_t line = std::int64_t{header.format.height - 1 - y} * thumbnail.height / header.format.height;
        for (int x = box.x; x < box.r; ++x) {
            const std::array<float, 4>& color = row[x - box.x];
            const float weight = header.alpha == AlphaMode::Straight ? color[3] : 1;
            float* sum = &sums[3 * (line * thumbnail.width + std::int64_t{x} * thumbnail.width / header.format.width)];
            for (int component = 0; component < 3; ++component)
                sum[component] += color[component] > 0 ? std::min(color[component], 4.0f) * weight : 0;
        }
    }
}

/// How many of `size` pixels fall into one of `count`.
int share(int index, int count, int size)
{
    const auto start = [&](std::int64_t at) { return (at * size + count - 1) / count; };
    return static_cast<int>(start(index + 1) - start(index));
}

} // namespace

Thumbnail make_thumbnail(const std::string& path, int size, const Cancellation& cancellation)
{
    const auto file = open_middle_frame(path);
    const ImageHeader& header = file->header;
    const Format& format = header.format;
    const double width = format.width * format.pixel_aspect;
    const double scale = std::min({size / std::max<double>(width, format.height), format.width / width, 1.0});
    Thumbnail thumbnail{std::max(1, static_cast<int>(std::lround(width * scale))),
                        std::max(1, static_cast<int>(std::lround(format.height * scale)))};

    auto [part, request] = first_layer(header);
    const Box box = intersect(header.parts[part], format.box());
    const int band = static_cast<int>(band_pixels / std::max(box.width(), 1));
    std::vector<float> sums(std::size_t{3} * thumbnail.width * thumbnail.height);
    std::vector<std::byte> pixels;
    for (int top = box.t; top > box.y; top -= band) {
        request.block.box = {box.x, std::max(box.y, top - band), box.r, top};
        pixels.resize(request.block.bytes());
        request.block.pixels = pixels.data();
        file->read({part, header.movie_frames / 2 + 1, {&request, 1}, cancellation});
        accumulate(request.block, header, thumbnail, sums);
    }

    const float* sum = sums.data();
    for (int y = 0; y < thumbnail.height; ++y)
        for (int x = 0; x < thumbnail.width; ++x) {
            const float area = static_cast<float>(share(x, thumbnail.width, format.width)) *
                               static_cast<float>(share(y, thumbnail.height, format.height));
            for (int component = 0; component < 3; ++component)
                thumbnail.rgba.push_back(for_display(*sum++ / area, header.encoding));
            thumbnail.rgba.push_back(255);
        }
    return thumbnail;
}

} // namespace pragmatte
