#include "host/core/device/host_queue.h"

#include "host/core/base/parallel.h"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace pragmatte {
namespace {

class HostEvent final : public Event {
public:
    void wait() const override {}

    double seconds_since(const Event& earlier) const override
    {
        return std::chrono::duration<double>(time_ - static_cast<const HostEvent&>(earlier).time_).count();
    }

private:
    std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

} // namespace

void HostQueue::upload(const std::byte* host, DeviceAddress to, std::size_t size)
{
    copy(reinterpret_cast<DeviceAddress>(host), to, size);
}

void HostQueue::download(DeviceAddress from, std::byte* host, std::size_t size)
{
    copy(from, reinterpret_cast<DeviceAddress>(host), size);
}

void HostQueue::copy(DeviceAddress from, DeviceAddress to, std::size_t size)
{
    constexpr std::size_t piece = 1 << 20;
    parallel_for((size + piece - 1) / piece, [&](std::size_t begin, std::size_t end) {
        std::memcpy(reinterpret_cast<void*>(to + begin * piece), reinterpret_cast<void*>(from + begin * piece),
                    std::min(end * piece, size) - begin * piece);
    });
}

void HostQueue::fill_with_zeros(DeviceAddress address, std::size_t size)
{
    std::fill_n(reinterpret_cast<std::byte*>(address), size, std::byte{});
}

EventHandle HostQueue::record()
{
    return std::make_shared<HostEvent>();
}

} // namespace pragmatte
