// In place of the back end, in a build without the CUDA Toolkit.
#include "cuda/cuda_device.h"
#include "cuda/devices.h"
#include "cuda/nvrtc.h"
#include "host/core/base/error.h"

namespace pragmatte {

constexpr const char* reason = "this build has no CUDA back end: it was made without the CUDA Toolkit";

std::unique_ptr<Device> open_cuda_device(int /*ordinal*/, const DeviceOptions& /*options*/)
{
    throw DeviceError(reason);
}

void require_cuda_kernels(int /*ordinal*/, const DeviceOptions& /*options*/)
{
    throw DeviceError(reason);
}

Toolchain nvrtc_toolchain(int /*architecture*/)
{
    throw DeviceError(reason);
}

std::vector<std::string> describe_cuda_devices()
{
    throw DeviceError(reason);
}

std::vector<std::string> targets_of_usable_gpus()
{
    return {};
}

std::string cuda_compiler_version()
{
    throw DeviceError(reason);
}

std::string compile_for_cuda(const Program& /*program*/, int /*architecture*/)
{
    throw DeviceError(reason);
}

} // namespace pragmatte
