// From CUDA to an OpenGL texture without the host.
#pragma once

#include "cuda/cuda_queue.h"

namespace pragmatte {

/// See Device::link_texture.
std::unique_ptr<TextureLink> link_texture(const SharedContext& context, CUdevice device, unsigned texture);

} // namespace pragmatte
