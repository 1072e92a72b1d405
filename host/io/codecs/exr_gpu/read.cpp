#include "host/io/codecs/exr_gpu/read.h"

#include "host/io/codecs/exr_gpu/dwa.h"
#include "host/io/codecs/exr_gpu/fetch.h"
#include "host/io/rows.h"

#include <algorithm>
#include <memory>

namespace pragmatte::exr {
namespace {

/// A part is read in bands of about this much before compression, which bounds the scratch memory. A 4K frame of four
/// halves is one band.
constexpr std::size_t band_bytes = 72 << 20;

/// The rows of whole chunks in a band that is so wide.
int band_height(const ExrStorage& storage, const ExrChunkGrid& grid)
{
    const std::size_t chunk_row = storage.pixel_bytes() * grid.box().width() * grid.chunk_height();
    const auto rows = std::clamp<std::size_t>(band_bytes / chunk_row, 1, grid.rows());
    return static_cast<int>(rows) * grid.chunk_height();
}

std::size_t scratch_bytes(const ExrStorage& storage, const Box& region)
{
    const ExrChunkGrid grid(storage, region);
    const std::size_t band = storage.pixel_bytes() * grid.box().width() * band_height(storage, grid);
    // The chunks before and after, and then PIZ's lists of symbols or DWA's streams.
    const int copies = storage.coding == ExrCoding::None  ? 1
                       : storage.coding == ExrCoding::Zip ? 2
                       : storage.coding == ExrCoding::Piz ? 3
                                                          : 4;
    return copies * band;
}

std::vector<Program> programs_for(ExrCoding coding)
{
    std::vector<Program> programs{kernel_program("unpack")};
    if (coding == ExrCoding::Zip || coding == ExrCoding::Dwa)
        programs.push_back(kernel_program("inflate"));
    if (coding == ExrCoding::Piz || coding == ExrCoding::Dwa)
        programs.push_back(kernel_program(coding == ExrCoding::Piz ? "piz" : "dwa"));
    return programs;
}

/// The planes are in the order of the channels.
std::vector<ChannelPlace> places_of(const ExrStorage& storage)
{
    std::vector<ChannelPlace> places;
    unsigned offset = 0;
    for (const StoredChannel& channel : storage.channels) {
        const ValueType type = channel.is_integer                ? ValueType::Uint
                               : channel.type == PixelType::Half ? ValueType::Half
                                                                 : ValueType::Float;
        places.push_back({type, offset, offset, false});
        offset += size_of(channel.type);
    }
    return places;
}

void decode_zip(Workspace& work, std::span<const FetchedChunk> chunks)
{
    std::vector<InflateJob> jobs;
    for (const FetchedChunk& chunk : chunks)
        jobs.push_back({chunk.packed, chunk.decoded, static_cast<unsigned>(chunk.raw_size), true});
    work.run("inflate", "inflate_streams", jobs);
}

void decode_piz(Workspace& work, const ExrStorage& storage, std::span<const FetchedChunk> chunks)
{
    std::vector<unsigned char> sizes;
    sizes.reserve(storage.channels.size());
    for (const StoredChannel& channel : storage.channels)
        sizes.push_back(size_of(channel.type));
    const unsigned char* value_sizes = work.upload(sizes);
    std::vector<std::size_t> rooms;
    for (const FetchedChunk& chunk : chunks)
        rooms.push_back(sizeof(unsigned short) * symbol_room(chunk.raw_size / 2));
    const std::vector<unsigned char*> symbols = work.allocate_each(rooms);

    std::vector<PizJob> jobs;
    for (const FetchedChunk& chunk : chunks) {
        const HuffmanJob values{chunk.packed, reinterpret_cast<unsigned short*>(chunk.decoded),
                                static_cast<unsigned>(chunk.raw_size / 2),
                                reinterpret_cast<unsigned short*>(symbols[jobs.size()])};
        jobs.push_back({values, chunk.box.width(), chunk.box.height(), value_sizes, static_cast<int>(sizes.size())});
    }
    work.run("piz", "decode_piz_chunks", jobs);
}

/// Gives each request its share of the grid's chunks.
void unpack(Workspace& work, const ExrStorage& storage, const ExrChunkGrid& grid, std::span<const FetchedChunk> chunks,
            std::span<const ChannelPlace> places, std::span<const PixelRequest> requests)
{
    const ChunkLayout layout = storage.coding == ExrCoding::Zip ? ChunkLayout::SplitRows : ChunkLayout::Planes;
    std::vector<DecodedChunk> decoded;
    for (const FetchedChunk& chunk : chunks)
        decoded.push_back({chunk.is_stored() ? chunk.packed.bytes : chunk.decoded,
                           chunk.is_stored() ? ChunkLayout::Rows : layout, chunk.box.width(), chunk.box.height()});
    const DecodedChunk* table = work.upload(decoded);

    for (const PixelRequest& request : requests) {
        const PixelBlock& block = request.block;
        const Box box = intersect(block.box, grid.box());
        if (box.empty())
            continue;
        UnpackArguments arguments{.chunks = table,
                                  .chunk_columns = grid.columns(),
                                  .chunk_width = grid.chunk_width(),
                                  .chunk_height = grid.chunk_height(),
                                  .chunk_pixel_bytes = static_cast<unsigned>(storage.pixel_bytes()),
                                  .left = box.x - grid.box().x,
                                  .top = grid.box().t - box.t,
                                  .width = box.width(),
                                  .pixels = block.at(box.x, box.t - 1),
                                  .raster_width = block.box.width(),
                                  .components = block.components,
                                  .is_half = block.type == PixelType::Half,
                                  .opaque = request.opaque};
        for (int component = 0; component < block.components; ++component)
            if (request.channels[component] != no_channel)
                arguments.channels[component] = places[request.channels[component]];
        work.launch("unpack", "unpack_pixels", {box.height(), blocks_for(box.width())}, arguments);
    }
}

bool read_band(Queue& queue, const ExrChunkFile& file, const ExrStorage& storage, const Box& band, const ReadJob& job)
{
    Workspace work(queue);
    const ExrChunkGrid grid(storage, band);
    const auto chunks = fetch_chunks(work, file, grid);
    if (!chunks)
        return false;
    std::vector<FetchedChunk> compressed = *chunks;
    std::erase_if(compressed, [](const FetchedChunk& chunk) { return chunk.is_stored(); });

    std::vector<ChannelPlace> places = places_of(storage);
    if (storage.coding == ExrCoding::Zip)
        decode_zip(work, compressed);
    else if (storage.coding == ExrCoding::Piz)
        decode_piz(work, storage, compressed);
    else if (!compressed.empty() && !decode_dwa(work, file, storage, compressed, job.requests, places))
        return false;
    unpack(work, storage, grid, *chunks, places, job.requests);
    return work.succeeded();
}

bool read(Queue& frame_queue, const std::string& path, const ExrStorage& storage, const ReadJob& job)
{
    // A frame's files are read side by side, and one file's chunks do not fill a GPU, so each gets a queue of its own.
    const std::shared_ptr<Queue> queue = frame_queue.device().lease_queue();
    queue->follow(*frame_queue.record());
    const ExrChunkFile file(path, storage, job.part);
    const ExrChunkGrid grid(storage, requested_box(job.requests));
    const Box& box = grid.box();
    const int height = band_height(storage, grid);
    for (int top = box.t; top > box.y; top -= height) {
        job.cancellation.check();
        if (!read_band(*queue, file, storage, {box.x, std::max(box.y, top - height), box.r, top}, job))
            return false;
    }
    return true;
}

} // namespace

GpuDecoder gpu_decoder(const std::string& path, const ExrStorage& storage)
{
    const auto shared = std::make_shared<const ExrStorage>(storage);
    return {.is_exact = storage.coding != ExrCoding::Dwa,
            .programs = [coding = storage.coding] { return programs_for(coding); },
            .scratch_bytes = [shared](const Box& region) { return scratch_bytes(*shared, region); },
            .decode = [path, shared](Queue& queue, const ReadJob& job) { return read(queue, path, *shared, job); }};
}

} // namespace pragmatte::exr
