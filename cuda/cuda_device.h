// The CUDA back end, on the driver API.
#pragma once

#include "host/core/device/device.h"
#include "host/core/device/device_options.h"

#include <memory>

namespace pragmatte {

/// Throws DeviceError with the reason if that GPU cannot be used.
std::unique_ptr<Device> open_cuda_device(int ordinal, const DeviceOptions& options = {});

/// Throws DeviceError with the reason unless that GPU can be used, and NVRTC or a pack can give it kernels.
void require_cuda_kernels(int ordinal, const DeviceOptions& options);

} // namespace pragmatte
