#include "cuda/cuda_device.h"

#include "cuda/cuda_queue.h"
#include "cuda/devices.h"
#include "cuda/nvrtc.h"
#include "cuda/requirements.h"
#include "cuda/texture_link.h"
#include "host/core/device/block_pool.h"
#include "host/core/device/module_cache.h"

#include <fmt/core.h>

#include <deque>

namespace pragmatte {
namespace {

Toolchain toolchain_for(const SharedContext& context, int architecture)
{
    Toolchain toolchain = nvrtc_toolchain(architecture);
    toolchain.open = [context](const std::string& binary) { return std::make_shared<CudaModule>(context, binary); };
    return toolchain;
}

/// The driver's own allocator clears pages one block after another, while a batch's first frames all wait. So each
/// thread faults its own in. A block that the driver will not pin still works, with slower copies.
BlockPool pinned_pool(const SharedContext& context)
{
    const auto pin = [context](std::span<std::byte> block) {
        for (std::size_t at = 0; at < block.size(); at += BlockPool::page)
            block[at] = {};
        context->enter().pin(block.data(), block.size(), 0);
    };
    return {pin, [context](std::span<std::byte> block) { context->enter().unpin(block.data()); }};
}

class CudaDevice final : public Device {
public:
    CudaDevice(GpuDescription gpu, const DeviceOptions& options)
        : gpu_(std::move(gpu)), modules_(toolchain_for(context_, gpu_.architecture), options)
    {
    }

    DeviceKind kind() const override { return DeviceKind::Cuda; }
    std::string name() const override { return gpu_.name; }
    std::size_t total_memory() const override { return gpu_.memory; }

    std::size_t available_memory() const override
    {
        const Driver& api = context_->enter();
        std::size_t free = 0;
        std::size_t total = 0;
        cuuint64_t pooled = 0;
        api.check(api.free_memory(&free, &total), "ask about the GPU");
        api.check(api.pool_attribute(context_->pool(), CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &pooled),
                  "ask about the GPU");
        return free + pooled;
    }

    DeviceCounters counters() const override
    {
        const MemoryMeter& memory = meters_->memory;
        return {modules_.compiled(), meters_->launched, meters_->uploaded,
                meters_->downloaded, memory.in_use(),   memory.peak()};
    }

    Memory allocate_host(std::size_t size) override { return pinned_.allocate(size); }

    void release_idle_memory() override
    {
        context_->release_idle_memory();
        pinned_.release_idle();
    }

    Queue& queue() override { return shared_queue_; }

    std::shared_ptr<Queue> lease_queue() override
    {
        const std::lock_guard lock(mutex_);
        if (idle_queues_.empty())
            idle_queues_.push_back(&queues_.emplace_back(*this, context_, meters_));
        Queue* queue = idle_queues_.back();
        idle_queues_.pop_back();
        return {queue, [this](Queue* returned) {
                    const std::lock_guard returning(mutex_);
                    idle_queues_.push_back(returned);
                }};
    }

    std::unique_ptr<TextureLink> link_texture(unsigned texture) override
    {
        return pragmatte::link_texture(context_, gpu_.device, texture);
    }

    std::shared_ptr<Module> load(const Program& program) override { return modules_.load(program); }
    bool is_loaded(const Program& program) const override { return modules_.is_loaded(program); }

private:
    GpuDescription gpu_;
    SharedContext context_ = std::make_shared<const CudaContext>(gpu_);
    std::shared_ptr<CudaMeters> meters_ = std::make_shared<CudaMeters>();
    BlockPool pinned_ = pinned_pool(context_);
    ModuleCache modules_;
    CudaQueue shared_queue_{*this, context_, meters_};
    std::mutex mutex_;
    std::deque<CudaQueue> queues_;
    std::vector<Queue*> idle_queues_;
};

} // namespace

std::unique_ptr<Device> open_cuda_device(int ordinal, const DeviceOptions& options)
{
    return std::make_unique<CudaDevice>(describe_usable_gpu(ordinal), options);
}

std::vector<std::string> describe_cuda_devices()
{
    int version = 0;
    driver().check(driver().version(&version), "use CUDA");
    std::vector<std::string> lines;
    for (int ordinal = 0; ordinal < gpu_count(); ++ordinal) {
        const GpuDescription gpu = describe_gpu(ordinal);
        lines.push_back(fmt::format("{}, sm_{}, {} MB, driver for CUDA {}.{}", gpu.name, gpu.architecture,
                                    gpu.memory >> 20, version / 1000, version % 1000 / 10));
    }
    return lines;
}

} // namespace pragmatte
