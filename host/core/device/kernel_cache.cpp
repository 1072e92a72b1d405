#include "host/core/device/kernel_cache.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t checksum_size = 32;

std::string checksum(const Hash& key, std::string_view binary)
{
    return Hasher().add(key).add(binary).finish().hex();
}

/// A cached kernel is code that we run, so a folder that another user could fill is not trusted.
bool is_private(const std::string& folder)
{
    struct stat status {};
    return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
           (status.st_uid == geteuid() || status.st_uid == 0) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

} // namespace

std::optional<std::string> cache_folder()
{
    const auto chosen = environment("PRAGMATTE_CACHE");
    return chosen ? chosen : user_folder("XDG_CACHE_HOME", ".cache");
}

KernelCache::KernelCache(const std::optional<std::string>& folder, std::uintmax_t most_bytes) : most_bytes_(most_bytes)
{
    if (!folder)
        return;
    std::error_code ignored;
    fs::create_directories(*folder, ignored);
    const std::string own = fmt::format("{}/kernels-{}", *folder, geteuid());
    mkdir(own.c_str(), S_IRWXU);
    if (is_private(own))
        folder_ = own;
}

bool KernelCache::contains(const Hash& key) const
{
    return !folder_.empty() && access((folder_ + "/" + key.hex()).c_str(), R_OK) == 0;
}

std::optional<std::string> KernelCache::find(const Hash& key) const
{
    if (!contains(key))
        return std::nullopt;
    const std::string path = folder_ + "/" + key.hex();
    try {
        const std::string entry = read_file(path);
        std::string binary = entry.substr(std::min(entry.size(), checksum_size));
        if (!entry.starts_with(checksum(key, binary)))
            return std::nullopt;
        utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
        return binary;
    } catch (const Error&) {
        return std::nullopt;
    }
}

void KernelCache::store(const Hash& key, std::string_view binary) const
{
    if (folder_.empty())
        return;
    try {
        write_file(folder_ + "/" + key.hex(), checksum(key, binary).append(binary));
    } catch (const Error&) {
        return;
    }
    trim();
}

void KernelCache::trim() const
{
    struct Entry {
        fs::file_time_type used;
        std::uintmax_t size;
        fs::path path;
    };
    std::vector<Entry> entries;
    std::uintmax_t total = 0;
    // Another process may remove any file meanwhile.
    std::error_code problem;
    for (fs::directory_iterator file(folder_, problem); !problem && file != end(file); file.increment(problem)) {
        std::error_code gone;
        Entry entry{file->last_write_time(gone), file->file_size(gone), file->path()};
        if (gone)
            continue;
        total += entry.size;
        entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, {}, &Entry::used);
    for (auto entry = entries.begin(); total > most_bytes_; ++entry) {
        fs::remove(entry->path, problem);
        total -= entry->size;
    }
}

} // namespace pragmatte
