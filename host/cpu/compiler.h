// Building kernels for this machine's own vector unit.
#pragma once

#include "host/core/base/memory_file.h"
#include "host/core/device/module_cache.h"

#include <optional>
#include <string>

namespace pragmatte {

/// `$PRAGMATTE_CXX`, else clang++, else g++, as a path.
std::optional<std::string> find_cpu_compiler();

/// Its modules are CpuModules.
Toolchain cpu_toolchain();

class CpuModule : public Module {
public:
    using Entry = void (*)(const void* arguments, int block_x, int block_y);

    explicit CpuModule(const std::string& shared_object);
    ~CpuModule() override;
    CpuModule(const CpuModule&) = delete;
    CpuModule& operator=(const CpuModule&) = delete;

    Entry entry(const std::string& name) const;

private:
    // It stays open: the loader knows a library by its path, which holds the descriptor's number.
    MemoryFile file_;
    void* library_;
};

} // namespace pragmatte
