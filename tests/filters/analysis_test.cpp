#include "host/core/base/value.h"
#include "tests/filters/support.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <OpenImageIO/imageio.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace pragmatte::test {
namespace {

using Analysis = DeviceTest;

TEST_P(Analysis, AutoLevelsStretchesTheFiniteValuesAndLeavesAFlatChannel)
{
    const auto ramps = [](int x, int y) { return Color{2 + x / 21.0, y / 47.0 - 1, 0.25, 0.5}; };
    Comp comp(device());
    comp.image("in", with_pixel(make_image(ramps), 9, 9, {infinity, not_a_number, 0.25, 0.5}));
    const TestImage result = comp.node("out", "auto_levels", {"in"}, R"({"black": 0.1, "white": 2})").render("out");
    const auto expected = [&](int x, int y) {
        return x == 9 && y == 9 ? result.at(x, y) : Color{0.1 + 1.9 * x / 63, 0.1 + 1.9 * y / 47, 0.25, 0.5};
    };
    EXPECT_TRUE(matches(result, expected, 1e-5));

    comp.image("clean", make_image(ramps)).node("out", "auto_levels", {"clean"}, R"({"per_channel": false})");
    const auto together = [&](int x, int y) {
        return by_channel([&](int c) { return c < 3 ? (ramps(x, y)[c] + 1) / 6 : 0.5; });
    };
    EXPECT_TRUE(matches(comp.render("out"), together, 1e-5));
}

TEST_P(Analysis, EqualizeGivesEachValueItsRank)
{
    const auto rank = [](int x, int y) { return (y * 64 + x + 0.5) / (64 * 48); };
    Comp comp(device());
    comp.image("in", make_image([&](int x, int y) {
                   const double t = rank(x, y);
                   return Color{t * t * 0.5 + t * 0.1, std::exp2(10 * t - 6), t - 0.5, 1};
               }));
    const auto expected = [&](int x, int y) { return Color{rank(x, y), rank(x, y), rank(x, y), 1}; };
    EXPECT_TRUE(matches(comp.node("out", "equalize", {"in"}).render("out"), expected, 2e-3));
    EXPECT_NEAR(comp.node("out", "equalize", {"in"}, R"({"gamma": 2})").render("out").at(0, 24)[1], 0.25, 2e-3);
}

TEST_P(Analysis, MatchGradeUndoesAGainAndAnOffset)
{
    const TestImage reference = random_image(1, 0, 3);
    const TestImage graded = make_image([&](int x, int y) {
        const Color color = reference.at(x, y);
        return Color{color[0] * 2 + 1, color[1] * 0.25 - 0.5, color[2] + 3, color[3]};
    });
    Comp comp(device());
    comp.image("graded", graded).image("reference", reference);
    EXPECT_TRUE(matches(comp.node("out", "match_grade", {"graded", "reference"}).render("out"), reference, 1e-5));
    EXPECT_TRUE(matches(comp.node("out", "match_grade", {"graded"}).render("out"), graded, 1e-7));
}

TEST_P(Analysis, FixBadPixelsFillsFromTheNearestRingAndTouchesNothingElse)
{
    // On a plane, the mean of a ring is its middle.
    const TestImage plane = make_image(
        [](int x, int y) {
            return Color{x / 8.0, y / 4.0, 1.0 * x + y, 1};
        },
        {5, 5, 50, 40});
    TestImage spoilt = with_pixel(plane, 10, 10, {not_a_number, infinity, -infinity, 1e6});
    for (int y = 19; y <= 21; ++y)
        for (int x = 29; x <= 31; ++x)
            spoilt = with_pixel(spoilt, x, y, {x / 8.0, y / 4.0, 1.0 * x + y, not_a_number});
    Comp comp(device());
    const TestImage fixed =
        comp.image("in", spoilt).node("out", "fix_bad_pixels", {"in"}, R"({"limit": 100})").render("out");
    EXPECT_EQ(fixed.box, plane.box);
    EXPECT_TRUE(matches(fixed, plane, 1e-6));
    EXPECT_EQ(comp.node("out", "fix_bad_pixels", {"in"}, R"({"radius": 1})").render("out").at(30, 20)[3], 0);
}

ON_EVERY_DEVICE(Analysis);

/// A graph that reads 4 × 2 pixels of three channels, which are listed from the top row down.
class MeasureCommand : public testing::Test {
protected:
    void SetUp() override
    {
        const auto nan = static_cast<float>(not_a_number);
        const auto inf = static_cast<float>(infinity);
        const float pixels[] = {0.5, nan, 1, nan, nan, 1, 2,    nan, 1,    0.25, nan, 1,
                                -1,  nan, 1, 0.5, nan, 1, -inf, nan, 1e9f, 0.75, nan, 1};
        OIIO::ImageSpec spec(4, 2, 3, OIIO::TypeDesc::FLOAT);
        spec.channelnames = {"R", "ruined.X", "Z"};
        write("spoilt.exr", spec, pixels);
        spec.channelnames = {"R"};
        spec.nchannels = 1;
        const float red[] = {0.5, nan, 2, 0.25, -1, 0.5, -inf, 0.75};
        write("red.exr", spec, red);
        graph_ = folder_.write("comp.pmat", R"({"pragmatte": 1, "nodes": {
            "spoilt": {"op": "read", "params": {"file": "spoilt.exr"}},
            "red": {"op": "read", "params": {"file": "red.exr"}}}})");
    }

    void write(const std::string& name, const OIIO::ImageSpec& spec, const float* pixels)
    {
        const auto file = OIIO::ImageOutput::create(folder_ / name);
        ASSERT_TRUE(file->open(folder_ / name, spec) && file->write_image(spec.format, pixels) && file->close());
    }

    Value measure(const std::string& node)
    {
        const ProcessResult result = run_pragmatte({"measure", graph_, "--node", node, "--json", "--bins", "4"});
        EXPECT_TRUE(succeeded(result));
        return parse_json(result.output, "the output");
    }

    ScratchFolder folder_;
    std::string graph_;
};

TEST_F(MeasureCommand, LeavesOutNaNAndInfinityAndSaysWhereTheyAre)
{
    const Value json = measure("red");
    Value red = *json.find("channels")->find("R");
    EXPECT_NEAR(*red.find("deviation")->number(), std::sqrt(6.125 / 6 - 0.25), 1e-6);
    red.erase("deviation");
    EXPECT_EQ(to_json(red),
              to_json(parse_json(R"({"min": -1, "max": 2, "mean": 0.5, "nan": 1, "inf": 1, "histogram": [1, 1, 2, 2]})",
                                 "")));
    EXPECT_EQ(*json.find("bad_pixels"), parse_json("[[2, 0], [1, 1]]", ""));
}

TEST_F(MeasureCommand, CoversEveryLayer)
{
    const Value json = measure("spoilt");
    EXPECT_EQ(*json.find("channels")->find("depth.Z")->find("max"), Value(1e9));
    EXPECT_TRUE(json.find("channels")->find("ruined.X")->find("mean")->is_null());
    EXPECT_EQ(json.find("bad_pixels")->array()->size(), 8u);
}

TEST_F(MeasureCommand, PrintsATableAndNamesMistakes)
{
    EXPECT_THAT(run_pragmatte({"measure", graph_, "--node", "red"}).output,
                testing::HasSubstr("2 bad pixels: (2, 0) (1, 1)"));
    EXPECT_TRUE(failed(run_pragmatte({"measure", graph_, "--node", "rde"}), 1, "red"));
    EXPECT_TRUE(failed(run_pragmatte({"measure", graph_, "--node", "red", "-F", "x"}), 2, "-F"));
}

} // namespace
} // namespace pragmatte::test
