#include "host/core/base/files.h"
#include "tests/graph/sample_library.h"
#include "tests/support/files.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string source_with_default(std::string_view value)
{
    return fmt::format("__device__ float4 entry(float4 in, float gain = {}) {{ return in * gain; }}", value);
}

double default_gain(const Library& library, const std::string& name)
{
    return Parameters(library.get(name)->definition).number("gain");
}

TEST(SearchPath, RunsFromTheFlagThroughTheEnvironmentToTheInstallation)
{
    setenv("PRAGMATTE_PLUGIN_PATH", "/a::/b", 1);
    EXPECT_THAT(search_path({"/flag"}),
                ElementsAre("/flag", "/a", "/b", environment("XDG_DATA_HOME").value_or("") + "/pragmatte/plugins",
                            resource_path("plugins"), resource_path("ops")));
    unsetenv("PRAGMATTE_PLUGIN_PATH");
}

TEST(Library, TheFirstMatchWinsAndSubFoldersAreCategories)
{
    const ScratchFolder folder;
    folder.write("first/studio/color/warm.cu", source_with_default("1"));
    folder.write("second/warm.cu", source_with_default("2"));
    folder.write("second/other_name.cu", "#pragma opname cool\n" + source_with_default("3"));
    folder.write("second/include/helper.cu", source_with_default("4"));
    folder.write("second/.backup.cu", "an editor's leftovers");
    folder.write("second/example.pmat", R"({"pragmatte": 1, "nodes": {}})");
    std::filesystem::create_directory_symlink(folder / "second", folder / "second/loop");
    const Library library({folder / "first", folder / "absent", folder / "second"});
    EXPECT_EQ(default_gain(library, "warm"), 1);
    EXPECT_EQ(library.get("warm")->category, "studio/color");
    EXPECT_EQ(default_gain(library, "cool"), 3);
    EXPECT_FALSE(library.find("helper"));
    EXPECT_FALSE(library.find("example"));
    EXPECT_TRUE(library.broken().empty());
}

TEST(Library, ABrokenFileCostsOnlyItsOwnNodeAndDoesNotFallBack)
{
    const ScratchFolder folder;
    const std::string broken = folder.write("first/draft.cu", "#pragma opname \"warm\"\n#pragma range\n");
    folder.write("first/cool.cu", source_with_default("1"));
    folder.write("second/warm.cu", source_with_default("2"));
    const Library library({folder / "first", folder / "second"});
    EXPECT_EQ(default_gain(library, "cool"), 1);
    ASSERT_EQ(library.broken().size(), 1);
    EXPECT_EQ(library.broken().front().name, "warm");
    EXPECT_THAT([&] { library.get("warm"); }, throws(broken + ":"));
}

TEST(Library, ReloadingReadsOnlyWhatChangedAndKeepsTheLastGoodVersion)
{
    const ScratchFolder folder;
    folder.write("warm.cu", "#include \"gain.cuh\"\n" + source_with_default("GAIN"));
    folder.write("gain.cuh", "#define GAIN 1\n");
    folder.write("cool.cu", source_with_default("5"));
    const Library first({folder.path()});
    EXPECT_FALSE(first.reloaded());

    folder.write("gain.cuh", "#define GAIN 2.0\n");
    const Library second = first.reloaded().value();
    EXPECT_EQ(default_gain(second, "warm"), 2);
    EXPECT_NE(second.get("warm")->hash, first.get("warm")->hash);
    EXPECT_EQ(second.get("cool"), first.get("cool"));

    std::filesystem::remove(folder / "gain.cuh");
    std::filesystem::remove(folder / "cool.cu");
    const Library third = second.reloaded().value();
    EXPECT_EQ(default_gain(third, "warm"), 2);
    ASSERT_EQ(third.broken().size(), 1);
    EXPECT_THAT(third.broken().front().error, HasSubstr("gain.cuh"));
    EXPECT_FALSE(third.find("cool"));
    EXPECT_FALSE(third.reloaded());

    folder.write("gain.cuh", "#define GAIN 3\n");
    const Library fourth = third.reloaded().value();
    EXPECT_EQ(default_gain(fourth, "warm"), 3);
    EXPECT_TRUE(fourth.broken().empty());
}

} // namespace
} // namespace pragmatte::test
