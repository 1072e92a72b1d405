#include "host/cpu/cpu_device.h"

#include "host/core/base/parallel.h"
#include "host/core/device/block_pool.h"
#include "host/cpu/compiler.h"

#include <unistd.h>

#include <chrono>
#include <cstring>
#include <fstream>

namespace pragmatte {
namespace {

/// The machine's, or less in a container.
std::size_t usable_memory()
{
    const std::size_t physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    std::size_t limit = 0;
    std::ifstream("/sys/fs/cgroup/memory.max") >> limit;
    return limit > 0 ? std::min(physical, limit) : physical;
}

class CpuDevice final : public Device {
public:
    DeviceKind kind() const override { return DeviceKind::Cpu; }
    std::string name() const override { return "cpu"; }
    std::size_t total_memory() const override { return total_memory_; }

    DeviceCounters counters() const override
    {
        return {.kernels_compiled = modules_.compiled(),
                .kernels_launched = launched_,
                .bytes_in_use = pool_.meter().in_use(),
                .peak_bytes = pool_.meter().peak()};
    }

    Memory allocate(std::size_t size) override { return pool_.allocate(size); }
    Memory allocate_host(std::size_t size) override { return pool_.allocate(size); }
    void upload(const std::byte* host, std::byte* device, std::size_t size) override
    {
        std::memcpy(device, host, size);
    }
    void download(const std::byte* device, std::byte* host, std::size_t size) override
    {
        std::memcpy(host, device, size);
    }

    void copy(DeviceAddress from, DeviceAddress to, std::size_t size) override
    {
        constexpr std::size_t piece = 1 << 20;
        parallel_for((size + piece - 1) / piece, [&](std::size_t begin, std::size_t end) {
            std::memcpy(reinterpret_cast<void*>(to + begin * piece), reinterpret_cast<void*>(from + begin * piece),
                        std::min(end * piece, size) - begin * piece);
        });
    }

    void fill_with_zeros(DeviceAddress address, std::size_t size) override
    {
        std::memset(reinterpret_cast<void*>(address), 0, size);
    }

    std::shared_ptr<Module> load(const Program& program) override { return modules_.load(program); }
    bool is_loaded(const Program& program) const override { return modules_.is_loaded(program); }

    void launch(Module& module, const Launch& shape, std::span<const std::byte> arguments) override
    {
        const CpuModule::Entry entry = static_cast<CpuModule&>(module).entry(shape.entry);
        const std::size_t columns = shape.blocks[0];
        ++launched_;
        parallel_for(columns * shape.blocks[1], [&](std::size_t begin, std::size_t end) {
            for (std::size_t block = begin; block < end; ++block) {
                if (shape.cancellation)
                    shape.cancellation->check();
                entry(arguments.data(), static_cast<int>(block % columns), static_cast<int>(block / columns));
            }
        });
    }

    void synchronize() override {}

    double time(const std::function<void()>& work) override
    {
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

private:
    std::size_t total_memory_ = usable_memory();
    BlockPool pool_;
    ModuleCache modules_{cpu_toolchain()};
    std::atomic<std::int64_t> launched_ = 0;
};

} // namespace

std::unique_ptr<Device> open_cpu_device()
{
    return std::make_unique<CpuDevice>();
}

} // namespace pragmatte
