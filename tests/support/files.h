// Files and programs for tests.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pragmatte::test {

/// An empty folder that is removed with all that is in it.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::string& path() const { return path_; }
    std::string operator/(std::string_view name) const;
    /// Returns the file's path.
    std::string write(std::string_view name, std::string_view content) const;
    /// The names of all files in it, hidden ones too, relative and sorted.
    std::vector<std::string> files() const;

private:
    std::string path_;
};

/// A path in the checkout, such as `tests/graph/samples`.
std::string source_path(std::string_view relative);
/// A program of this build, such as `pragmatte`.
std::string program_path(std::string_view name);

/// A file of the optional folder of real images: `$PRAGMATTE_TEST_DATA`, else `../shared/data` from the checkout.
std::string data_path(std::string_view relative);
bool has_data();

#define REQUIRE_DATA()                                                                                                 \
    if (!::pragmatte::test::has_data())                                                                                \
    GTEST_SKIP() << "no folder of real images: set PRAGMATTE_TEST_DATA"

} // namespace pragmatte::test
