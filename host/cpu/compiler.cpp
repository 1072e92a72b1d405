#include "host/cpu/compiler.h"

#include "host/core/base/files.h"
#include "host/core/base/process.h"

#include <fmt/core.h>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <span>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

std::string compiler()
{
    if (auto found = find_cpu_compiler())
        return *found;
    throw DeviceError("rendering on the CPU needs a C++ compiler: install clang++ or g++, or set PRAGMATTE_CXX");
}

bool is_clang()
{
    return fs::canonical(compiler()).filename().string().find("clang") != std::string::npos ||
           fs::path(compiler()).filename().string().starts_with("clang");
}

/// What `-march=native` depends on, so that unlike machines can share a cache folder.
std::string processor_features()
{
    std::ifstream info("/proc/cpuinfo");
    std::string features;
    for (std::string line; std::getline(info, line) && !line.empty();)
        for (const char* key : {"model name", "flags", "Features", "CPU part"})
            if (line.starts_with(key))
                features += line;
    return features;
}

/// The compiler's file stands for its version, which saves running it on every start.
std::string identity()
{
    static const std::string features = processor_features();
    const fs::path file = fs::canonical(compiler());
    return fmt::format("{} {} {} {}", file.string(), fs::file_size(file),
                       fs::last_write_time(file).time_since_epoch().count(), features);
}

std::vector<std::string> flags(FloatMode float_mode)
{
    // Without the last two, neither compiler vectorises a square root or a conditional division.
    std::vector<std::string> list{"-std=c++20",
                                  "-O3",
                                  "-march=native",
                                  "-fPIC",
                                  "-w",
                                  "-fno-exceptions",
                                  "-fno-strict-aliasing",
                                  "-fno-threadsafe-statics",
                                  "-fno-math-errno",
                                  "-fno-trapping-math"};
#if defined(__x86_64__)
    list.emplace_back("-mprefer-vector-width=512");
    // In fast mode clang would estimate 1 / sqrt(x), which makes NaN of 0 and of infinity.
    list.emplace_back("-mrecip=none");
#endif
    if (!is_clang()) {
        list.insert(list.end(), {"-fno-gnu-unique", "-fdiagnostics-column-unit=byte"});
        // Each of these passes turns an operator's conditions into something that g++'s vectoriser then refuses.
        list.insert(list.end(), {"-fno-thread-jumps", "-fno-tree-sink", "-fno-tree-pre", "-fno-tree-loop-im",
                                 "-fno-partial-inlining"});
        // `flatten` misses a function that is passed as a template argument, as to `each`.
        list.emplace_back("-finline-limit=20000");
    }
    // Never -ffast-math: it removes isnan, and reassociation breaks the range reductions of the maths functions.
    if (float_mode == FloatMode::Fast)
        list.insert(list.end(), {"-ffp-contract=fast", "-freciprocal-math"});
    else
        list.emplace_back("-ffp-contract=off");
    return list;
}

std::string build(const std::string& source, const std::vector<std::string>& compile_flags)
{
    std::optional<AtomicFile> scratch;
    try {
        scratch.emplace(environment("TMPDIR").value_or("/tmp") + "/kernel.so");
    } catch (const Error& problem) {
        throw DeviceError(fmt::format("cannot compile a kernel without a temporary folder: {}", problem.what()));
    }
    std::vector<std::string> command{"env", "LC_ALL=C", compiler()};
    command.insert(command.end(), compile_flags.begin(), compile_flags.end());
    command.insert(command.end(), {"-pipe", "-shared", "-s", "-o", scratch->temporary_path(), "-x", "c++", "-",
                                   "-nodefaultlibs", "-Wl,-Bsymbolic,-z,defs", "-lm", "-lc", "-lgcc"});
    const ProcessResult result = run_process(command, source);
    if (result.status > 128)
        throw DeviceError(fmt::format("{} was ended by signal {}", compiler(), result.status - 128));
    if (result.status == 0)
        return read_file(scratch->temporary_path());
    // An Error is remembered as the source's fault, and these pass.
    for (const int code : {ENOSPC, EDQUOT, ENOMEM, EMFILE, EAGAIN})
        if (const std::string reason = std::generic_category().message(code);
            result.errors.find(reason) != std::string::npos)
            throw DeviceError("cannot compile a kernel: " + reason);
    throw Error(result.errors);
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

std::optional<std::string> find_cpu_compiler()
{
    if (const auto chosen = environment("PRAGMATTE_CXX"))
        return find_program(*chosen);
    const auto clang = find_program("clang++");
    return clang ? clang : find_program("g++");
}

Toolchain cpu_toolchain()
{
    return {identity, flags, build, [](const std::string& binary) { return std::make_shared<CpuModule>(binary); }};
}

CpuModule::CpuModule(const std::string& shared_object)
    : file_(shared_object), library_(dlopen(file_.path().c_str(), RTLD_NOW | RTLD_LOCAL))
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
