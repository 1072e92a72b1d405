// Bringing a file's chunks to the GPU, still compressed.
#pragma once

#include "host/io/codecs/exr_chunk_file.h"
#include "host/io/codecs/exr_gpu/workspace.h"

#include <optional>
#include <vector>

namespace pragmatte::exr {

struct FetchedChunk : ExrChunk {
    /// On the device.
    Packed packed{};
    /// Room there for `raw_size` bytes, unless it is stored.
    unsigned char* decoded = nullptr;
};

/// The chunks of a grid, in its order, or nothing if one cannot be read. Their copies may still be in the queue.
std::optional<std::vector<FetchedChunk>> fetch_chunks(Workspace& work, const ExrChunkFile& file,
                                                      const ExrChunkGrid& grid);

} // namespace pragmatte::exr
