// Choosing a device. The CUDA driver and NVRTC are loaded at run time, so one build runs with or without a GPU.
#pragma once

#include "host/core/device/device.h"
#include "host/core/device/device_options.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

/// `auto`, `cpu`, `cuda` or `cuda:N`. Only `auto` falls back to the CPU, and warns why unless the machine has no NVIDIA
/// driver at all: the others throw DeviceError with the reason. Anything else throws std::invalid_argument.
std::unique_ptr<Device> open_device(std::string_view choice, const DeviceOptions& options = {});

/// A line for each GPU. Throws DeviceError with the reason if there is no driver.
std::vector<std::string> describe_cuda_devices();

/// Such as `sm_90`, for each GPU that `auto` would accept.
std::vector<std::string> targets_of_usable_gpus();

/// Such as `NVRTC 13.0`. Throws DeviceError with the reason if it cannot be loaded.
std::string cuda_compiler_version();

/// Compiles to machine code for a compute capability (90 is sm_90). Throws Error if the program does not compile.
std::string compile_for_cuda(const Program& program, int architecture = 90);

} // namespace pragmatte
