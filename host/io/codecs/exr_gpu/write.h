// Making ZIP chunks on the GPU, laid out there as the file has them, so that one copy and one write finish a strip.
#pragma once

#include "host/io/codecs/exr_chunk_format.h"

namespace pragmatte::exr {

/// Each channel must have the type of its block.
GpuEncoder gpu_encoder(const ExrChunkFormat& format);

} // namespace pragmatte::exr
