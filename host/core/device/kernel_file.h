// Kernel source that ships with the program.
#pragma once

#include "host/core/device/device.h"

#include <string>
#include <vector>

namespace pragmatte {

struct KernelFile {
    std::string text;
    Hash hash;
};

/// Resources such as `cuda/kernels/gaussian.cu` as one text, read once, with their quoted includes expanded. An include
/// is looked for beside the file, then from the root of the resources. Throws Error.
const KernelFile& kernel_files(const std::vector<std::string>& resources);

/// The line that defines `PRAGMATTE_FLOAT_MODE`, with which every program starts.
std::string float_mode_macro(FloatMode float_mode);

/// The program of one such file. It sees `PRAGMATTE_FLOAT_MODE`, and `__CUDACC__` on CUDA.
Program program_from_file(const std::string& resource, FloatMode float_mode);

} // namespace pragmatte
