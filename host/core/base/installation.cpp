#include "host/core/base/installation.h"

#include "host/core/base/error.h"

#include <fmt/core.h>

#include <dlfcn.h>

#include <filesystem>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

const fs::path& private_folder()
{
    static const fs::path folder = [] {
        Dl_info library{};
        dladdr(reinterpret_cast<const void*>(&private_path), &library);
        return fs::weakly_canonical(library.dli_fname).parent_path();
    }();
    return folder;
}

} // namespace

std::string private_path(std::string_view relative)
{
    return (private_folder() / relative).string();
}

std::string installed_program(std::string_view name)
{
    return (private_folder().parent_path().parent_path() / "bin" / name).string();
}

const void* load_module(std::string_view name)
{
    void* library = dlopen(private_path(fmt::format("libpragmatte-{}.so", name)).c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* entry = library ? dlsym(library, fmt::format("pragmatte_{}", name).c_str()) : nullptr;
    if (!entry)
        throw Error(fmt::format("the installation is incomplete: {}", dlerror()));
    return entry;
}

} // namespace pragmatte
