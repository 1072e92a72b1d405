// DWA on the GPU. Rules in each chunk sort the channels by name: colour is lossy, by a cosine transform as in JPEG,
// alpha is in runs, and the rest is only deflated. The host reads the chunks' headers, and makes a job of each stream.
#pragma once

#include "host/io/codecs/exr_gpu/fetch.h"

#include <span>

namespace pragmatte::exr {

/// Queues the decoding of some chunks into planes, of which the lossy ones are only made if a request wants them, and
/// says in `places` where they are. Returns false for chunks that it does not understand.
bool decode_dwa(Workspace& work, const ExrChunkFile& file, const ExrStorage& storage,
                std::span<const FetchedChunk> chunks, std::span<const PixelRequest> requests,
                std::span<ChannelPlace> places);

} // namespace pragmatte::exr
