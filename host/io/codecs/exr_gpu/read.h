// Reading EXR on the GPU: the chunks that are needed cross the bus compressed, a block of threads decodes each, and a
// last kernel moves the wanted channels into rasters. Whatever is amiss is left for the CPU's path to read or explain.
#pragma once

#include "host/io/codecs/exr.h"

#include <string>

namespace pragmatte::exr {

/// For a part whose coding is not `Other`.
GpuDecoder gpu_decoder(const std::string& path, const ExrStorage& storage);

} // namespace pragmatte::exr
