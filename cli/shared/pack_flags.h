// Building a kernel pack, for `compile` and `submit`.
#pragma once

#include "cli/shared/flags.h"
#include "host/batch/farm/survey.h"
#include "host/core/device/kernel_pack.h"

#include <span>
#include <string>
#include <vector>

namespace pragmatte {

struct PackFlags {
    /// Such as `x86-64-v3` or `sm_90`, each once.
    std::vector<std::string> targets;

    /// `--target`.
    void declare(Options& options);
    /// Takes a target, or `cpu` or `cuda` for the usual ones of that device. Throws UsageError.
    void add_target(const std::string& name);

    /// Compiles each list for the targets of its device. Throws DeviceError if this machine cannot compile for a
    /// target, and Error if a kernel does not compile.
    KernelPack build(std::span<const ProgramList> lists) const;
    /// The same for a render. Frames that cannot be evaluated get a warning, or an Error if all of them fail.
    KernelPack build(const Graph& graph, const Library& library, const FarmRequest& request,
                     const SharedFlags& flags) const;
};

DeviceKind device_of_target(const std::string& target);

/// `12 kernels for x86-64-v3, 12 for sm_90`.
std::string describe(const KernelPack& pack);

} // namespace pragmatte
