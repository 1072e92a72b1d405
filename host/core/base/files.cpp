#include "host/core/base/files.h"

#include "host/core/base/error.h"
#include "host/core/base/installation.h"
#include "host/core/base/real_path.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(std::string_view verb, const std::string& path, int code = errno)
{
    throw Error(fmt::format("cannot {} \"{}\": {}", verb, path, std::generic_category().message(code)));
}

fs::path find_resources()
{
    const fs::path folder = fs::path(private_path("../../share/pragmatte")).lexically_normal();
    if (std::error_code ignored; !fs::is_directory(folder, ignored))
        throw Error(fmt::format("the installation is incomplete: there is no {}", folder.string()));
    return folder;
}

/// False on a failure, with the reason in errno.
bool put_bytes(const std::string& path, std::string_view bytes)
{
    File file(std::fopen(path.c_str(), "abe"), std::fclose);
    return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
           std::fflush(file.get()) == 0 && (fsync(fileno(file.get())) == 0 || errno == EINVAL) &&
           std::fclose(file.release()) == 0;
}

/// Renaming asks only for the right to change the folder, so the file's own protection is checked here.
void check_replaceable(const std::string& path)
{
    std::error_code problem;
    const fs::file_status old = fs::status(path, problem);
    if (old.type() == fs::file_type::not_found)
        return;
    if (problem)
        fail("write", path, problem.value());
    if (fs::is_directory(old))
        fail("write", path, EISDIR);
    if (!fs::is_regular_file(old))
        throw Error(fmt::format("cannot write \"{}\": it is not a regular file", path));
    // The permissions count for root too, whom `access` allows anything.
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if ((old.permissions() & writable) == fs::perms::none || access(path.c_str(), W_OK) != 0)
        throw Error(fmt::format("cannot write \"{}\": Permission denied, as it is read-only", path));
}

} // namespace

std::string read_file(const std::string& path, std::size_t size_limit)
{
    const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (!file)
        fail("read", path);
    std::string bytes;
    std::array<char, 1 << 16> block;
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        if (count > size_limit - bytes.size())
            throw Error(
                fmt::format("cannot read \"{}\": it is larger than the limit of {} MiB", path, size_limit >> 20));
        bytes.append(block.data(), count);
    }
    if (std::ferror(file.get()))
        fail("read", path);
    return bytes;
}

AtomicFile::AtomicFile(std::string path) : path_(std::move(path))
{
    const fs::path target(path_);
    std::error_code problem;
    if (target.has_parent_path())
        fs::create_directories(target.parent_path(), problem);
    if (problem)
        fail("write", path_, problem.value());
    check_replaceable(path_);
    if (fs::is_symlink(target, problem))
        path_ = real_path(path_);
    std::random_device random;
    const std::string name = fmt::format(".pragmatte-{:08x}{:08x}{}", random(), random(), target.extension().string());
    temporary_ = (fs::path(path_).parent_path() / name).string();
    const int descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        fail("write", path_);
    close(descriptor);
}

AtomicFile::~AtomicFile()
{
    if (!temporary_.empty())
        unlink(temporary_.c_str());
}

void AtomicFile::commit()
{
    std::error_code ignored;
    if (const fs::file_status old = fs::status(path_, ignored); fs::exists(old))
        fs::permissions(temporary_, old.permissions(), ignored);
    if (std::rename(temporary_.c_str(), path_.c_str()) != 0)
        fail("write", path_);
    temporary_.clear();
}

void write_file(const std::string& path, std::string_view bytes)
{
    std::error_code ignored;
    const fs::file_status old = fs::status(path, ignored);
    // Devices and pipes cannot be replaced.
    if (fs::is_other(old) || path == "/dev/stdout" || path == "/dev/stderr") {
        if (!put_bytes(path, bytes))
            fail("write", path);
        return;
    }
    AtomicFile target(path);
    if (!put_bytes(target.temporary_path(), bytes))
        fail("write", path);
    target.commit();
}

bool file_exists(const std::string& path)
{
    std::error_code ignored;
    return fs::exists(path, ignored);
}

bool file_has_content(const std::string& path)
{
    std::error_code problem;
    return fs::file_size(path, problem) > 0 && !problem;
}

std::optional<fs::file_time_type> modification_time(const std::string& path)
{
    std::error_code missing;
    const auto time = fs::last_write_time(path, missing);
    return missing ? std::nullopt : std::optional(time);
}

std::string absolute_path(const std::string& path)
{
    std::error_code problem;
    const fs::path whole = fs::absolute(path, problem);
    return problem ? path : whole.lexically_normal().string();
}

std::string resource_path(std::string_view relative)
{
    static const fs::path root = find_resources();
    return (root / relative).string();
}

std::optional<std::string> environment(const char* name)
{
    const char* value = std::getenv(name);
    return value && *value ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<std::string> user_folder(const char* xdg_variable, std::string_view under_home)
{
    if (const auto base = environment(xdg_variable))
        return *base + "/pragmatte";
    if (const auto home = environment("HOME"))
        return fmt::format("{}/{}/pragmatte", *home, under_home);
    return std::nullopt;
}

} // namespace pragmatte
