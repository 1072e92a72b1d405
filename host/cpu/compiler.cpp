#include "host/cpu/compiler.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/base/installation.h"
#include "host/core/base/process.h"
#include "host/core/base/temporary_folder.h"
#include "host/cpu/cpu_module.h"

#include <fmt/format.h>

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

#include <filesystem>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

void append(Words& words, const Words& more)
{
    words.insert(words.end(), more.begin(), more.end());
}

/// How many of `cpu_targets` are beyond this machine. The levels are those of the x86-64 psABI.
int targets_beyond_this_machine()
{
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
        return 3;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
        return 2;
    if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512cd"))
        return 1;
#endif
    return 0;
}

Words common_flags(FloatMode float_mode)
{
    Words flags{"-std=c++20",
                "-O3",
                "-fPIC",
                "-Werror=return-type",
                "-fno-exceptions",
                "-fno-strict-aliasing",
                "-fno-threadsafe-statics"};
    // For host/cpu/guard.h, an overrun or a huge array must fault, and a loop that never ends must not be removed.
    append(flags, {"-fstack-protector-strong", "-fstack-clash-protection", "-fno-finite-loops"});
    // Without these, neither compiler vectorises a square root or a conditional division.
    append(flags, {"-fno-math-errno", "-fno-trapping-math"});
#if defined(__x86_64__)
    // In fast mode clang would estimate 1 / sqrt(x), which makes NaN of 0 and of infinity.
    append(flags, {"-mprefer-vector-width=512", "-mrecip=none"});
#endif
    // Never -ffast-math: it removes isnan, and reassociation breaks the range reductions of the maths functions.
    if (float_mode == FloatMode::Fast)
        append(flags, {"-ffp-contract=fast", "-freciprocal-math"});
    else
        append(flags, {"-ffp-contract=off"});
    return flags;
}

bool is_clang(const std::string& compiler)
{
    std::error_code ignored;
    return fs::canonical(compiler, ignored).filename().string().find("clang") != std::string::npos ||
           fs::path(compiler).filename().string().starts_with("clang");
}

Words flags_of(const std::string& compiler)
{
    // A bundle's compiler uses the linker beside it, whatever the PATH has.
    if (compiler == private_path("bin/clang++"))
        return {};
    if (is_clang(compiler)) {
        // A bundle has its own `ld`, and a machine without binutils may have lld.
        for (const char* name : {"ld", "ld.lld"})
            if (const auto linker = find_program(name))
                return {"--ld-path=" + *linker};
        return {};
    }
    Words flags{"-fno-gnu-unique", "-fdiagnostics-column-unit=byte"};
    // Each of these passes turns an operator's conditions into something that g++'s vectoriser then refuses.
    append(flags,
           {"-fno-thread-jumps", "-fno-tree-sink", "-fno-tree-pre", "-fno-tree-loop-im", "-fno-partial-inlining"});
    // `flatten` misses a function that is passed as a template argument, as to `each`.
    append(flags, {"-finline-limit=20000"});
    return flags;
}

/// A kernel links to the run-time libraries that this process has loaded, which need no development package. The
/// linker then still reports a function that an operator declares and never defines.
Words link_flags()
{
    Words flags{"-shared", "-s", "-nostdlib", "-Wl,-Bsymbolic,-z,defs,--as-needed"};
    for (const char* name : {LIBM_SO, LIBC_SO, LIBGCC_S_SO, LD_SO}) {
        const link_map* map = nullptr;
        if (void* library = dlopen(name, RTLD_LAZY);
            library && dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0)
            append(flags, {"-Xlinker", map->l_name});
    }
    return flags;
}

std::optional<std::string> obstacle(const std::string& /*target*/)
{
    if (find_cpu_compiler())
        return std::nullopt;
    if (const auto chosen = environment("PRAGMATTE_CXX"))
        return fmt::format("PRAGMATTE_CXX names \"{}\", and there is no such program", *chosen);
    return "rendering on the CPU needs a C++ compiler: install clang++ or g++, or set PRAGMATTE_CXX";
}

/// On success its `output` is the shared object.
ProcessResult run_compiler(const std::string& compiler, const std::string& source, const Words& flags)
{
    try {
        const AtomicFile scratch(temporary_folder() + "/kernel.so");
        Words command{compiler};
        append(command, flags);
        append(command, flags_of(compiler));
        append(command, {"-pipe", "-o", scratch.temporary_path(), "-x", "c++", "-"});
        append(command, link_flags());
        ProcessResult result = run_process(command, source, {"LC_ALL=C", "TMPDIR=" + temporary_folder()});
        if (result.status == 0)
            result.output = read_file(scratch.temporary_path());
        return result;
    } catch (const Error& problem) {
        throw DeviceError(fmt::format("cannot compile a kernel: {}", problem.what()));
    }
}

bool made_a_library(const ProcessResult& result)
{
    return result.status == 0 && result.output.starts_with(ELFMAG);
}

/// An Error is remembered as the source's fault, so every failure that is the machine's must be told from it.
void throw_if_machine_failed(const std::string& compiler, const ProcessResult& result, const Words& flags)
{
    if (result.status > 128)
        throw DeviceError(fmt::format("{} was ended by signal {}", compiler, result.status - 128));
    for (const int code : {ENOSPC, EDQUOT, ENOMEM, EMFILE, EAGAIN})
        if (const std::string reason = std::generic_category().message(code);
            result.errors.find(reason) != std::string::npos)
            throw DeviceError("cannot compile a kernel: " + reason);
    const ProcessResult empty = run_compiler(compiler, "", flags);
    if (made_a_library(empty))
        return;
    const std::string log = empty.errors.substr(0, empty.errors.find('\n'));
    throw DeviceError(
        fmt::format("cannot compile a kernel: {} cannot build even an empty library ({}). Kernels need clang 14 or g++ "
                    "12 or newer, "
                    "and a linker: install clang and lld, or set PRAGMATTE_CXX",
                    compiler, log.empty() ? fmt::format("it ended with status {} and no message", empty.status) : log));
}

/// Code finds a thread's variable, such as `threadIdx`, by calling `__tls_get_addr`. clang takes it that the call keeps
/// the registers that AVX-512 adds, but the C library's `memcpy` uses them when its table of modules grows. This stands
/// in for the call, and keeps them.
constexpr const char* register_keeper = R"code(
asm(R"(
    .pushsection .text
    .globl __wrap___tls_get_addr
    .hidden __wrap___tls_get_addr
    .type __wrap___tls_get_addr, @function
__wrap___tls_get_addr:
    push %rbp
    mov %rsp, %rbp
    and $-64, %rsp
    sub $17 * 64, %rsp
    .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    vmovaps %zmm\n, 64 * (\n - 15)(%rsp)
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    kmovq %k\n, 8 * \n(%rsp)
    .endr
    call __real___tls_get_addr@PLT
    .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    vmovaps 64 * (\n - 15)(%rsp), %zmm\n
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    kmovq 8 * \n(%rsp), %k\n
    .endr
    leave
    ret
    .popsection
)");
)code";

std::string build(const std::string& source, FloatMode float_mode, const std::string& target)
{
    const std::string compiler = find_cpu_compiler().value_or("");
    Words flags = common_flags(float_mode);
    flags.push_back("-march=" + target);
    const bool loses_registers = target == "x86-64-v4" && is_clang(compiler);
    if (loses_registers)
        flags.emplace_back("-Wl,--wrap=__tls_get_addr");
    ProcessResult result = run_compiler(compiler, loses_registers ? source + register_keeper : source, flags);
    if (made_a_library(result))
        return std::move(result.output);
    throw_if_machine_failed(compiler, result, flags);
    throw Error(result.errors);
}

} // namespace

std::optional<std::string> find_cpu_compiler()
{
    if (const auto chosen = environment("PRAGMATTE_CXX"))
        return find_program(*chosen);
    const auto clang = find_program("clang++");
    return clang ? clang : find_program("g++");
}

std::string cpu_compiler_warnings(const std::string& source)
{
    const std::optional<std::string> compiler = find_cpu_compiler();
    if (!compiler)
        return {};
    Words command{*compiler, "-std=c++20", "-DPRAGMATTE_WARNINGS_ONLY", "-Wall", "-Wextra"};
    // A program uses one function of a file. A parameter may serve only a pragma, and `threadIdx` is unsigned.
    append(command, {"-Wno-unused-function", "-Wno-unused-const-variable", "-Wno-unused-parameter",
                     "-Wno-unknown-pragmas", "-Wno-sign-compare", "-Wno-missing-field-initializers"});
    // g++ finds missing returns and unset variables only as it optimises.
    append(command, is_clang(*compiler) ? Words{"-fsyntax-only", "-Wno-missing-braces"}
                                        : Words{"-O1", "-S", "-o", "-", "-fdiagnostics-column-unit=byte"});
    append(command, {"-x", "c++", "-"});
    return run_process(command, source, {"LC_ALL=C", "TMPDIR=" + temporary_folder()}).errors;
}

std::vector<std::string> cpu_targets()
{
#if defined(__x86_64__)
    return {"x86-64-v4", "x86-64-v3", "x86-64-v2", "x86-64"};
#else
    return {"armv8-a"};
#endif
}

Toolchain cpu_toolchain()
{
    Words targets = cpu_targets();
    targets.erase(targets.begin(), targets.begin() + targets_beyond_this_machine());
    const auto recipe = [](FloatMode mode) { return fmt::format("{}", fmt::join(common_flags(mode), " ")); };
    return {targets,
            recipe,
            obstacle,
            build,
            [](const std::string& binary) { return std::make_shared<CpuModule>(binary); },
            !environment("PRAGMATTE_CXX")};
}

} // namespace pragmatte
