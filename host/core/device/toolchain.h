// What a back end tells the kernel caches about its compiler. A kernel is known by its source and its target, never by
// the compiler or the machine that built it, so it can be built in one place and run in another.
#pragma once

#include "host/core/device/device.h"
#include "host/core/device/kernel_cache.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte {

/// A target names an instruction set, such as `x86-64-v3` or `sm_90`.
struct Toolchain {
    /// The targets whose kernels the device runs, the fastest first.
    std::vector<std::string> targets;
    /// The options that decide what a binary does, whichever compiler makes it. It must need no compiler.
    std::function<std::string(FloatMode)> recipe;
    /// Why this machine cannot compile for a target; nothing if it can.
    std::function<std::optional<std::string>(const std::string& target)> obstacle;
    /// Throws Error with the compiler's log if the source is at fault, and DeviceError if the compiler is.
    std::function<std::string(const std::string& source, FloatMode, const std::string& target)> compile;
    std::function<std::shared_ptr<Module>(const std::string& binary)> open;
    /// False where the user has chosen a compiler, which then builds the built-in operators' kernels too.
    bool takes_prebuilt = true;
};

struct Binary {
    std::string bytes;
    bool was_cached = false;
};

/// A program's source, ready to be looked up or compiled for any of a toolchain's targets.
class KernelSource {
public:
    /// Both must outlive it.
    KernelSource(const Program& program, const Toolchain& toolchain);

    /// The same wherever the operators' files lie, and on every machine.
    Hash key(const std::string& target) const { return Hasher().add(hash_).add(target).finish(); }

    /// From the disk, or else compiled and stored there. A target that cannot be compiled for gives way to the next.
    /// Throws Error with the program's explanation of the compiler's log, or DeviceError if there is no compiler.
    Binary find_or_compile(const KernelCache& disk) const;

private:
    std::string compile(const std::string& target) const;

    const Program& program_;
    const Toolchain& toolchain_;
    std::string text_;
    Hash hash_;
};

} // namespace pragmatte
