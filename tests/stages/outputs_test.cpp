// Further layers of a result, and a format of its own.
#include "host/engine/evaluate/evaluator.h"
#include "tests/stages/stage_test.h"

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Outputs : public StageTest {
protected:
    /// Green is a plane that rises by 2 to the right and by 3 upwards.
    void add_slopes(std::string_view params)
    {
        comp().image("plate", make_image([](int x, int y) { return Color{7, 2.0 * x + 3.0 * y, 8, 1}; }));
        comp().node("out", "slopes", {"plate"}, params);
    }

    std::vector<std::string> channels()
    {
        return Evaluator(comp().graph, comp().library).picture("out", 1).channel_names();
    }

    Color pixel(const std::string& layer) { return comp().render("out", {.layer = layer}).at(10, 10); }
};

TEST_P(Outputs, AStageBecomesTheLayerThatTheUserNames)
{
    add_slopes("{}");
    EXPECT_THAT(channels(), ElementsAre("A", "B", "G", "R", "gradient.u", "gradient.v"));
    EXPECT_EQ(pixel("gradient"), (Color{2, 3, 0, 1}));
    EXPECT_EQ(pixel("rgba"), (Color{7, 50, 8, 1}));
    expect_regions_match("out", {.layer = "gradient"});

    add_slopes(R"({"slope_output": "my.slope", "channels": "none"})");
    EXPECT_EQ(pixel("my.slope"), (Color{2, 3, 0, 1}));
    add_slopes(R"({"slope_output": "none"})");
    EXPECT_THAT(channels(), ElementsAre("A", "B", "G", "R"));
    add_slopes(R"({"slope_output": "a,b"})");
    EXPECT_THAT(render_error("out"), HasSubstr("slope_output is \"a,b\", but it takes one layer"));
}

TEST_P(Outputs, AnOutputCanGoToColourOrToOneChannel)
{
    add_slopes(R"({"slope_output": "rgba"})");
    EXPECT_EQ(pixel("rgba"), (Color{2, 3, 8, 1}));
    add_slopes(R"({"slope_output": "alpha"})");
    EXPECT_EQ(pixel("rgba"), (Color{7, 50, 8, 2}));
    add_slopes(R"({"slope_output": "depth.Z"})");
    EXPECT_THAT(channels(), ElementsAre("A", "B", "G", "R", "depth.Z"));
    EXPECT_EQ(pixel("depth.Z")[0], 2);
}

TEST_P(Outputs, TwoOutputsInOneChannelAreAnErrorThatNamesBoth)
{
    comp().image("plate", random_image(1)).node("out", "simple_flow", {"plate"}, R"({"backward_output": "forward"})");
    EXPECT_THAT(render_error("out"),
                HasSubstr(R"(backward_output would replace "forward.u", where forward_output goes)"));
    comp().node("out", "simple_flow", {"plate"}, R"({"forward_output": "depth.Z", "backward_output": "depth"})");
    EXPECT_THAT(render_error("out"),
                HasSubstr(R"(backward_output would replace "depth.Z", where forward_output goes)"));
}

TEST_P(Outputs, MixFadesAnOutputToTheInputsLayerWhichItReplaces)
{
    add_slopes(R"({"mix": 0.5})");
    EXPECT_EQ(pixel("gradient"), (Color{1, 1.5, 0, 1}));

    comp().node("first", "slopes", {"plate"}).node("dark", "multiply", {"first"}, R"({"value": 0})");
    comp().node("out", "slopes", {"dark"}, R"({"mix": 0.25})");
    EXPECT_EQ(comp().render("out", {.layer = "gradient.v"}).at(10, 10)[0], 2.25);

    add_slopes(R"({"mix": 0.5})");
    comp().image("plate", make_image([](int, int) { return Color{10, 20, 30, 40}; }), "gradient");
    EXPECT_THAT(channels(), ElementsAre("A", "B", "G", "R", "gradient.u", "gradient.v"));
    EXPECT_EQ(pixel("gradient"), (Color{6, 11.5, 0, 1}));
}

TEST_P(Outputs, AFormatFollowsTheInputsAndTheProxyScale)
{
    const TestImage left = random_image(2);
    const TestImage right = random_image(3, 0, 1, {0, 0, 20, 60}, {20, 60});
    comp().image("left", left).image("right", right).node("out", "side_by_side", {"left", "right"});
    const TestImage both = comp().render("out");
    EXPECT_EQ(both.format, (Format{84, 60}));
    EXPECT_EQ(both.box, both.format.box());
    EXPECT_TRUE(matches(
        both, [&](int x, int y) { return x < 64 ? left.at(x, y) : right.at(x - 64, y); }, 0));
    EXPECT_EQ(comp().render("out", {.scale = 0.5}).format, (Format{42, 30}));
    expect_regions_match("out");
}

TEST_P(Outputs, AConstantFormatIsAtFullSizeAndStagesKeepTheInputs)
{
    comp().define("corner", R"(
#pragma format {side, 8, 2}
#pragma hint   side pixels
#pragma stage  twice = doubled(source)
__device__ float4 doubled(float4 a) { return a * 2; }
__device__ float4 corner(float4 source, Image twice, float side = 12) { return twice.at(1000, 1000); })");
    const TestImage plate = random_image(4);
    comp().image("plate", plate).node("out", "corner", {"plate"});
    const TestImage small = comp().render("out");
    EXPECT_EQ(small.format, (Format{12, 8, 2}));
    EXPECT_EQ(small.box, small.format.box());
    EXPECT_EQ(small.at(0, 0), each([](double value) { return value * 2; }, plate.at(63, 47)));
    EXPECT_EQ(comp().render("out", {.scale = 0.25}).format, (Format{3, 2, 2}));
    comp().node("out", "corner", {"plate"}, R"({"side": 0})");
    EXPECT_THAT(render_error("out"), HasSubstr("the format is 0 × 8"));
}

ON_EVERY_DEVICE(Outputs);

} // namespace
} // namespace pragmatte::test
