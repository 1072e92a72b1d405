// A device that runs nothing. Rendering on it finds every program that a real device of its kind would compile, those
// of primitives and raw kernels too, and needs no such device.
#pragma once

#include "host/core/device/device.h"

#include <functional>
#include <memory>

namespace pragmatte {

/// `meet` is called once for each program, and may compile it. The pixels are all 0.
std::unique_ptr<Device> open_dry_run(DeviceKind kind, std::function<void(const Program&)> meet);

} // namespace pragmatte
