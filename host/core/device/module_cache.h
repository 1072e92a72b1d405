// The path from a program to a loaded module, which both back ends share: memory, then packs, then the disk cache, and
// only then the compiler.
#pragma once

#include "host/core/base/error.h"
#include "host/core/device/device_options.h"
#include "host/core/device/toolchain.h"

#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace pragmatte {

/// Threads that want the same program wait for one compile. A program that failed to compile is not tried again.
class ModuleCache {
public:
    /// Warns of a pack that holds nothing for the toolchain's targets.
    ModuleCache(Toolchain toolchain, DeviceOptions options);

    std::shared_ptr<Module> load(const Program& program);
    /// Whether `load` would need no compiler, nor wait for one.
    bool is_loaded(const Program& program) const;
    std::int64_t compiled() const { return compiled_; }

private:
    struct Entry {
        std::shared_future<std::shared_ptr<Module>> module;
        std::uint64_t used = 0;
    };

    std::shared_ptr<Module> build(const Program& program);
    std::optional<std::string> find_in_packs(const KernelSource& source) const;
    const KernelPack& prebuilt() const;
    void forget_oldest();

    Toolchain toolchain_;
    DeviceOptions options_;
    KernelCache disk_;
    std::once_flag warned_of_stale_packs_;
    mutable std::once_flag read_prebuilt_;
    mutable KernelPack prebuilt_;
    mutable std::mutex mutex_;
    std::map<Hash, Entry> entries_;
    std::uint64_t clock_ = 0;
    std::atomic<std::int64_t> compiled_ = 0;
};

} // namespace pragmatte
