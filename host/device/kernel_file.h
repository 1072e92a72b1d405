// Kernel source that ships with the program.
#pragma once

#include "host/device/device.h"

#include <string>

namespace pragmatte {

struct KernelFile {
    std::string text;
    Hash hash;
};

/// A resource such as `cuda/kernels/gaussian.cu`, read once, with its quoted includes expanded. An include is looked
/// for beside the file, then from the root of the resources. Throws Error.
const KernelFile& kernel_file(const std::string& resource);

/// The program of one such file. It sees `PRAGMATTE_FLOAT_MODE`, and `__CUDACC__` on CUDA.
Program program_from_file(const std::string& resource, FloatMode float_mode);

} // namespace pragmatte
