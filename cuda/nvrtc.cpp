#include "cuda/nvrtc.h"

#include "cuda/devices.h"
#include "cuda/shared_library.h"

#include <cuda.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>

namespace pragmatte {
namespace {

std::vector<std::string> library_files()
{
    const std::string name = fmt::format("libnvrtc.so.{}", CUDA_VERSION / 1000);
    return {name, PRAGMATTE_CUDA_LIBRARY_DIR "/" + name, "/usr/local/cuda/lib64/" + name, "libnvrtc.so"};
}

struct Nvrtc {
    SharedLibrary library{"the CUDA Toolkit's run-time compiler", library_files()};

    PRAGMATTE_IMPORT(version, nvrtcVersion);
    PRAGMATTE_IMPORT(error_string, nvrtcGetErrorString);
    PRAGMATTE_IMPORT(architecture_count, nvrtcGetNumSupportedArchs);
    PRAGMATTE_IMPORT(architectures, nvrtcGetSupportedArchs);
    PRAGMATTE_IMPORT(create, nvrtcCreateProgram);
    PRAGMATTE_IMPORT(destroy, nvrtcDestroyProgram);
    PRAGMATTE_IMPORT(compile, nvrtcCompileProgram);
    PRAGMATTE_IMPORT(log_size, nvrtcGetProgramLogSize);
    PRAGMATTE_IMPORT(log, nvrtcGetProgramLog);
    PRAGMATTE_IMPORT(binary_size, nvrtcGetCUBINSize);
    PRAGMATTE_IMPORT(binary, nvrtcGetCUBIN);

    void check(nvrtcResult result) const
    {
        if (result != NVRTC_SUCCESS)
            throw DeviceError(fmt::format("NVRTC failed: {}", error_string(result)));
    }

    /// One of a program's outputs, which come as a size and then the bytes.
    template <class GetSize, class GetBytes>
    std::string fetch(nvrtcProgram program, GetSize get_size, GetBytes get_bytes) const
    {
        std::size_t size = 0;
        check(get_size(program, &size));
        std::string bytes(size, '\0');
        check(get_bytes(program, bytes.data()));
        return bytes;
    }
};

const Nvrtc& nvrtc()
{
    static const Nvrtc loaded;
    return loaded;
}

std::vector<std::string> flags(int architecture, FloatMode float_mode)
{
    std::vector<std::string> list{"-std=c++20", "-default-device", "-w", fmt::format("-arch=sm_{}", architecture)};
    // Never flush denormals to zero: untouched channels keep their bits.
    if (float_mode == FloatMode::Fast)
        list.emplace_back("-prec-div=false");
    else
        list.emplace_back("-fmad=false");
    return list;
}

std::string build(const std::string& source, const std::vector<std::string>& compile_flags)
{
    const Nvrtc& api = nvrtc();
    nvrtcProgram program = nullptr;
    api.check(api.create(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
    const std::unique_ptr<nvrtcProgram, decltype(api.destroy)> owner(&program, api.destroy);

    std::vector<const char*> options;
    options.reserve(compile_flags.size());
    for (const std::string& flag : compile_flags)
        options.push_back(flag.c_str());
    const nvrtcResult result = api.compile(program, static_cast<int>(options.size()), options.data());
    if (result == NVRTC_ERROR_COMPILATION)
        throw Error(api.fetch(program, api.log_size, api.log));
    api.check(result);
    return api.fetch(program, api.binary_size, api.binary);
}

} // namespace

std::string cuda_compiler_version()
{
    int major = 0;
    int minor = 0;
    nvrtc().check(nvrtc().version(&major, &minor));
    return fmt::format("NVRTC {}.{}", major, minor);
}

void require_nvrtc_for(int architecture)
{
    int count = 0;
    nvrtc().check(nvrtc().architecture_count(&count));
    std::vector<int> supported(count);
    nvrtc().check(nvrtc().architectures(supported.data()));
    if (std::ranges::count(supported, architecture) == 0)
        throw DeviceError(
            fmt::format("cannot use CUDA: {} does not compile for sm_{}", cuda_compiler_version(), architecture));
}

Toolchain nvrtc_toolchain(int architecture)
{
    return {cuda_compiler_version, [architecture](FloatMode mode) { return flags(architecture, mode); }, build, {}};
}

std::string compile_for_cuda(const Program& program, int architecture)
{
    return compile_or_find(program, nvrtc_toolchain(architecture), KernelCache()).bytes;
}

} // namespace pragmatte
