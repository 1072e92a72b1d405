#include "host/core/device/buffer.h"

namespace pragmatte {

Buffer::Buffer(Device& device, std::size_t size) : device_(device), size_(size) {}

Buffer::Buffer(Device& device, std::span<std::byte> memory)
    : device_(device), size_(memory.size()), host_memory_(memory.data(), [](std::byte*) {}), device_stale_(true)
{
}

std::byte* Buffer::on_host(Access access)
{
    const std::lock_guard lock(mutex_);
    if (!host_memory_)
        host_memory_ = device_.allocate_host(size_);
    if (host_stale_ && access != Access::Overwrite)
        device_.download(device_memory_.get(), host_memory_.get(), size_);
    host_stale_ = false;
    device_stale_ = device_stale_ || access != Access::Read;
    return host_memory_.get();
}

DeviceAddress Buffer::on_device(Access access)
{
    if (device_.kind() == DeviceKind::Cpu)
        return reinterpret_cast<DeviceAddress>(on_host(access));
    const std::lock_guard lock(mutex_);
    if (!device_memory_)
        device_memory_ = device_.allocate(size_);
    if (device_stale_ && access != Access::Overwrite)
        device_.upload(host_memory_.get(), device_memory_.get(), size_);
    device_stale_ = false;
    host_stale_ = host_stale_ || access != Access::Read;
    return reinterpret_cast<DeviceAddress>(device_memory_.get());
}

void Buffer::discard()
{
    const std::lock_guard lock(mutex_);
    host_stale_ = device_stale_ = false;
}

void Buffer::move_to_device()
{
    if (device_.kind() == DeviceKind::Cpu)
        return;
    on_device(Access::Modify);
    const std::lock_guard lock(mutex_);
    host_memory_.reset();
}

} // namespace pragmatte
