#include "tests/codecs/fibre_device.h"

#include "host/core/device/host_queue.h"
#include "host/cpu/fibres.h"
#include "tests/codecs/fibre_kernels.h"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <stdexcept>

namespace pragmatte::test {
namespace {

Memory rubbish(std::size_t size)
{
    Memory memory(new std::byte[size], std::default_delete<std::byte[]>());
    std::memset(memory.get(), 0xcd, size);
    return memory;
}

class FibreQueue final : public HostQueue {
public:
    using HostQueue::HostQueue;

    void upload(const std::byte* host, DeviceAddress to, std::size_t size) override
    {
        uploaded += std::int64_t(size);
        HostQueue::upload(host, to, size);
    }

    void launch(Module&, const Launch& shape, std::span<const std::byte> arguments) override
    {
        const std::lock_guard lock(mutex_);
        for (int y = 0; y < shape.blocks[1]; ++y)
            for (int x = 0; x < shape.blocks[0]; ++x)
                if (!run_kernel_block(shape.entry.c_str(), arguments.data(), x, y, rubbish(shape.shared_bytes).get(),
                                      &fibre_services()))
                    throw std::logic_error("the fibres have no kernel " + shape.entry);
    }

    std::atomic<std::int64_t> uploaded = 0;

private:
    std::mutex mutex_;
};

class FibreDevice final : public Device {
public:
    FibreDevice() { setenv("PRAGMATTE_EXR", "gpu", 1); }

    DeviceKind kind() const override { return DeviceKind::Cuda; }
    std::string name() const override { return "fibres"; }
    std::size_t total_memory() const override { return std::size_t{4} << 30; }
    DeviceCounters counters() const override { return {.bytes_uploaded = queue_.uploaded}; }
    Memory allocate_host(std::size_t size) override { return rubbish(size); }
    Queue& queue() override { return queue_; }
    std::shared_ptr<Module> load(const Program&) override { return std::make_shared<Module>(); }
    bool is_loaded(const Program&) const override { return true; }

private:
    FibreQueue queue_{*this};
};

} // namespace

Device& fibre_device()
{
    static FibreDevice device;
    return device;
}

} // namespace pragmatte::test
