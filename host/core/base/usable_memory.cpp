#include "host/core/base/usable_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

namespace pragmatte {
namespace {

/// The limits of the groups above a group hold for it too.
std::size_t least_limit(const std::string& mount, std::string group, const char* file)
{
    std::size_t least = std::numeric_limits<std::size_t>::max();
    for (group += '/'; group.starts_with('/');) {
        group.erase(group.rfind('/'));
        if (std::size_t limit = 0; std::ifstream(mount + group + file) >> limit)
            least = std::min(least, limit);
    }
    return least;
}

} // namespace

std::size_t usable_memory(const std::string& root)
{
    std::size_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
        if (rlimit limit{}; getrlimit(resource, &limit) == 0)
            bytes = std::min<std::size_t>(bytes, limit.rlim_cur);

    // Each line is `ID:CONTROLLERS:GROUP`, and version 2 of control groups names no controllers.
    std::ifstream lines(root + "/proc/self/cgroup");
    for (std::string id, controllers, group;
         std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
        if (controllers.empty())
            bytes = std::min(bytes, least_limit(root + "/sys/fs/cgroup", group, "/memory.max"));
        else if (controllers == "memory")
            bytes = std::min(bytes, least_limit(root + "/sys/fs/cgroup/memory", group, "/memory.limit_in_bytes"));
    }
    return bytes;
}

} // namespace pragmatte
