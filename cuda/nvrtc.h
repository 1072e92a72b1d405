// Compiling kernels to a GPU's machine code.
#pragma once

#include "host/core/device/module_cache.h"

namespace pragmatte {

/// For a compute capability (90 is sm_90). The caller supplies `open`.
Toolchain nvrtc_toolchain(int architecture);

/// Throws DeviceError unless NVRTC is there and can compile for that GPU.
void require_nvrtc_for(int architecture);

} // namespace pragmatte
