// Whole files, and where the program's own are. Paths are UTF-8 strings of bytes, whatever the locale.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pragmatte {

/// Throws Error with the path and the system's reason.
std::string read_file(const std::string& path, std::size_t size_limit = std::string::npos);

/// A file that appears under its name complete or not at all: write to `temporary_path()`, then commit.
/// Without a commit the temporary file is removed.
class AtomicFile {
public:
    /// Makes the missing folders and an empty temporary file. A link is written through, a file that is there keeps its
    /// permissions, and one that is read-only is refused. Throws Error.
    explicit AtomicFile(std::string path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    /// A hidden name in the same folder, with the same extension.
    const std::string& temporary_path() const { return temporary_; }
    void commit();

private:
    std::string path_;
    std::string temporary_;
};

/// Writes durably, as an AtomicFile, or straight into a device or a pipe. Throws Error.
void write_file(const std::string& path, std::string_view bytes);

bool file_exists(const std::string& path);
/// Whether a file is there and not empty, as a farm manager's placeholder is.
bool file_has_content(const std::string& path);
/// Nothing if there is no such file.
std::optional<std::filesystem::file_time_type> modification_time(const std::string& path);
std::string absolute_path(const std::string& path);

/// A path inside the installed `share/pragmatte`, which mirrors the source tree: `ops/include`, `assets`, and so on.
std::string resource_path(std::string_view relative);

/// The value of an environment variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

/// Pragmatte's folder under an XDG base, such as ("XDG_CACHE_HOME", ".cache"); nothing for a user without a home.
std::optional<std::string> user_folder(const char* xdg_variable, std::string_view under_home);

} // namespace pragmatte
