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

/// Shares `size` bytes among the threads, in whole megabytes: `work(offset, count)`.
template <class Work>
void share_bytes(std::size_t size, const Work& work)
{
    constexpr std::size_t piece = 1 << 20;
    parallel_for((size + piece - 1) / piece, [&](std::size_t begin, std::size_t end) {
        work(begin * piece, std::min(end * piece, size) - begin * piece);
    });
}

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
    share_bytes(size, [&](std::size_t offset, std::size_t count) {
        std::memcpy(reinterpret_cast<void*>(to + offset), reinterpret_cast<void*>(from + offset), count);
    });
}

void HostQueue::fill_with_zeros(DeviceAddress address, std::size_t size)
{
    share_bytes(size, [&](std::size_t offset, std::size_t count) {
        std::memset(reinterpret_cast<void*>(address + offset), 0, count);
    });
}

EventHandle HostQueue::record()
{
    return std::make_shared<HostEvent>();
}

} // namespace pragmatte
