#include "host/core/base/error.h"
#include "host/nodes/color/color_program.h"
#include "host/nodes/color/glsl.h"
#include "tests/color/color_support.h"

#include <gmock/gmock.h>

#include <cmath>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST_P(ColorNode, SrgbAndCineonFollowTheirFormulas)
{
    const TestImage input = random_image(1);
    const auto each = [&](double (*curve)(double)) {
        return [&input, curve](int x, int y) {
            const Color c = input.at(x, y);
            return Color{curve(c[0]), curve(c[1]), curve(c[2]), c[3]};
        };
    };
    EXPECT_TRUE(matches(apply("colorspace", {{"from", "sRGB"}}, input),
                        each([](double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); }),
                        3e-6));
    EXPECT_TRUE(matches(apply("colorspace", {{"from", "Cineon"}}, input), each([](double v) {
                            const double black = std::pow(10, (95 - 685) / 300.0);
                            return (std::pow(10, (1023 * v - 685) / 300) - black) / (1 - black);
                        }),
                        1e-5));
}

TEST_P(ColorNode, OurSpacesMatchOpenColorIo)
{
    for (const char* space : {"Rec.1886", "ACEScg", "ACEScc", "Canon Log 3", "Sony S-Log3"}) {
        expect_conversion(our_config(), "scene_linear", space, 500);
        expect_conversion(our_config(), space, "scene_linear", 1);
    }
}

TEST_P(ColorNode, OurAcesViewMatchesOpenColorIo)
{
    expect_view(our_config(), "sRGB", "ACES", false);
}

TEST_P(ColorNode, TheAcesConfigMatchesOpenColorIo)
{
    REQUIRE_DATA();
    const std::string config = data_path("luts/config.ocio");
    expect_conversion(config, "ACEScg", "ACEScct", 500);
    expect_conversion(config, "sRGB - Texture", "ACEScg", 4);
    expect_view(config, "sRGB - Display", "ACES 1.0 - SDR Video", false);
    expect_view(config, "sRGB - Display", "ACES 1.0 - SDR Video", true);
    expect_view(config, "Rec.2100-PQ - Display", "ACES 1.1 - HDR Video (1000 nits & Rec.2020 lim)", false);
}

TEST_P(ColorNode, TheBoxGrowsToTheFormatOnlyIfBlackIsLifted)
{
    const Box box{8, 8, 20, 20};
    const TestImage patch = random_image(3, 0, 1, box);
    EXPECT_EQ(apply("colorspace", {{"from", "sRGB"}}, patch).box, box);
    EXPECT_NEAR(apply("colorspace", {{"to", "Cineon"}}, patch).at(0, 0)[0], 95 / 1023.0, 1e-5);
}

TEST_P(ColorNode, ConversionsFuseWithTheirNeighbours)
{
    comp->image("plate", random_image(4))
        .node("log", "colorspace", {"plate"}, R"({"to": "Cineon"})")
        .node("warm", "grade", {"log"})
        .node("shown", "display", {"warm"}, R"({"from": "Cineon"})");
    EXPECT_EQ(kernels("shown"), std::vector<std::string>{"fused"});
}

TEST_P(ColorNode, MistakesNameTheNodeAndTheRemedy)
{
    const auto fails = [&](const std::string& op, const Value::Object& params, const std::string& text) {
        EXPECT_THAT([&] { apply(op, params, random_image(5)); }, ThrowsMessage<NodeError>(HasSubstr(text)));
    };
    fails("colorspace", {{"to", "ACESgc"}}, "did you mean \"ACES");
    fails("display", {{"display", "Cinema"}}, "sRGB, Rec.1886");
    fails("display", {{"view", "Film"}}, "Standard, ACES");
    fails("look", {{"look", "film"}}, "no look \"film\"");
    fails("lut", {{"file", folder / "none.cube"}}, "none.cube\": No such file");
    fails("lut", {{"file", folder.write("short.cube", "LUT_3D_SIZE 4\n0 0 0\n")}}, "short.cube");
    comp->graph.project.set("ocio", "ocio://studio-latest");
    fails("colorspace", {{"to", "sRGB"}}, "did you mean \"ocio://studio-config-latest\"");
    comp->graph.project.set("ocio", folder.write("bad.ocio", "not a config"));
    fails("colorspace", {{"to", "sRGB"}}, "bad.ocio");
}

ON_EVERY_DEVICE(ColorNode);

TEST(ColorProgram, IsMadeOnce)
{
    const Project project{.ocio = our_config()};
    EXPECT_EQ(color_program(project, ColorspaceChange{"sRGB", "ACEScg"}),
              color_program(project, ColorspaceChange{"sRGB", "ACEScg"}));
}

TEST(ColorProgram, APreviewBakesOnlyCostlyViews)
{
    const Project project{.ocio = our_config()};
    EXPECT_TRUE(color_program(project, DisplayView{"scene_linear"}, Fidelity::Preview)->tables.empty());
    EXPECT_EQ(color_program(project, DisplayView{"scene_linear", "sRGB", "ACES"}, Fidelity::Preview)->tables.size(),
              1U);
}

TEST(ColorProgram, AShaderWithAnUnknownFunctionIsLeftToOpenColorIo)
{
    EXPECT_TRUE(operator_from_glsl(std::array{Shader{"\nvec4 shade(vec4 inPixel) { return abs(inPixel); }"}}));
    EXPECT_FALSE(operator_from_glsl(std::array{Shader{"\nvec4 shade(vec4 inPixel) { return fwidth(inPixel); }"}}));
}

} // namespace
} // namespace pragmatte::test
