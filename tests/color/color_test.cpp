#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/nodes/color/color.h"
#include "host/nodes/color/color_program.h"
#include "host/nodes/color/config.h"
#include "host/nodes/color/glsl.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"

#include <OpenColorIO/OpenColorIO.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace pragmatte::test {
namespace {

namespace ocio = OCIO_NAMESPACE;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Black, greys, and colours from deep shadows to `peak`, some with a negative channel.
TestImage hard_values(double peak)
{
    std::mt19937 random(7);
    std::uniform_real_distribution<double> unit;
    return make_image([&](int x, int y) {
        Color color{};
        const double level = y % 2 == 0 ? peak * std::exp2(-16 * unit(random)) : std::min(peak, 1.0);
        for (int i = 0; i < 3; ++i)
            color[i] = static_cast<float>(level * (y % 3 == 0 ? 1.2 * unit(random) - 0.2 : unit(random)));
        if (y < 2)
            color[0] = color[1] = color[2] = x == 0 ? 0 : color[0];
        color[3] = static_cast<float>(unit(random));
        return color;
    });
}

Color through(const ocio::ConstProcessorRcPtr& processor, Color color)
{
    std::array<float, 3> rgb{static_cast<float>(color[0]), static_cast<float>(color[1]), static_cast<float>(color[2])};
    processor->getOptimizedCPUProcessor(ocio::OPTIMIZATION_LOSSLESS)->applyRGB(rgb.data());
    return {rgb[0], rgb[1], rgb[2], color[3]};
}

/// The largest error, over the larger of 1 and the pixel's largest channel.
testing::AssertionResult agrees(const TestImage& actual, const TestImage& input,
                                const ocio::ConstProcessorRcPtr& processor, double tolerance)
{
    for (int y = 0; y < test_format.height; ++y) {
        for (int x = 0; x < test_format.width; ++x) {
            const Color expected = through(processor, input.at(x, y));
            const double largest = std::max({1.0, std::abs(expected[0]), std::abs(expected[1]), std::abs(expected[2])});
            for (int i = 0; i < 4; ++i) {
                if (!(std::abs(actual.at(x, y)[i] - expected[i]) <= tolerance * largest))
                    return testing::AssertionFailure()
                           << testing::PrintToString(input.at(x, y)) << " gave "
                           << testing::PrintToString(actual.at(x, y)) << ", not " << testing::PrintToString(expected);
            }
        }
    }
    return testing::AssertionSuccess();
}

std::string our_config()
{
    return resource_path("assets/config.ocio");
}

ocio::ConstProcessorRcPtr lut_processor(const std::string& file, bool invert = false,
                                        ocio::Interpolation interpolation = ocio::INTERP_BEST)
{
    const auto transform = ocio::FileTransform::Create();
    transform->setSrc(file.c_str());
    transform->setInterpolation(interpolation);
    transform->setDirection(invert ? ocio::TRANSFORM_DIR_INVERSE : ocio::TRANSFORM_DIR_FORWARD);
    return ocio::Config::CreateRaw()->getProcessor(transform);
}

/// An invertible 3D table with crosstalk.
std::string warped_cube(int size)
{
    std::string text = fmt::format("LUT_3D_SIZE {}\n", size);
    for (int i = 0; i < size * size * size; ++i) {
        const int row = i / size;
        const int slice = row / size;
        const double r = i % size / (size - 1.0);
        const double g = row % size / (size - 1.0);
        const double b = slice / (size - 1.0);
        text += fmt::format("{} {} {}\n", 0.5 * r * (1 + r), 0.9 * g + 0.1 * r * b, std::sqrt(b + 0.1) - 0.1 * g);
    }
    return text;
}

class ColorNode : public DeviceTest {
protected:
    void SetUp() override
    {
        DeviceTest::SetUp();
        if (!IsSkipped())
            comp.emplace(device()).graph.project.set("ocio", our_config());
    }

    TestImage apply(const std::string& op, const Value::Object& params, const TestImage& input)
    {
        comp->graph.nodes.clear();
        return comp->image("plate", input).node("color", op, {"plate"}, to_json(params)).render("color");
    }

    void expect_conversion(const std::string& file, const char* from, const char* to, double peak)
    {
        comp->graph.project.set("ocio", file);
        const TestImage input = hard_values(peak);
        EXPECT_TRUE(agrees(apply("colorspace", {{"from", from}, {"to", to}}, input), input,
                           ocio::Config::CreateFromFile(file.c_str())->getProcessor(from, to), 1e-4))
            << from << " to " << to;
        EXPECT_EQ(kernels(), std::vector<std::string>{"fused"});
    }

    void expect_view(const std::string& file, const char* display, const char* view, bool invert)
    {
        comp->graph.project.set("ocio", file);
        const TestImage input = hard_values(invert ? 1 : 500);
        const auto processor = ocio::Config::CreateFromFile(file.c_str())
                                   ->getProcessor("scene_linear", display, view,
                                                  invert ? ocio::TRANSFORM_DIR_INVERSE : ocio::TRANSFORM_DIR_FORWARD);
        EXPECT_TRUE(agrees(apply("display", {{"display", display}, {"view", view}, {"invert", invert}}, input), input,
                           processor, invert ? 5e-3 : 5e-4))
            << display << ", " << view << (invert ? ", inverted" : "");
        EXPECT_EQ(kernels(), std::vector<std::string>{"fused"});
    }

    /// The kinds of the kernels that compute a node.
    std::vector<std::string> kernels(const std::string& node = "color")
    {
        Evaluator evaluator(comp->graph, comp->library);
        const Picture& picture = evaluator.picture(node, 1);
        const RenderTarget target{evaluator.stages().add_copy(node, picture.layer("rgba"), picture.box)};
        std::vector<KernelReport> report;
        comp->renderer.clear_cache();
        comp->renderer.render(evaluator.stages(), {&target, 1}, {.report = &report});
        std::vector<std::string> kinds;
        kinds.reserve(report.size());
        for (const KernelReport& kernel : report)
            kinds.push_back(kernel.kind);
        return kinds;
    }

    std::optional<Comp> comp;
    ScratchFolder folder;
};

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

TEST_P(ColorNode, LutFilesMatchOpenColorIo)
{
    REQUIRE_DATA();
    const TestImage input = hard_values(4);
    for (const std::string name : {"iridas_1d.cube", "iridas_3d.cube", "resolve_1d3d.cube", "sRGB_to_linear.spi1d",
                                   "lut3d_17x17x17_10i_12i.clf", "xyz_to_rgb.clf"}) {
        const std::string file = data_path("luts/" + name);
        EXPECT_TRUE(agrees(apply("lut", {{"file", file}}, input), input, lut_processor(file), 1e-4)) << name;
        EXPECT_EQ(kernels(), std::vector<std::string>{"fused"}) << name;
    }
    for (const std::string name : {"iridas_1d.cube", "sRGB_to_linear.spi1d"}) {
        const std::string file = data_path("luts/" + name);
        EXPECT_TRUE(
            agrees(apply("lut", {{"file", file}, {"invert", true}}, input), input, lut_processor(file, true), 1e-4))
            << name;
    }
}

TEST_P(ColorNode, A3dTableIsInterpolatedAsAsked)
{
    const std::string file = folder.write("warp $HOME %PATH%.cube", warped_cube(5));
    const std::string plain = folder.write("warp.cube", warped_cube(5));
    const TestImage input = hard_values(2);
    EXPECT_TRUE(agrees(apply("lut", {{"file", file}}, input), input, lut_processor(plain), 1e-5));
    EXPECT_TRUE(agrees(apply("lut", {{"file", file}, {"interpolation", "linear"}}, input), input,
                       lut_processor(plain, false, ocio::INTERP_LINEAR), 1e-5));
}

TEST_P(ColorNode, ACurveWithFlatsAndDipsInvertsExactly)
{
    const std::string file = folder.write(
        "curves.cube", "LUT_1D_SIZE 6\n0.1 1 0\n0.1 1 0.5\n0.3 0.6 0.4\n0.3 0.2 0.7\n0.9 0 0.9\n0.9 0 1\n");
    const TestImage input = hard_values(2);
    EXPECT_TRUE(
        agrees(apply("lut", {{"file", file}, {"invert", true}}, input), input, lut_processor(file, true), 1e-6));
    EXPECT_EQ(kernels(), std::vector<std::string>{"fused"});
}

TEST_P(ColorNode, EveryKindOfStepBecomesAKernel)
{
    const std::string file = source_path("tests/color/steps.ctf");
    const TestImage input = hard_values(4);
    EXPECT_TRUE(agrees(apply("lut", {{"file", file}}, input), input, lut_processor(file), 1e-4));
    EXPECT_EQ(kernels(), std::vector<std::string>{"fused"});
}

TEST_P(ColorNode, TheInverseOfA3dTableRunsOnTheHostWithTheCommonParameters)
{
    const std::string file = folder.write("warp.cube", warped_cube(3));
    const TestImage input = random_image(2, 0.1, 0.9);
    const auto processor = lut_processor(file, true);
    const TestImage result =
        apply("lut", {{"file", file}, {"invert", true}, {"mix", 0.25}, {"unpremult", true}}, input);
    EXPECT_TRUE(matches(
        result,
        [&](int x, int y) {
            Color color = input.at(x, y);
            const double alpha = color[3] == 0 ? 1 : color[3];
            const Color mapped = through(processor, {color[0] / alpha, color[1] / alpha, color[2] / alpha, 1});
            for (int i = 0; i < 3; ++i)
                color[i] += (mapped[i] * alpha - color[i]) * 0.25;
            return color;
        },
        1e-4));
    EXPECT_THAT(kernels(), testing::Contains(HasSubstr("OpenColorIO")));
}

TEST_P(ColorNode, ALutThatChangesOnDiskIsReadAgain)
{
    const TestImage grey = make_image([](int, int) { return Color{0.5, 0.5, 0.5, 1}; });
    const std::string file = folder.write("curve.cube", "LUT_1D_SIZE 3\n0 0 0\n0.25 0.25 0.25\n1 1 1\n");
    EXPECT_NEAR(apply("lut", {{"file", file}}, grey).at(0, 0)[0], 0.25, 1e-6);
    folder.write("curve.cube", "LUT_1D_SIZE 3\n0 0 0\n0.125 0.125 0.125\n1 1 1\n");
    EXPECT_NEAR(apply("lut", {{"file", file}}, grey).at(0, 0)[0], 0.125, 1e-6);
}

TEST_P(ColorNode, ABadValueStaysInItsChannelAndReadsNoTableOutOfBounds)
{
    const TestImage input = make_image([](int x, int) { return Color{x % 2 == 0 ? NAN : INFINITY, 0.5, -1e30, 1}; });
    const TestImage encoded = apply("colorspace", {{"from", "sRGB"}}, input);
    EXPECT_GT(encoded.at(1, 0)[0], 1e38);
    EXPECT_NEAR(encoded.at(0, 0)[1], 0.21404, 1e-5);
    const TestImage looked_up =
        apply("lut", {{"file", folder.write("warp.cube", warped_cube(5))}, {"interpolation", "linear"}}, input);
    EXPECT_NEAR(looked_up.at(0, 0)[1], 0.45, 1e-5);
    EXPECT_NEAR(looked_up.at(1, 0)[0], 1, 1e-5);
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
    fails("lut", {{"file", folder / "none.cube"}}, "none.cube\": No such file");
    fails("lut", {{"file", folder.write("short.cube", "LUT_3D_SIZE 4\n0 0 0\n")}}, "short.cube");
    comp->graph.project.set("ocio", folder.write("bad.ocio", "not a config"));
    fails("colorspace", {{"to", "sRGB"}}, "bad.ocio");
}

ON_EVERY_DEVICE(ColorNode);

TEST(ColorConfig, OursIsValidAndItsDefaultViewIsPlainSrgb)
{
    ocio::Config::CreateFromFile(our_config().c_str())->validate();
    const auto program = color_program({.ocio = our_config()}, DisplayView{"scene_linear"});
    std::array<float, 4> grey{0.18F, 0.18F, 0.18F, 1};
    program->process(grey);
    EXPECT_NEAR(grey[0], 1.055 * std::pow(0.18, 1 / 2.4) - 0.055, 1e-5);
}

TEST(ColorConfig, OurPrimariesAreThoseOfTheAcesConfig)
{
    REQUIRE_DATA();
    const auto ours = ocio::Config::CreateFromFile(our_config().c_str());
    const auto aces = ocio::Config::CreateFromFile(data_path("luts/config.ocio").c_str());
    for (const char* space : {"lin_p3d65", "lin_rec2020", "ACEScg", "ACES2065-1", "ACEScct", "srgb_tx"}) {
        const Color color{0.7, 0.2, 0.05, 1};
        EXPECT_THAT(
            through(ours->getProcessor("lin_rec709", space), color),
            testing::Pointwise(testing::DoubleNear(1e-5), through(aces->getProcessor("lin_rec709", space), color)))
            << space;
    }
}

TEST(ColorConfig, AutoFindsItsSpacesInOurConfigAndInAces)
{
    Project project{.ocio = our_config()};
    EXPECT_EQ(auto_colorspace(project, FileEncoding::Bits8), "sRGB");
    EXPECT_EQ(auto_colorspace(project, FileEncoding::Log), "Cineon");
    project.colorspace_16bit = "Rec.709";
    EXPECT_EQ(auto_colorspace(project, FileEncoding::Bits16), "Rec.709");

    REQUIRE_DATA();
    project.ocio = data_path("luts/config.ocio");
    const auto aces = ocio::Config::CreateFromFile(project.ocio.c_str());
    EXPECT_STREQ(aces->getCanonicalName(auto_colorspace(project, FileEncoding::Bits8).c_str()), "sRGB - Texture");
    EXPECT_STREQ(aces->getCanonicalName(auto_colorspace(project, FileEncoding::Log).c_str()), "ACEScct");
}

TEST(ColorConfig, FloatFilesNeedNoConfig)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    comp.image("plate", random_image(6)).graph.project.set("ocio", "/no/such/config.ocio");
    Evaluator evaluator(comp.graph, comp.library);
    const Picture& plate = evaluator.picture("plate", 1);
    evaluator.with_context("plate", 1, [&](const NodeContext& context) {
        const std::string space = auto_colorspace(context.project, FileEncoding::Float);
        EXPECT_EQ(convert_colorspace(context, plate, space, working_space).channels, plate.channels);
        EXPECT_THROW(convert_colorspace(context, plate, "sRGB", working_space), Error);
    });
}

TEST(ColorConfig, DecodingAFileKeepsItsBox)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    comp.image("plate", random_image(6, 0, 1, {8, 8, 20, 20})).graph.project.set("ocio", our_config());
    Evaluator evaluator(comp.graph, comp.library);
    const Picture& plate = evaluator.picture("plate", 1);
    evaluator.with_context("plate", 1, [&](const NodeContext& context) {
        EXPECT_EQ(convert_colorspace(context, plate, "Cineon", working_space).box, plate.box);
        EXPECT_EQ(convert_colorspace(context, plate, working_space, "Cineon").box, test_format.box());
    });
}

TEST(ColorConfig, TheProjectComesBeforeTheEnvironmentAndThatBeforeOurs)
{
    const std::optional<std::string> before = environment("OCIO");
    setenv("OCIO", "/studio/config.ocio", 1);
    EXPECT_EQ(color_config_file({.ocio = "show.ocio", .folder = "/show"}), "/show/show.ocio");
    EXPECT_EQ(color_config_file({}), "/studio/config.ocio");
    unsetenv("OCIO");
    EXPECT_EQ(color_config_file({}), our_config());
    if (before)
        setenv("OCIO", before->c_str(), 1);
}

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
