#include "host/io/codecs/exr_gpu/fetch.h"

#include <algorithm>
#include <array>

namespace pragmatte::exr {
namespace {

/// Chunks are read as one extent across gaps of up to this, which is more than the header between two of them.
constexpr std::size_t longest_gap = 32;

struct Extent {
    std::uint64_t offset = 0;
    std::size_t size = 0;
};

/// Copies from a file to the device through a few small pieces of pinned memory, which stay in the processor's cache.
/// One is read while the others are on the bus.
class Ring {
public:
    Ring(Workspace& work, const unsigned char* to)
        : queue_(work.queue()), pieces_(work.allocate_host(piece_count * piece_bytes)),
          to_(reinterpret_cast<DeviceAddress>(to))
    {
    }

    bool append(const ExrChunkFile& file, Extent extent)
    {
        while (extent.size > 0) {
            if (filled_ == 0 && sent_[piece_])
                sent_[piece_]->wait();
            const std::size_t size = std::min(extent.size, piece_bytes - filled_);
            if (!file.read(extent.offset, {pieces_ + piece_ * piece_bytes + filled_, size}))
                return false;
            extent = {extent.offset + size, extent.size - size};
            filled_ += size;
            if (filled_ == piece_bytes)
                send();
        }
        return true;
    }

    void send()
    {
        if (filled_ == 0)
            return;
        queue_.upload(pieces_ + piece_ * piece_bytes, to_, filled_);
        sent_[piece_] = queue_.record();
        to_ += filled_;
        filled_ = 0;
        piece_ = (piece_ + 1) % piece_count;
    }

private:
    static constexpr std::size_t piece_bytes = 1 << 20;
    static constexpr std::size_t piece_count = 4;

    Queue& queue_;
    std::byte* pieces_;
    DeviceAddress to_;
    std::array<EventHandle, piece_count> sent_;
    std::size_t piece_ = 0;
    std::size_t filled_ = 0;
};

} // namespace

std::optional<std::vector<FetchedChunk>> fetch_chunks(Workspace& work, const ExrChunkFile& file,
                                                      const ExrChunkGrid& grid)
{
    std::vector<FetchedChunk> chunks;
    std::vector<Extent> extents;
    // For each chunk: where it starts among the fetched bytes, and what it needs for its pixels.
    std::vector<std::size_t> starts;
    std::vector<std::size_t> rooms;
    std::size_t total = 0;
    for (std::size_t index = 0; index < grid.size(); ++index) {
        const std::optional<ExrChunk> chunk = file.find(grid[index]);
        if (!chunk)
            return std::nullopt;
        if (extents.empty() || chunk->offset - (extents.back().offset + extents.back().size) > longest_gap)
            extents.push_back({chunk->offset, 0});
        Extent& extent = extents.back();
        const std::size_t added = chunk->offset + chunk->packed_size - (extent.offset + extent.size);
        extent.size += added;
        total += added;
        chunks.push_back({*chunk});
        starts.push_back(total - chunk->packed_size);
        rooms.push_back(chunk->is_stored() ? 0 : chunk->raw_size);
    }

    const unsigned char* packed = work.allocate<unsigned char>(total);
    Ring ring(work, packed);
    if (!std::ranges::all_of(extents, [&](const Extent& extent) { return ring.append(file, extent); }))
        return std::nullopt;
    ring.send();
    const std::vector<unsigned char*> decoded = work.allocate_each(rooms);
    for (std::size_t index = 0; index < chunks.size(); ++index) {
        chunks[index].packed = {packed + starts[index], static_cast<unsigned>(chunks[index].packed_size)};
        chunks[index].decoded = decoded[index];
    }
    return chunks;
}

} // namespace pragmatte::exr
