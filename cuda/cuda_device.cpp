#include "cuda/cuda_device.h"

#include "cuda/context.h"
#include "cuda/devices.h"
#include "cuda/nvrtc.h"
#include "host/core/device/block_pool.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

using SharedContext = std::shared_ptr<const CudaContext>;

/// More than this has to be asked for.
constexpr std::size_t usual_shared_bytes = 48 << 10;

class CudaModule final : public Module {
public:
    CudaModule(SharedContext context, const std::string& binary) : context_(std::move(context))
    {
        const Driver& api = context_->enter();
        api.check(api.load_module(&module_, binary.data()), "load a kernel on the GPU");
    }
    ~CudaModule() override { context_->enter().unload_module(module_); }
    CudaModule(const CudaModule&) = delete;
    CudaModule& operator=(const CudaModule&) = delete;

    CUfunction entry(const std::string& name) const
    {
        CUfunction function = nullptr;
        driver().check(driver().function(&function, module_, name.c_str()), "find a kernel on the GPU");
        return function;
    }

private:
    SharedContext context_;
    CUmodule module_ = nullptr;
};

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
    explicit CudaDevice(GpuDescription gpu) : gpu_(std::move(gpu)) {}

    DeviceKind kind() const override { return DeviceKind::Cuda; }
    std::string name() const override { return gpu_.name; }
    std::size_t total_memory() const override { return gpu_.memory; }

    DeviceCounters counters() const override
    {
        return {modules_.compiled(), launched_, uploaded_, downloaded_, meter_->in_use(), meter_->peak()};
    }

    Memory allocate(std::size_t size) override
    {
        const Driver& api = context_->enter();
        CUdeviceptr address = 0;
        const CUresult result = api.allocate(&address, size, context_->pool.get(), context_->kernels.get());
        if (result != CUDA_SUCCESS)
            api.check(result, fmt::format("get another {} MB on the GPU", (size >> 20) + 1));
        meter_->add(std::int64_t(size));
        return {reinterpret_cast<std::byte*>(address), [context = context_, meter = meter_, size](std::byte* block) {
                    context->enter().free(reinterpret_cast<CUdeviceptr>(block), context->kernels.get());
                    meter->add(-std::int64_t(size));
                }};
    }

    Memory allocate_host(std::size_t size) override { return pinned_.allocate(size); }

    void upload(const std::byte* host, std::byte* device, std::size_t size) override
    {
        transfer(context_->uploads, [&](CUstream stream) {
            return driver().upload(reinterpret_cast<CUdeviceptr>(device), host, size, stream);
        });
        uploaded_ += std::int64_t(size);
    }

    void download(const std::byte* device, std::byte* host, std::size_t size) override
    {
        transfer(context_->downloads, [&](CUstream stream) {
            return driver().download(host, reinterpret_cast<CUdeviceptr>(device), size, stream);
        });
        downloaded_ += std::int64_t(size);
    }

    void copy(DeviceAddress from, DeviceAddress to, std::size_t size) override
    {
        const Driver& api = context_->enter();
        api.check(api.copy(to, from, size, context_->kernels.get()), "copy memory on the GPU");
    }

    void fill_with_zeros(DeviceAddress address, std::size_t size) override
    {
        const Driver& api = context_->enter();
        api.check(api.fill(address, 0, size, context_->kernels.get()), "clear memory on the GPU");
    }

    std::shared_ptr<Module> load(const Program& program) override { return modules_.load(program); }
    bool is_loaded(const Program& program) const override { return modules_.is_loaded(program); }

    void launch(Module& module, const Launch& shape, std::span<const std::byte> arguments) override
    {
        if (shape.blocks[0] <= 0 || shape.blocks[1] <= 0)
            return;
        const Driver& api = context_->enter();
        CUfunction function = static_cast<CudaModule&>(module).entry(shape.entry);
        if (shape.shared_bytes > usual_shared_bytes)
            api.check(api.set_function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                 static_cast<int>(shape.shared_bytes)),
                      "get that much shared memory on the GPU");
        void* parameter = const_cast<std::byte*>(arguments.data());
        api.check(api.launch(function, shape.blocks[0], shape.blocks[1], 1, shape.threads[0], shape.threads[1], 1,
                             shape.shared_bytes, context_->kernels.get(), &parameter, nullptr),
                  "launch a kernel on the GPU");
        ++launched_;
    }

    void synchronize() override
    {
        const Driver& api = context_->enter();
        api.check(api.wait_for_stream(context_->kernels.get()), "finish a kernel on the GPU");
    }

    double time(const std::function<void()>& work) override
    {
        const Driver& api = context_->enter();
        const Event start = record_event(context_->kernels, CU_EVENT_DEFAULT);
        work();
        const Event end = record_event(context_->kernels, CU_EVENT_DEFAULT);
        api.check(api.wait_for_event(end.get()), "finish a kernel on the GPU");
        float milliseconds = 0;
        api.check(api.time_between(&milliseconds, start.get(), end.get()), "time the GPU");
        return milliseconds / 1000.0;
    }

private:
    /// The kernels' stream goes first, as it orders allocations too. Only this thread waits for the copy.
    void transfer(const Stream& stream, const std::function<CUresult(CUstream)>& start)
    {
        constexpr std::string_view what = "copy between the host and the GPU";
        const Driver& api = context_->enter();
        api.check(api.stream_after_event(stream.get(), record_event(context_->kernels).get(), 0), what);
        api.check(start(stream.get()), what);
        api.check(api.wait_for_event(record_event(stream).get()), what);
    }

    GpuDescription gpu_;
    SharedContext context_ = std::make_shared<const CudaContext>(gpu_);
    std::shared_ptr<MemoryMeter> meter_ = std::make_shared<MemoryMeter>();
    BlockPool pinned_ = pinned_pool(context_);
    ModuleCache modules_{toolchain_for(context_, gpu_.architecture)};
    std::atomic<std::int64_t> launched_ = 0;
    std::atomic<std::int64_t> uploaded_ = 0;
    std::atomic<std::int64_t> downloaded_ = 0;
};

} // namespace

std::unique_ptr<Device> open_cuda_device(int ordinal)
{
    GpuDescription gpu = describe_gpu(ordinal);
    require_nvrtc_for(gpu.architecture);
    return std::make_unique<CudaDevice>(std::move(gpu));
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
