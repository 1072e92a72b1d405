#include "host/core/base/memory_file.h"

#include "host/core/base/error.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace pragmatte {

MemoryFile::MemoryFile(std::string_view content) : descriptor_(memfd_create("pragmatte", MFD_CLOEXEC))
{
    if (descriptor_ >= 0 && pwrite(descriptor_, content.data(), content.size(), 0) == std::ssize(content))
        return;
    const std::string reason = std::generic_category().message(errno);
    close(descriptor_);
    throw DeviceError("cannot make a file in memory: " + reason);
}

MemoryFile::~MemoryFile()
{
    close(descriptor_);
}

} // namespace pragmatte
