#include "tests/support/files.h"
#include "tests/support/program.h"

#include <OpenImageIO/imagebufalgo.h>

#include <filesystem>

namespace pragmatte::test {
namespace {

/// Renders a graph's first frame, which must be a picture and no flat field.
void expect_picture(const std::string& graph, std::vector<std::string> arguments = {})
{
    SCOPED_TRACE(graph);
    const ScratchFolder folder;
    arguments.insert(arguments.begin(), {"render", graph, "-F", "1", "--set", "out.file=" + folder / "out.exr"});
    ASSERT_TRUE(succeeded(run_pragmatte(arguments)));
    const auto statistics = OIIO::ImageBufAlgo::computePixelStats(OIIO::ImageBuf(folder / "out.exr"));
    EXPECT_GT(statistics.stddev.at(0), 0.01);
    EXPECT_EQ(statistics.nancount.at(0), 0);
}

TEST(ExampleGraphs, the_demo_and_each_example_render_a_picture)
{
    expect_picture(source_path("assets/demo.pmat"));
    for (const auto& example : std::filesystem::directory_iterator(source_path("assets/examples")))
        if (example.path().extension() == ".pmat")
            expect_picture(example.path());
}

TEST(ExampleGraphs, the_shots_render_on_real_plates)
{
    REQUIRE_DATA();
    expect_picture(source_path("assets/shots/green_screen.pmat"),
                   {"--var", "PLATE=" + data_path("plates/greenscreen.png"), "--var",
                    "BACKGROUND=" + data_path("plates/Desk.exr")});
    expect_picture(source_path("assets/shots/relight.pmat"),
                   {"--var", "RENDER=" + data_path("cryptomatte/cornellBox.0001.exr")});
}

} // namespace
} // namespace pragmatte::test
