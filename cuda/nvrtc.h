// Compiling kernels to a GPU's machine code.
#pragma once

#include "host/core/device/toolchain.h"

namespace pragmatte {

/// For a compute capability (90 is sm_90). The caller supplies `open`. NVRTC is only loaded when it is needed.
Toolchain nvrtc_toolchain(int architecture);

} // namespace pragmatte
