// What a command loads, as the system's loader reports it.
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace pragmatte::test {
namespace {

bool loads_openimageio(const ScratchFolder& folder, const std::vector<std::string>& arguments)
{
    const ProcessResult result = run_pragmatte(arguments, {.folder = folder.path(), .environment = {"LD_DEBUG=files"}});
    EXPECT_EQ(result.status, 0);
    EXPECT_TRUE(result.errors.find("file=libpragmatte-host.so") != std::string::npos);
    return result.errors.find("file=libOpenImageIO") != std::string::npos;
}

TEST(Startup, OpenImageIOLoadsOnlyForAFileThatNeedsIt)
{
    const ScratchFolder folder;
    folder.write("make.pmat", R"({"pragmatte": 1, "project": {"format": [64, 36], "frames": [1, 1]}, "nodes": {
        "in": {"op": "checkerboard"}, "out": {"op": "write", "inputs": ["in"], "params": {"file": "a.exr"}}}})");
    folder.write("copy.pmat", R"({"pragmatte": 1, "project": {"frames": [1, 1]}, "nodes": {
        "in": {"op": "read"}, "out": {"op": "write", "inputs": ["in"]}}})");
    const auto copying_loads = [&](const std::string& from, const std::string& to) {
        return loads_openimageio(folder,
                                 {"render", "copy.pmat", "--set", "in.file=" + from, "--set", "out.file=" + to});
    };
    EXPECT_FALSE(loads_openimageio(folder, {"--version"}));
    EXPECT_FALSE(loads_openimageio(folder, {"render", "make.pmat"}));
    EXPECT_FALSE(copying_loads("a.exr", "b.mov"));
    EXPECT_FALSE(copying_loads("b.mov", "c.exr"));
    EXPECT_TRUE(copying_loads("c.exr", "d.png"));
    EXPECT_TRUE(copying_loads("d.png", "e.exr"));
}

} // namespace
} // namespace pragmatte::test
