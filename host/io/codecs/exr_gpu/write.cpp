#include "host/io/codecs/exr_gpu/write.h"

#include "host/core/device/buffer.h"
#include "host/io/codecs/exr_gpu/workspace.h"
#include "host/io/rows.h"

#include <memory>

namespace pragmatte::exr {
namespace {

/// Below this, a second header costs more than separate codes for the low and the high bytes save.
constexpr std::size_t smallest_split_chunk = 2 << 10;

int segments_in_chunk(const ExrChunkFormat& format)
{
    const std::size_t half = format.chunk_bytes() / 2;
    return 2 * half < smallest_split_chunk ? 1 : 2 * static_cast<int>((half + segment_limit - 1) / segment_limit);
}

/// A segment that does not shrink grows by the header of a stored block.
std::size_t slot_bytes(const ExrChunkFormat& format)
{
    return (format.chunk_bytes() / segments_in_chunk(format) / buffer_alignment + 2) * buffer_alignment;
}

std::size_t scratch_bytes(const ExrChunkFormat& format, const Box& strip)
{
    return format.chunks_in(strip) * (format.chunk_bytes() + segments_in_chunk(format) * slot_bytes(format));
}

std::vector<SourceChannel> sources_of(const ExrChunkFormat& format, std::span<const PixelBlock> blocks,
                                      const Box& strip)
{
    std::vector<SourceChannel> sources;
    for (const OutputChannel& channel : format.channels) {
        const PixelBlock& block = blocks[channel.block];
        const ChannelRow top = row_of(block, channel.component, strip.x, strip.t - 1);
        sources.push_back({reinterpret_cast<const unsigned char*>(top.values), static_cast<int>(size_of(block.type)),
                           static_cast<int>(top.stride), top.stride * block.box.width()});
    }
    return sources;
}

std::shared_ptr<Buffer> encode(Queue& queue, const ExrChunkFormat& format, std::span<const PixelBlock> blocks,
                               const Box& strip)
{
    Workspace work(queue);
    const int chunks = static_cast<int>(format.chunks_in(strip));
    const int segments = chunks * segments_in_chunk(format);
    ZipArguments zip{.channels = work.upload(sources_of(format, blocks, strip)),
                     .channel_count = static_cast<int>(format.channels.size()),
                     .width = strip.width(),
                     .height = strip.height(),
                     .row_bytes = static_cast<unsigned>(format.row_bytes()),
                     .chunk_height = format.chunk_height,
                     .chunk_count = chunks,
                     .segments_in_chunk = segments_in_chunk(format),
                     .rows = work.allocate<unsigned char>(format.row_bytes() * strip.height()),
                     .segments = work.allocate<Segment>(segments),
                     .slots = work.allocate<unsigned char>(slot_bytes(format) * segments),
                     .slot_bytes = static_cast<unsigned>(slot_bytes(format)),
                     .part = format.part.value_or(-1),
                     .first_row = format.first_row + format.box.t - strip.t,
                     .offsets = work.allocate<unsigned long long>(chunks + 1)};
    work.launch("zip", "pack_rows", {strip.height(), blocks_for(strip.width())}, zip);
    work.launch("zip", "deflate_segments", {segments, 1}, zip, deflate_shared_bytes);
    work.launch("zip", "place_chunks", {1, 1}, zip);
    auto output = std::make_shared<Buffer>(queue, work.download(zip.offsets + chunks));
    zip.output = reinterpret_cast<unsigned char*>(output->on_device(Access::Overwrite));
    work.launch("zip", "join_segments", {segments, 1}, zip);
    return output;
}

Hash hash_of_format(const ExrChunkFormat& format)
{
    Hasher hasher;
    hasher.add(format.chunk_height).add(format.first_row).add(format.part.value_or(-1));
    for (const OutputChannel& channel : format.channels)
        hasher.add(channel.block).add(channel.component);
    return hasher.finish();
}

} // namespace

GpuEncoder gpu_encoder(const ExrChunkFormat& format)
{
    const auto shared = std::make_shared<const ExrChunkFormat>(format);
    return {.settings = hash_of_format(format),
            .programs = [] { return std::vector{kernel_program("zip")}; },
            .scratch_bytes = [shared](const Box& strip) { return scratch_bytes(*shared, strip); },
            .encode = [shared](Queue& queue, std::span<const PixelBlock> blocks,
                               const Box& strip) { return encode(queue, *shared, blocks, strip); }};
}

} // namespace pragmatte::exr
