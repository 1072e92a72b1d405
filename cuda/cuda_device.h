// The CUDA back end, on the driver API.
#pragma once

#include "host/core/device/device.h"

#include <memory>

namespace pragmatte {

/// Throws DeviceError with the reason if that GPU cannot be used.
std::unique_ptr<Device> open_cuda_device(int ordinal);

} // namespace pragmatte
