#include "cuda/requirements.h"

#include "cuda/cuda_device.h"
#include "cuda/devices.h"
#include "cuda/nvrtc.h"
#include "host/core/base/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

/// Kernels take `__grid_constant__` arguments, which came with Volta. CUDA 13 dropped Volta.
constexpr int oldest_architecture = CUDA_VERSION >= 13000 ? 75 : 70;

/// An old driver lacks functions that `Driver` imports, so it is asked for its version apart from them.
struct DriverVersion {
    SharedLibrary library{"the NVIDIA driver", {"libcuda.so.1"}};
    PRAGMATTE_IMPORT(get, cuDriverGetVersion);
};

/// A driver loads the machine code of any NVRTC of its own major version, or of an older one.
void require_recent_driver()
{
    int version = 0;
    if (DriverVersion().get(&version) == CUDA_SUCCESS && version / 1000 < CUDA_VERSION / 1000)
        throw DeviceError(fmt::format("cannot use CUDA: the NVIDIA driver is for CUDA {}.{}, and this build's kernels "
                                      "need one for CUDA {} or newer",
                                      version / 1000, version % 1000 / 10, CUDA_VERSION / 1000));
}

/// The best of them. Throws DeviceError with the reason if there is none.
std::string compilable_target(const Toolchain& toolchain)
{
    for (const std::string& target : toolchain.targets)
        if (!toolchain.obstacle(target))
            return target;
    throw DeviceError("cannot use CUDA: " + toolchain.obstacle(toolchain.targets.front()).value_or(""));
}

} // namespace

GpuDescription describe_usable_gpu(int ordinal)
{
    require_recent_driver();
    GpuDescription gpu = describe_gpu(ordinal);
    if (gpu.architecture < oldest_architecture)
        throw DeviceError(
            fmt::format("cannot use {}: it is sm_{}, and the oldest GPU that this build supports is sm_{}", gpu.name,
                        gpu.architecture, oldest_architecture));
    int has_pools = 0;
    driver().check(driver().device_attribute(&has_pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, gpu.device),
                   "ask about the GPU");
    if (has_pools == 0)
        throw DeviceError(
            fmt::format("cannot use {}: its driver offers no memory pools, as on some virtual GPUs", gpu.name));
    return gpu;
}

void require_cuda_kernels(int ordinal, const DeviceOptions& options)
{
    const Toolchain toolchain = nvrtc_toolchain(describe_usable_gpu(ordinal).architecture);
    if (std::ranges::none_of(options.packs, [&](const auto& pack) { return pack->serves(toolchain.targets); }))
        compilable_target(toolchain);
}

std::vector<std::string> targets_of_usable_gpus()
{
    std::vector<std::string> targets;
    try {
        for (int ordinal = 0; ordinal < gpu_count(); ++ordinal)
            targets.push_back(compilable_target(nvrtc_toolchain(describe_usable_gpu(ordinal).architecture)));
    } catch (const DeviceError&) {
        // CUDA numbers the fastest GPU first, so those that are left are of no use either.
    }
    return targets;
}

} // namespace pragmatte
