#include "tests/support/files.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace pragmatte::test {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() : path_((fs::temp_directory_path() / "pragmatte-test-XXXXXX").string())
{
    if (!mkdtemp(path_.data()))
        throw Error("cannot make a folder like " + path_);
}

ScratchFolder::~ScratchFolder()
{
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string ScratchFolder::operator/(std::string_view name) const
{
    return (fs::path(path_) / name).string();
}

std::string ScratchFolder::write(std::string_view name, std::string_view content) const
{
    std::string file = *this / name;
    write_file(file, content);
    return file;
}

std::vector<std::string> ScratchFolder::files() const
{
    std::vector<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(path_))
        if (!entry.is_directory())
            names.push_back(entry.path().lexically_relative(path_).string());
    std::sort(names.begin(), names.end());
    return names;
}

std::string source_path(std::string_view relative)
{
    // In a build tree the resources are links into the checkout.
    return (fs::weakly_canonical(fs::read_symlink(resource_path("ops"))).parent_path() / relative).string();
}

std::string program_path(std::string_view name)
{
    return (fs::read_symlink("/proc/self/exe").parent_path() / name).string();
}

std::string data_path(std::string_view relative)
{
    const fs::path folder = environment("PRAGMATTE_TEST_DATA").value_or(source_path("../shared/data"));
    return (folder / relative).lexically_normal().string();
}

bool has_data()
{
    return fs::is_directory(data_path("plates"));
}

} // namespace pragmatte::test
