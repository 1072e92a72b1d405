// The path from a program to a loaded module, which both back ends share: memory, then disk, then the compiler.
#pragma once

#include "host/core/base/error.h"
#include "host/core/device/device.h"
#include "host/core/device/kernel_cache.h"

#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace pragmatte {

struct Toolchain {
    /// The compiler, its version and its target: with the flags and the source, all that decides the binary.
    std::function<std::string()> identity;
    std::function<std::vector<std::string>(FloatMode)> flags;
    /// Throws Error with the compiler's log.
    std::function<std::string(const std::string& source, const std::vector<std::string>& flags)> compile;
    std::function<std::shared_ptr<Module>(const std::string& binary)> open;
};

struct Binary {
    std::string bytes;
    bool was_cached = false;
};

/// From the disk, or else compiled and stored there. Throws Error with the program's explanation of the log.
Binary compile_or_find(const Program& program, const Toolchain& toolchain, const KernelCache& disk);

/// Threads that want the same program wait for one compile. A program that failed to compile is not tried again.
class ModuleCache {
public:
    explicit ModuleCache(Toolchain toolchain) : toolchain_(std::move(toolchain)) {}

    std::shared_ptr<Module> load(const Program& program);
    bool is_loaded(const Program& program) const;
    std::int64_t compiled() const { return compiled_; }

private:
    struct Entry {
        std::shared_future<std::shared_ptr<Module>> module;
        std::uint64_t used = 0;
    };

    std::shared_ptr<Module> build(const Program& program);
    void forget_oldest();

    Toolchain toolchain_;
    KernelCache disk_;
    mutable std::mutex mutex_;
    std::map<Hash, Entry> entries_;
    std::uint64_t clock_ = 0;
    std::atomic<std::int64_t> compiled_ = 0;
};

} // namespace pragmatte
