// What a device is opened with.
#pragma once

#include "host/core/device/kernel_pack.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace pragmatte {

struct DeviceOptions {
    /// They are expected to hold every kernel that the work needs: the first that they lack gets a warning.
    std::vector<std::shared_ptr<const KernelPack>> packs;
    /// Any thread may call it.
    std::function<void(const std::string&)> warn = [](const std::string&) {};
};

} // namespace pragmatte
