#include "cuda/devices.h"
#include "host/batch/batch.h"
#include "host/batch/missing_files.h"
#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/base/frame_range.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/image_files.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <memory>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Batch : public DeviceTest {
protected:
    void SetUp() override
    {
        DeviceTest::SetUp();
        if (IsSkipped())
            return;
        comp = std::make_unique<Comp>(device());
        comp->graph.file = folder / "comp.pmat";
        comp->node("count", "constant", {}, R"({"color": [{"expr": "frame"}, 0, 0, 1]})");
    }

    void write(const std::string& name, const std::string& input, const std::string& file,
               std::string_view params = "{}")
    {
        comp->node(name, "write", {input}, params).graph.nodes[name].params.set("file", file);
    }

    void read(const std::string& name, const std::string& file, std::string_view params = "{}")
    {
        comp->node(name, "read", {}, params).graph.nodes[name].params.set("file", file);
    }

    BatchResult render(const std::string& frames, BatchOptions options = {}, Renderer* renderer = nullptr)
    {
        options.frames = parse_frames(frames);
        if (!options.report)
            options.report = [](const FrameReport& report) { EXPECT_THAT(report.errors, testing::IsEmpty()); };
        return render_batch(comp->graph, comp->library, renderer ? *renderer : comp->renderer, options);
    }

    std::int64_t launches(const std::string& frames, const BatchOptions& options = {})
    {
        const std::int64_t before = device().counters().kernels_launched;
        render(frames, options);
        return device().counters().kernels_launched - before;
    }

    void expect_refusal(const std::string& frames, const std::string& cause)
    {
        const std::vector<std::string> before = folder.files();
        EXPECT_THAT([&] { render(frames); }, testing::ThrowsMessage<Error>(HasSubstr(cause)));
        EXPECT_EQ(folder.files(), before);
    }

    double red(const std::string& name) const { return load_image(folder / name).image.at(0, 0)[0]; }

    /// An operator that needs its input in a buffer, and so a kernel of its own.
    void define_shift()
    {
        comp->define("shift", "#pragma reach source 3\n#pragma bounds source\n"
                              "__device__ float4 shift(Image source, Pixel p) { return source.at(p.x, p.y + 3); }");
    }

    ScratchFolder folder;
    std::unique_ptr<Comp> comp;
};

TEST_P(Batch, WritesHaveTheirOwnRangesAndCanBeDisabledOrChosen)
{
    write("a", "count", "a.#.exr", R"({"first": 2, "last": 3})");
    write("b", "count", "b.#.exr", R"({"disable": true})");
    write("c", "count", "c.#.exr", R"({"disable": {"expr": "frame != 4"}})");
    write("d", "count", "d.#.exr");
    EXPECT_EQ(render("1-4", {.writes = {"a", "c"}}).rendered, 3);
    EXPECT_THAT(folder.files(), ElementsAre("a.2.exr", "a.3.exr", "c.4.exr"));
}

TEST_P(Batch, SkippingIsPerFile)
{
    write("a", "count", "a.#.exr");
    write("b", "count", "b.#.exr");
    folder.write("a.1.exr", "kept");
    folder.write("b.2.exr", "");
    render("1-2", {.skip_existing = true});
    EXPECT_EQ(read_file(folder / "a.1.exr"), "kept");
    EXPECT_EQ(red("b.1.exr"), 1);
    EXPECT_EQ(red("b.2.exr"), 2);
    EXPECT_EQ(launches("1-2", {.skip_existing = true}), 0);
}

TEST_P(Batch, FileNamesFromExpressionsAreCheckedAtEveryFrame)
{
    save_image(folder / "a.1.exr", flat_image({}));
    save_image(folder / "b.2.exr", flat_image({}));
    const std::string changing = R"({"file": {"expr": "frame < 2 ? \"a.#.exr\" : \"b.#.exr\""}})";
    comp->node("in", "read", {}, changing);
    write("out", "in", "b.#.exr");
    expect_refusal("1-2", "would overwrite");
    comp->node("out", "write", {"count"}, changing);
    expect_refusal("1-2", "its file changes at frame 2");
}

TEST_P(Batch, AWriteThatWaitsForAFailedOneDoesNotReadOldFiles)
{
    save_image(folder / "plate.1.exr", flat_image({}));
    save_image(folder / "precomp.2.exr", flat_image({}));
    read("plate", "plate.#.exr");
    write("first", "plate", "precomp.#.exr");
    read("precomp", "precomp.#.exr");
    write("second", "precomp", "final.#.exr", R"({"order": 2})");
    EXPECT_THAT(render("1-2", {.keep_going = true, .report = [](const FrameReport&) {}}).failed, ElementsAre(1, 2));
    EXPECT_THAT(folder.files(), ElementsAre("plate.1.exr", "precomp.1.exr", "precomp.2.exr"));
}

TEST_P(Batch, AWriteNeverOverwritesWhatItReads)
{
    save_image(folder / "in.0001.exr", flat_image({}));
    std::filesystem::create_directory_symlink(".", folder / "here");
    std::filesystem::create_symlink("in.0001.exr", folder / "link.exr");
    comp->node("graded", "grade", {"count"}, "{}", "in");
    for (const auto& [reads, writes] : {std::pair("in.####.exr", "in.%04d.exr"),
                                        {"in.0001.exr", "new/../in.####.exr"},
                                        {"in.####.exr", "here/in.0001.exr"},
                                        {"in.0001.exr", "new/../here/in.0001.exr"},
                                        {"new/../here/in.####.exr", "in.$F4.exr"},
                                        {"in.####.exr", "link.exr"},
                                        {"link.exr", "in.####.exr"}}) {
        read("in", reads);
        write("out", "graded", writes);
        expect_refusal("1", "which \"in\" reads upstream");
    }
}

TEST_P(Batch, AFileThatOnlyATimeNodeAsksForIsNotOverwritten)
{
    save_image(folder / "a.exr", flat_image({}));
    save_image(folder / "b.exr", flat_image({}));
    comp->node("in", "read", {}, R"({"file": {"expr": "frame < 5 ? 'a.exr' : 'b.exr'"}})");
    comp->node("held", "frame_hold", {"in"}, R"({"first_frame": 7})");
    write("out", "held", "b.exr");
    expect_refusal("1", "would overwrite");
}

TEST_P(Batch, AHardLinkToAPlateIsReplacedAndThePlateStays)
{
    save_image(folder / "v1.exr", flat_image({7, 0, 0, 1}));
    std::filesystem::create_hard_link(folder / "v1.exr", folder / "v2.exr");
    read("in", "v1.exr");
    comp->node("inverted", "invert", {"in"});
    write("out", "inverted", "v2.exr");
    render("1");
    EXPECT_EQ(red("v1.exr"), 7);
    EXPECT_EQ(red("v2.exr"), -6);
}

TEST_P(Batch, ALinkIsWrittenThroughAndAReadOnlyFileIsRefused)
{
    namespace fs = std::filesystem;
    folder.write("store/old.exr", "old");
    fs::create_symlink("store/old.exr", folder / "a.1.exr");
    fs::create_symlink("store/new.exr", folder / "a.2.exr");
    fs::permissions(folder.write("a.3.exr", "approved"), fs::perms::owner_read);
    write("out", "count", "a.#.exr");
    EXPECT_THAT(render("1-3", {.report = [](const FrameReport&) {}}).failed, ElementsAre(3));
    EXPECT_TRUE(fs::is_symlink(folder / "a.1.exr"));
    EXPECT_EQ(red("store/old.exr"), 1);
    EXPECT_EQ(red("store/new.exr"), 2);
    EXPECT_EQ(read_file(folder / "a.3.exr"), "approved");

    fs::create_symlink("a.1.exr", folder / "a.4.exr");
    expect_refusal("1,4", "links lead several of its frames");
}

TEST_P(Batch, AWriteMayExtendTheSequenceThatItReads)
{
    save_image(folder / "a.1.exr", flat_image({7, 0, 0, 1}));
    read("in", "a.#.exr", R"({"first": 1, "last": 1})");
    write("out", "in", "a.#.exr");
    render("2-3");
    EXPECT_EQ(red("a.3.exr"), 7);
}

TEST_P(Batch, FramesOrWritesNeverCollapseOntoOneName)
{
    write("a", "count", "a.exr");
    expect_refusal("1-2", "2 frames would all be written to");
    write("b", "count", "./a.exr");
    expect_refusal("1", "\"a\" writes");
}

TEST_P(Batch, ALaterWriteReadsAnEarlierOnesFilesAtAnyTime)
{
    write("z_first", "count", "a.#.exr");
    read("back", "a.#.exr", R"({"offset": -2, "after": "hold"})");
    write("second", "back", "b.#.exr");
    expect_refusal("1-4", "a higher order");
    write("second", "back", "b.#.exr", R"({"order": 2})");
    EXPECT_THAT(missing_files(comp->graph, comp->library, std::vector{1, 2, 3, 4}), testing::IsEmpty());
    EXPECT_EQ(render("1-4").rendered, 4);
    EXPECT_EQ(red("b.1.exr"), 3);
    EXPECT_EQ(red("b.4.exr"), 4);
}

TEST_P(Batch, WorkThatWritesShareIsDoneOnce)
{
    define_shift();
    comp->node("once", "shift", {"count"}).node("twice", "shift", {"once"});
    write("a", "twice", "a.#.exr");
    write("b", "twice", "b.#.exr", R"({"datatype": "float", "order": 2})");
    // The constant, both shifts, and each file's pixel type.
    EXPECT_LE(launches("1-3"), 3 * 5);
    EXPECT_LT(launches("1-3"), launches("1-3", {.writes = {"a"}}) + launches("1-3", {.writes = {"b"}}));
}

TEST_P(Batch, WorkThatDoesNotChangeIsDoneOnceAndNothingStaysCached)
{
    define_shift();
    comp->node("still", "constant", {}, R"({"color": 0.5})")
        .node("once", "shift", {"still"})
        .node("twice", "shift", {"once"});
    comp->node("sum", "merge", {"twice", "count"}, R"({"operation": "plus"})");
    write("out", "sum", "a.#.exr");
    const std::int64_t held = device().counters().bytes_in_use;
    EXPECT_EQ(launches("1-20"), 2 + 20);
    EXPECT_EQ(red("a.20.exr"), 20.5);
    EXPECT_EQ(device().counters().bytes_in_use, held);
}

TEST_P(Batch, APanOverAStillComputesTheStillOnce)
{
    define_shift();
    comp->node("still", "constant", {}, R"({"color": 0.5, "format": [64, 100]})").node("moved", "shift", {"still"});
    comp->node("pan", "transform", {"moved"}, R"({"translate": [0, {"expr": "-2.5 * frame"}], "filter": "impulse"})");
    comp->node("window", "crop", {"pan"}, R"({"box": [0, 0, 64, 40]})");
    write("out", "window", "a.#.exr");
    const std::int64_t alone = launches("1");
    EXPECT_EQ(launches("1-10"), 2 + 10 * (alone - 2));
}

TEST_P(Batch, AFrameThatNeighboursShareIsComputedOnce)
{
    define_shift();
    comp->node("now", "shift", {"count"}).node("before", "time_offset", {"now"}, R"({"offset": 1})");
    comp->node("sum", "merge", {"now", "before"}, R"({"operation": "plus"})");
    write("out", "sum", "a.#.exr");
    EXPECT_EQ(launches("1-20"), 21 + 20);
    EXPECT_EQ(red("a.20.exr"), 39);
}

TEST_P(Batch, AnImageLargerThanTheBudgetIsRenderedInStrips)
{
    define_shift();
    const TestImage image = random_image(1, 0, 1, {0, -7, 256, 500}, {256, 500});
    save_image(folder / "in.exr", image);
    read("in", "in.exr");
    comp->node("once", "shift", {"in"}).node("twice", "shift", {"once"});
    write("a", "twice", "a.exr", R"({"datatype": "float"})");
    write("b", "twice", "b.exr", R"({"datatype": "float", "compression": "piz"})");
    write("c", "twice", "c.tif", R"({"datatype": "float"})");

    constexpr std::size_t budget = 1 << 20;
    const auto own_device = open_device(GetParam() == DeviceKind::Cpu ? "cpu" : "cuda");
    Renderer renderer(*own_device, budget);
    render("1", {}, &renderer);
    EXPECT_LE(own_device->counters().peak_bytes, budget);
    const auto expected = [&](int x, int y) { return image.extended(x, y + 6); };
    for (const char* name : {"a.exr", "b.exr", "c.tif"})
        EXPECT_TRUE(matches(load_image(folder / name).image, expected, 0)) << name;
}

TEST_P(Batch, TheScratchMemoryOfAConvolutionCountsTowardsTheBudget)
{
    comp->graph.project.set("format", Value::Array{2048, 1024});
    comp->node("board", "checkerboard").node("soft", "defocus", {"board"}, R"({"size": 200})");
    write("out", "soft", "soft.exr", R"({"compression": "none"})");
    constexpr std::size_t budget = 100 << 20;
    const auto own_device = open_device(GetParam() == DeviceKind::Cpu ? "cpu" : "cuda");
    Renderer renderer(*own_device, budget);
    EXPECT_EQ(render("1", {}, &renderer).rendered, 1);
    EXPECT_LE(own_device->counters().peak_bytes, budget);
}

TEST_P(Batch, CancellingLeavesOnlyTheFramesThatWereReported)
{
    write("out", "count", "a.#.exr");
    BatchOptions options;
    options.report = [cancellation = options.cancellation](const FrameReport& report) {
        if (report.done == 2)
            cancellation.cancel();
    };
    EXPECT_THROW(render("1-50", options), Cancelled);
    EXPECT_THAT(folder.files(), ElementsAre("a.1.exr", "a.2.exr"));
}

TEST_P(Batch, MissingFilesFollowTimeNodesAndPolicies)
{
    for (const char* name : {"a.1.exr", "a.4.exr"})
        folder.write(name, "x");
    read("strict", "a.#.exr");
    read("lenient", "a.#.exr", R"({"missing": "nearest"})");
    read("still", "none.png");
    comp->node("slipped", "time_offset", {"strict"}, R"({"offset": 10})");
    write("out", "slipped", "out.#.exr");
    const std::vector<MissingFile> missing = missing_files(comp->graph, comp->library, parse_frames("11-15"));
    ASSERT_EQ(missing.size(), 2);
    EXPECT_EQ(missing[0].path, folder / "none.png");
    EXPECT_EQ(missing[1].node, "strict");
    EXPECT_THAT(missing[1].frames, ElementsAre(2, 3, 5));
}

ON_EVERY_DEVICE(Batch);

} // namespace
} // namespace pragmatte::test
