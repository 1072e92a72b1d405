// Builds the example of docs/api.md, as it stands there, against an installation.
#include "tests/support/files.h"
#include "tests/support/markdown.h"
#include "tests/support/program.h"

#include <filesystem>

namespace pragmatte::test {
namespace {

TEST(Package, AProgramBuildsAndRunsAgainstAnInstallationThatHasBeenMoved)
{
    const ScratchFolder folder;
    for (const char* component : {"runtime", "development"})
        ASSERT_TRUE(succeeded(run_process({PRAGMATTE_CMAKE, "--install", PRAGMATTE_BUILD_FOLDER, "--prefix",
                                           folder / "first", "--component", component})));
    std::filesystem::rename(folder / "first", folder / "moved");

    std::string expected_output;
    for (const CodeBlock& block : code_blocks(source_path("docs/api.md"))) {
        if (!block.file.empty())
            folder.write(block.file, block.text);
        else if (block.language == "text")
            expected_output = block.text;
    }
    ASSERT_TRUE(succeeded(run_process({PRAGMATTE_CMAKE, "-S", folder.path(), "-B", folder / "build", "-G", "Ninja",
                                       "-DCMAKE_PREFIX_PATH=" + folder / "moved"})));
    ASSERT_TRUE(succeeded(run_process({PRAGMATTE_CMAKE, "--build", folder / "build"})));
    const ProcessResult result = run_process({"env", "-C", folder.path(), "build/example"});
    ASSERT_TRUE(succeeded(result));
    EXPECT_EQ(result.output, expected_output);
}

} // namespace
} // namespace pragmatte::test
