#include "host/cpu/cpu_module.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/base/memory_file.h"

#include <fmt/core.h>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <atomic>
#include <span>

namespace pragmatte {
namespace {

/// A spelling of a path that no earlier call has returned: a counter's bits become `//` and `/.` before it.
/// The loader knows a library by its path, and a memory file's path comes round again once the file is closed.
std::string spelled_anew(const std::string& path)
{
    static std::atomic<std::uint64_t> counter = 0;
    std::string prefix;
    for (std::uint64_t bits = ++counter; bits != 0; bits >>= 1)
        prefix += (bits & 1) != 0 ? "/." : "//";
    return prefix + absolute_path(path);
}

/// A vector instruction whose mask is empty does not fault its operand's page in. While that page stays unmapped, each
/// such instruction takes the processor's slow path, and a kernel runs several times as long.
void touch_pages(void* library)
{
    const link_map* map = nullptr;
    Dl_info place{};
    if (dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0 || dladdr(map->l_ld, &place) == 0)
        return;
    const auto* base = static_cast<const char*>(place.dli_fbase);
    const auto* header = static_cast<const Elf64_Ehdr*>(place.dli_fbase);
    const std::span segments(reinterpret_cast<const Elf64_Phdr*>(base + header->e_phoff), header->e_phnum);
    const auto page = static_cast<std::size_t>(getpagesize());
    for (const Elf64_Phdr& segment : segments)
        if (segment.p_type == PT_LOAD)
            for (std::size_t at = segment.p_vaddr / page * page; at < segment.p_vaddr + segment.p_filesz; at += page)
                [[maybe_unused]] const char byte = static_cast<const volatile char*>(base)[at];
}

} // namespace

CpuModule::CpuModule(const std::string& shared_object)
    : library_(dlopen(spelled_anew(MemoryFile(shared_object).path()).c_str(), RTLD_NOW | RTLD_LOCAL))
{
    if (!library_)
        throw DeviceError(fmt::format("cannot load a kernel: {}", dlerror()));
    touch_pages(library_);
}

CpuModule::~CpuModule()
{
    dlclose(library_);
}

CpuModule::Entry CpuModule::entry(const std::string& name) const
{
    void* symbol = dlsym(library_, name.c_str());
    if (!symbol)
        throw std::logic_error("the kernel has no entry " + name);
    return reinterpret_cast<Entry>(symbol);
}

} // namespace pragmatte
