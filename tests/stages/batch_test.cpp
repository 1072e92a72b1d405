// Stages in a batch, under a memory budget: long windows of files, and frames that only fit in strips.
#include "cuda/devices.h"
#include "host/batch/batch.h"
#include "host/core/base/frame_range.h"
#include "tests/stages/stage_test.h"
#include "tests/support/image_files.h"

namespace pragmatte::test {
namespace {

class StagesInABatch : public StageTest {
protected:
    void read(const std::string& file)
    {
        comp().node("in", "read").graph.nodes["in"].params.set("file", folder / file);
    }

    /// Renders the node "op" to out.#.exr on a device of its own, and returns the most memory that this took.
    std::size_t render(const std::string& frames, std::size_t budget)
    {
        comp().node("out", "write", {"op"}, R"({"datatype": "float", "channels": "all"})");
        comp().graph.nodes["out"].params.set("file", folder / "out.#.exr");
        const auto own_device = open_device(GetParam() == DeviceKind::Cpu ? "cpu" : "cuda");
        Renderer renderer(*own_device, budget);
        BatchOptions options;
        options.frames = parse_frames(frames);
        options.report = [](const FrameReport& report) { EXPECT_THAT(report.errors, testing::IsEmpty()); };
        render_batch(comp().graph, comp().library, renderer, options);
        return own_device->counters().peak_bytes;
    }

    ScratchFolder folder;
};

TEST_P(StagesInABatch, ABlendOfTwoLayersNeedsFarLessMemoryThanItsWindow)
{
    // No strip is lower than these frames, whose two layers take 20 bytes for each pixel.
    constexpr Format format{256, 16};
    const std::size_t window_bytes = format.box().area() * 20 * 121;
    for (int frame = 1; frame <= 124; ++frame)
        save_image(folder / fmt::format("in.{}.exr", frame), flat_image({1.0 * frame, 0, 0, -2.0 * frame}, format),
                   "float", {"R", "G", "B", "depth.Z"});
    read("in.#.exr");
    comp().node("op", "frame_blend", {"in"}, R"({"radius": 60, "channels": "all"})");
    EXPECT_LE(render("61-64", window_bytes / 4), window_bytes / 2);
    for (int frame = 61; frame <= 64; ++frame) {
        const Color mean = load_image(folder / fmt::format("out.{}.exr", frame), {"R", "depth.Z"}).image.at(5, 5);
        EXPECT_NEAR(mean[0], frame, 1e-4);
        EXPECT_NEAR(mean[1], -2 * frame, 1e-4);
    }
}

TEST_P(StagesInABatch, StripsOfWindowsRepeatsScalesAndOutputsJoinUpToTheWhole)
{
    constexpr Format format{128, 601};
    constexpr std::size_t budget = 2 << 20;
    for (int frame = 1; frame <= 3; ++frame)
        save_image(folder / fmt::format("in.{}.exr", frame), random_image(frame, 0, 1, format.box(), format));
    read("in.#.exr");
    comp().node("median", "temporal_median", {"in"}).node("soft", "diffuse", {"median"});
    comp().node("peaks", "brightest", {"soft"}).node("op", "slopes", {"peaks"});
    EXPECT_GT(render("2", 100 * budget), budget);
    const std::vector<std::string> channels{"R", "A", "gradient.u", "gradient.v"};
    const TestImage whole = load_image(folder / "out.2.exr", channels).image;
    EXPECT_NE(whole.at(60, 300)[3], 0);
    EXPECT_LE(render("2", budget), budget);
    EXPECT_TRUE(matches(load_image(folder / "out.2.exr", channels).image, whole, 1e-6));
}

TEST_P(StagesInABatch, KernelsWithTilesRenderInStrips)
{
    constexpr Format format{128, 1201};
    constexpr std::size_t budget = 2 << 20;
    save_image(folder / "in.1.exr", random_image(1, 0, 1, format.box(), format));
    read("in.#.exr");
    comp().node("wide", "median", {"in"}, R"({"size": 3})").node("op", "block_means", {"wide"});
    EXPECT_GT(render("1", 100 * budget), budget);
    const TestImage whole = load_image(folder / "out.1.exr").image;
    EXPECT_LE(render("1", budget), budget);
    EXPECT_TRUE(matches(load_image(folder / "out.1.exr").image, whole, 0));
}

ON_EVERY_DEVICE(StagesInABatch);

} // namespace
} // namespace pragmatte::test
