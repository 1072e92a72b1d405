#include "cuda/driver.h"

#include "host/core/base/error.h"

#include <fmt/core.h>

namespace pragmatte {

void Driver::check(CUresult result, std::string_view what) const
{
    if (result == CUDA_SUCCESS)
        return;
    const char* reason = nullptr;
    error_string(result, &reason);
    const std::string message = fmt::format("cannot {}: {}", what, reason ? reason : "unknown CUDA error");
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        throw OutOfMemory(message);
    throw DeviceError(message);
}

const Driver& driver()
{
    static const Driver loaded = [] {
        Driver api;
        api.check(api.init(0), "use CUDA");
        return api;
    }();
    return loaded;
}

} // namespace pragmatte
