#include "host/core/base/memory_file.h"

#include "host/core/base/error.h"
#include "host/core/base/temporary_folder.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace pragmatte {
namespace {

bool has_proc()
{
    static const bool is_mounted = access("/proc/self/fd", X_OK) == 0;
    return is_mounted;
}

} // namespace

MemoryFile::MemoryFile(std::string_view content)
{
    if (has_proc()) {
        descriptor_ = memfd_create("pragmatte", MFD_CLOEXEC);
        path_ = "/proc/self/fd/" + std::to_string(descriptor_);
    } else {
        path_ = temporary_folder() + "/.pragmatte-XXXXXX";
        descriptor_ = mkostemp(path_.data(), O_CLOEXEC);
    }
    if (descriptor_ >= 0 && pwrite(descriptor_, content.data(), content.size(), 0) == std::ssize(content))
        return;
    const std::string reason = std::generic_category().message(errno);
    release();
    throw DeviceError(has_proc()
                          ? "cannot make a file in memory: " + reason
                          : "cannot make a temporary file in " + temporary_folder() + " (set TMPDIR): " + reason);
}

MemoryFile::~MemoryFile()
{
    release();
}

void MemoryFile::release() const
{
    if (descriptor_ < 0)
        return;
    close(descriptor_);
    if (!has_proc())
        unlink(path_.c_str());
}

} // namespace pragmatte
