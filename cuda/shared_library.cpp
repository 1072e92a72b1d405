#include "cuda/shared_library.h"

#include "host/core/base/error.h"

#include <fmt/core.h>

#include <dlfcn.h>
#include <link.h>

namespace pragmatte {

SharedLibrary::SharedLibrary(std::string description, const std::vector<std::string>& files)
    : description_(std::move(description))
{
    for (auto file = files.begin(); file != files.end() && !handle_; ++file)
        handle_ = dlopen(file->c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!handle_)
        throw DeviceError(fmt::format("{} ({}) is not installed", description_, files.back()));
}

std::string SharedLibrary::file() const
{
    const link_map* map = nullptr;
    dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
    return map->l_name;
}

void* SharedLibrary::symbol(const char* name) const
{
    if (void* found = dlsym(handle_, name))
        return found;
    throw DeviceError(fmt::format("{} is too old, as it lacks {}", description_, name));
}

} // namespace pragmatte
