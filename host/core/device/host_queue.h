// The part of a queue that is the same for every device whose memory is the host's, and whose work is done at once.
#pragma once

#include "host/core/device/device.h"

namespace pragmatte {

class HostQueue : public Queue {
public:
    explicit HostQueue(Device& device) : device_(device) {}

    Device& device() const override { return device_; }

    Memory allocate(std::size_t size) override { return device_.allocate_host(size); }
    void upload(const std::byte* host, DeviceAddress to, std::size_t size) override;
    void download(DeviceAddress from, std::byte* host, std::size_t size) override;
    void copy(DeviceAddress from, DeviceAddress to, std::size_t size) override;
    void fill_with_zeros(DeviceAddress address, std::size_t size) override;

    EventHandle record() override;
    void follow(const Event&) override {}

private:
    Device& device_;
};

} // namespace pragmatte
