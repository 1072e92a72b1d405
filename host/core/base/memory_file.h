// A file that lives in memory only, for handing bytes to what insists on a descriptor or a path.
#pragma once

#include <string>
#include <string_view>

namespace pragmatte {

class MemoryFile {
public:
    explicit MemoryFile(std::string_view content = {});
    ~MemoryFile();
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;

    /// Positioned at the start.
    int descriptor() const { return descriptor_; }
    /// Valid in this process, while the file lives.
    std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

private:
    int descriptor_;
};

} // namespace pragmatte
