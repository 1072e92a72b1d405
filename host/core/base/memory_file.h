// A file that lives in memory only, for handing bytes to what insists on a descriptor or a path. Its path is
// in /proc, so where that is not mounted it is a temporary file instead.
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
    const std::string& path() const { return path_; }

private:
    void release() const;

    int descriptor_ = -1;
    std::string path_;
};

} // namespace pragmatte
