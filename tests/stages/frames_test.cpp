// Inputs at other frames, and the nodes of ops/time/.
#include "host/batch/missing_files.h"
#include "host/engine/evaluate/evaluator.h"
#include "tests/stages/stage_test.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;

class Frames : public StageTest {
protected:
    static constexpr int count = 13;

    /// The frames differ in their boxes too.
    void add_clip()
    {
        for (int frame = 1; frame <= count; ++frame)
            frames.push_back(random_image(frame, -1, 2, {frame % 3 * 4, frame % 2 * 5, 64 - frame % 4, 48}));
        clip("clip", frames);
    }

    Color at(int frame, int x, int y) const { return frames[std::clamp(frame, 1, count) - 1].at(x, y); }

    /// `reduce` gets one channel's values on the frames from `first` to `last`.
    Formula over_frames(int first, int last, const std::function<double(std::vector<double>)>& reduce) const
    {
        return [=, this](int x, int y) {
            Color result{};
            for (std::size_t channel = 0; channel < result.size(); ++channel) {
                std::vector<double> values;
                for (int frame = first; frame <= last; ++frame)
                    values.push_back(at(frame, x, y)[channel]);
                result[channel] = reduce(values);
            }
            return result;
        };
    }

    std::vector<TestImage> frames;
};

double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double mean(const std::vector<double>& values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

TEST_P(Frames, AnIndexedInputIsThatInputAtAnotherFrame)
{
    add_clip();
    comp().node("out", "frame_difference", {"clip"}, R"({"gap": 2})");
    const auto difference = [](const std::vector<double>& values) { return std::abs(values[2] - values[0]); };
    EXPECT_TRUE(matches(comp().render("out", {.time = 5}), over_frames(3, 5, difference), 1e-6));
    expect_regions_match("out", {.time = 5});
}

TEST_P(Frames, ARepeatedStageGoesOverFramesInOrder)
{
    add_clip();
    const auto trail = [](const std::vector<double>& values) {
        return std::accumulate(values.begin() + 1, values.end(), values[0],
                               [](double sum, double value) { return std::max(sum * 0.8, value); });
    };
    EXPECT_TRUE(
        matches(comp().node("out", "trails", {"clip"}).render("out", {.time = 9}), over_frames(4, 9, trail), 1e-6));
}

TEST_P(Frames, AWindowCountsFromItsEarliestFrame)
{
    add_clip();
    const auto expected = [&](int x, int y) { return at(2 + y / 6, x, y); };
    EXPECT_TRUE(matches(comp().node("out", "slit_scan", {"clip"}).render("out", {.time = 9}), expected, 0));
}

TEST_P(Frames, ARawKernelTakesAWindowToo)
{
    add_clip();
    comp().define("ends", R"(
#pragma stage frames = source[-1 .. 2]
__global__ void ends(Output out, Image source, Images frames, Pixel p)
{
    out.set(p.x, p.y, frames[0].box().contains(p.x, p.y) ? frames[0].at(p.x, p.y) : float4(frames.size()));
})");
    const auto expected = [&](int x, int y) { return frames[3].box.contains(x, y) ? at(4, x, y) : Color{4, 4, 4, 4}; };
    EXPECT_TRUE(matches(comp().node("out", "ends", {"clip"}).render("out", {.time = 5}), expected, 0));
}

TEST_P(Frames, TemporalMedianIsTheMiddleOfTheSortedFrames)
{
    add_clip();
    for (const int radius : {0, 1, 2, 3, 4, 6, 32}) {
        comp().node("out", "temporal_median", {"clip"}, fmt::format(R"({{"radius": {}}})", radius));
        EXPECT_TRUE(matches(comp().render("out", {.time = 6}), over_frames(6 - radius, 6 + radius, median), 0))
            << radius;
    }
    expect_regions_match("out", {.time = 6});
}

TEST_P(Frames, TemporalMedianRemovesNaNFromOneFrame)
{
    const auto flat = [](double value) { return make_image([=](int, int) { return Color{value, value, value, 1}; }); };
    clip("clip", {flat(3), flat(std::numeric_limits<double>::quiet_NaN()), flat(2)});
    EXPECT_TRUE(matches(comp().node("out", "temporal_median", {"clip"}).render("out", {.time = 2}), flat(3), 0));
}

TEST_P(Frames, FrameBlendIsTheMeanOfItsWindow)
{
    add_clip();
    for (const auto& [params, first, last] : {std::tuple{R"({"radius": 0})", 7, 7},
                                              {R"({"radius": 5})", 2, 12},
                                              {R"({"window": "before"})", 5, 7},
                                              {R"({"window": "after"})", 7, 9}}) {
        comp().node("out", "frame_blend", {"clip"}, params);
        EXPECT_TRUE(matches(comp().render("out", {.time = 7}), over_frames(first, last, mean), 1e-6)) << params;
    }
    expect_regions_match("out", {.time = 7});
}

TEST_P(Frames, NearTheEndsOfAClipABlendHasFewerFramesAndAMedianMovesInwards)
{
    add_clip();
    comp().node("cut", "frame_range", {"clip"}, R"({"first": 3, "last": 10, "before": "input"})");
    comp().node("blend", "frame_blend", {"cut"}).node("median", "temporal_median", {"cut"}, R"({"radius": 2})");
    EXPECT_TRUE(matches(comp().render("blend", {.time = 3}), over_frames(3, 5, mean), 1e-6));
    EXPECT_TRUE(matches(comp().render("blend", {.time = 9}), over_frames(7, 10, mean), 1e-6));
    EXPECT_TRUE(matches(comp().render("median", {.time = 3}), over_frames(3, 7, median), 0));
    EXPECT_TRUE(matches(comp().render("median", {.time = 9}), over_frames(6, 10, median), 0));
    comp().node("median", "temporal_median", {"cut"}, R"({"radius": 9})");
    EXPECT_TRUE(matches(comp().render("median", {.time = 10}), over_frames(4, 10, median), 0));
    comp().node("blend", "frame_blend", {"cut"}, R"({"within_clip": false})");
    EXPECT_TRUE(matches(comp().render("blend", {.time = 3}), over_frames(1, 5, mean), 1e-6));
}

TEST_P(Frames, AFractionBeyondTheEndOfAClipCountsAsThatEnd)
{
    add_clip();
    comp().node("cut", "frame_range", {"clip"}, R"({"first": 3, "last": 10})").node("blend", "frame_blend", {"cut"});
    EXPECT_TRUE(matches(comp().render("blend", {.time = 2.75}), over_frames(3, 5, mean), 1e-6));
    EXPECT_TRUE(matches(comp().render("blend", {.time = 10.25}), over_frames(8, 10, mean), 1e-6));
}

TEST_P(Frames, AnOperatorKnowsTheEndsOfItsClip)
{
    add_clip();
    comp().node("cut", "frame_range", {"clip"}, R"({"first": 3, "last": 10})").node("out", "reverse", {"cut"});
    EXPECT_TRUE(matches(comp().render("out", {.time = 3}), over_frames(10, 10, mean), 0));
    EXPECT_TRUE(matches(comp().render("out", {.time = 8}), over_frames(5, 5, mean), 0));
}

TEST_P(Frames, TimeBlurIsTheMidpointRuleOverTheShutter)
{
    // The rule is exact for t. For t², it falls short of the integral by a twelfth of the step's square.
    comp().define("clock", "__device__ float4 clock(Time t) { return float4(t.frame, t.frame * t.frame, 0, 1); }");
    comp().node("clock", "clock");
    for (const auto& [offset, from] : {std::pair{"centered", 2.25}, {"start", 3.0}, {"end", 1.5}}) {
        comp().node("out", "time_blur", {"clock"},
                    fmt::format(R"({{"samples": 6, "shutter": 1.5, "shutter_offset": "{}"}})", offset));
        const double to = from + 1.5;
        const Color expected{(from + to) / 2, (std::pow(to, 3) - std::pow(from, 3)) / 3 / 1.5 - 0.25 * 0.25 / 12, 0, 1};
        EXPECT_TRUE(matches(
            comp().render("out", {.time = 3}), [&](int, int) { return expected; }, 1e-6))
            << offset;
    }
}

TEST_P(Frames, UnpremultAndLayersApplyAtEveryFrame)
{
    comp().define("earlier", R"(
#pragma layer depth source depth
#pragma stage color = source[-1]
#pragma stage far = depth[-1]
__device__ float4 earlier(float4 source, float4 color, float4 far) { return float4(color.x, far.y, 0, 1); })");
    const auto flat = [](Color color) { return make_image([=](int, int) { return color; }); };
    clip("clip", {flat({0.25, 0, 0, 0.5}), flat({0.75, 0, 0, 1})});
    comp().image("clip_0", flat({0, 7, 0, 0}), "depth").image("clip_1", flat({0, 9, 0, 0}), "depth");
    comp().node("out", "earlier", {"clip"}, R"({"unpremult": true})");
    EXPECT_EQ(comp().render("out", {.time = 2}).at(1, 1), (Color{0.5, 7, 0, 1}));
}

TEST_P(Frames, AccumulatingTakesTheSameMemoryForAnyWindow)
{
    comp().define("clock", "__device__ float4 clock(Time t) { return t.frame; }").node("plate", "clock");
    const auto peak = [&](const std::string& op, const std::string& parameter, int size) {
        comp().node("out", op, {"plate"}, fmt::format(R"({{"{}": {}}})", parameter, size));
        Evaluator evaluator(comp().graph, comp().library);
        const RenderTarget target{evaluator.picture("out", 1).channel("R").stage};
        return comp().renderer.peak_bytes(evaluator.stages(), {&target, 1}, {});
    };
    EXPECT_EQ(peak("frame_blend", "radius", 200), peak("frame_blend", "radius", 12));
    EXPECT_EQ(peak("time_blur", "samples", 400), peak("time_blur", "samples", 24));
    EXPECT_GT(peak("temporal_median", "radius", 24), peak("temporal_median", "radius", 12));
}

TEST_P(Frames, WhatIsTheSameAtSeveralTimesIsComputedOnce)
{
    comp().image("plate", random_image(1)).node("soft", "blur", {"plate"}, R"({"size": 3})");
    comp()
        .node("lit", "multiply", {"soft"}, R"({"value": {"expr": "frame"}, "channels": "rgba"})")
        .node("out", "time_blur", {"lit"});
    Evaluator evaluator(comp().graph, comp().library);
    const RenderTarget target{evaluator.picture("out", 3).channel("R").stage};
    std::vector<KernelReport> steps;
    comp().renderer.render(evaluator.stages(), {&target, 1}, {.keep = Keep::Nothing, .report = &steps});
    EXPECT_EQ(std::ranges::count(steps, "gaussian", &KernelReport::kind), 1);

    const TestImage soft = comp().render("soft");
    const auto tripled = [&](int x, int y) { return each([](double value) { return 3 * value; }, soft.at(x, y)); };
    EXPECT_TRUE(matches(comp().render("out", {.time = 3}), tripled, 1e-5));
}

TEST_P(Frames, TwoSumsOverTheSameFramesKeepPaceSoThatNoFrameWaitsForTheSecond)
{
    comp().define("variance", R"(
#pragma stage sum[0] = source
#pragma stage sum[f] = add(sum[f - 1], source[f])
#pragma stage squares[0] = square(source)
#pragma stage squares[f] = add(squares[f - 1], square(source[f]))
#pragma stage total = sum[count - 1]
#pragma stage total_squares = squares[count - 1]
__device__ float4 add(float4 a, float4 b) { return a + b; }
__device__ float4 square(float4 a) { return a * a; }
__device__ float4 variance(float4 source, float4 total, float4 total_squares, int count = 1)
{
    return (total_squares - total * total / count) / count;
})");
    comp().define("clock", "__device__ float4 clock(Time t) { return t.frame; }").node("clock", "clock");
    const auto peak = [&](int frames_read) {
        comp().node("out", "variance", {"clock"}, fmt::format(R"({{"count": {}}})", frames_read));
        Evaluator evaluator(comp().graph, comp().library);
        const RenderTarget target{evaluator.picture("out", 1).channel("R").stage};
        return comp().renderer.peak_bytes(evaluator.stages(), {&target, 1}, {});
    };
    EXPECT_EQ(peak(10), peak(100));
    // The variance of the numbers from 1 to n is (n² - 1) / 12.
    EXPECT_NEAR(comp().render("out").at(3, 3)[0], (100 * 100 - 1) / 12.0, 1e-3);
}

TEST_P(Frames, ABatchKnowsOfMissingFramesBeforeItRenders)
{
    const ScratchFolder folder;
    for (const char* file : {"a.3.exr", "a.4.exr", "a.6.exr"})
        folder.write(file, "");
    Value read;
    read.set("file", folder / "a.#.exr");
    comp().graph.nodes["read"] = {"read", {}, {}, read};
    comp().node("median", "temporal_median", {"read"}).node("write", "write", {"median"}, R"({"file": "b.#.exr"})");
    const std::vector<MissingFile> missing = missing_files(comp().graph, comp().library, std::vector{3, 4});
    ASSERT_EQ(missing.size(), 1);
    EXPECT_THAT(missing[0].frames, testing::ElementsAre(5));
}

TEST_P(Frames, AWindowThatIsTooLongOrFollowsASizeIsAnError)
{
    comp().define("wide", R"(
#pragma stage frames = source[0 .. count + source.width / 1920]
__device__ float4 wide(float4 source, Images frames, int count = 0) { return frames[0].at(0, 0); })");
    comp().image("plate", random_image(1)).node("out", "wide", {"plate"}, R"({"count": 70})");
    EXPECT_THAT(render_error("out"), HasSubstr("a range has at most 65 images, not 72"));
    set_plate(random_image(1, 0, 1, {0, 0, 2, 2}, {4000, 2})).node("out", "wide", {"plate"});
    EXPECT_THAT(render_error("out"), HasSubstr("reads source[2], but which frames it reads must not depend on"));
}

ON_EVERY_DEVICE(Frames);

} // namespace
} // namespace pragmatte::test
