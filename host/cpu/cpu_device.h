// The CPU back end: kernels are built for this machine's vector unit by clang++ or g++, and run on all threads.
#pragma once

#include "host/core/device/device.h"
#include "host/core/device/device_options.h"

#include <memory>

namespace pragmatte {

std::unique_ptr<Device> open_cpu_device(const DeviceOptions& options = {});

} // namespace pragmatte
