// A CPU kernel in this process: a shared object, loaded from memory. It holds no file descriptor.
#pragma once

#include "host/core/device/device.h"

#include <string>

namespace pragmatte {

class CpuModule : public Module {
public:
    using Entry = void (*)(const void* arguments, int block_x, int block_y);

    /// Throws DeviceError.
    explicit CpuModule(const std::string& shared_object);
    ~CpuModule() override;
    CpuModule(const CpuModule&) = delete;
    CpuModule& operator=(const CpuModule&) = delete;

    Entry entry(const std::string& name) const;

private:
    void* library_;
};

} // namespace pragmatte
