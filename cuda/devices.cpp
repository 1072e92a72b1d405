#include "cuda/devices.h"

#include "cuda/cuda_device.h"
#include "host/core/base/error.h"
#include "host/cpu/cpu_device.h"

#include <fmt/core.h>

#include <dlfcn.h>

#include <charconv>

namespace pragmatte {
namespace {

int parse_ordinal(std::string_view choice)
{
    constexpr std::string_view prefix = "cuda:";
    if (choice == "cuda")
        return 0;
    int ordinal = -1;
    const char* end = choice.data() + choice.size();
    if (!choice.starts_with(prefix) || std::from_chars(choice.data() + prefix.size(), end, ordinal).ptr != end ||
        ordinal < 0)
        throw std::invalid_argument(fmt::format("no device \"{}\": use auto, cpu, cuda or cuda:N", choice));
    return ordinal;
}

bool has_nvidia_driver()
{
    return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL) != nullptr;
}

} // namespace

std::unique_ptr<Device> open_device(std::string_view choice, const DeviceOptions& options)
{
    if (choice == "cpu")
        return open_cpu_device(options);
    if (choice != "auto")
        return open_cuda_device(parse_ordinal(choice), options);
    try {
        require_cuda_kernels(0, options);
        return open_cuda_device(0, options);
    } catch (const DeviceError& problem) {
        if (has_nvidia_driver())
            options.warn(
                fmt::format("{}; using the CPU, which --device cpu does without this warning", problem.what()));
        return open_cpu_device(options);
    }
}

} // namespace pragmatte
