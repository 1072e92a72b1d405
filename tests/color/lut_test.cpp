#include "host/core/base/error.h"
#include "tests/color/color_support.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using LutNode = ColorNode;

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

/// The rows of a 3D table of size 2 that halves every value.
const std::string halving_rows = "0 0 0\n.5 0 0\n0 .5 0\n.5 .5 0\n0 0 .5\n.5 0 .5\n0 .5 .5\n.5 .5 .5\n";

std::string correction(const std::string& id, const std::string& slope)
{
    return fmt::format("<ColorCorrection id=\"{}\"><SOPNode><Slope>{}</Slope><Offset>0.01 0 0</Offset>"
                       "<Power>1 2 1</Power></SOPNode></ColorCorrection>\n",
                       id, slope);
}

TEST_P(LutNode, LutFilesMatchOpenColorIo)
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

TEST_P(LutNode, A3dTableIsInterpolatedAsAsked)
{
    const std::string file = folder.write("warp $HOME %PATH%.cube", warped_cube(5));
    const std::string plain = folder.write("warp.cube", warped_cube(5));
    const TestImage input = hard_values(2);
    EXPECT_TRUE(agrees(apply("lut", {{"file", file}}, input), input, lut_processor(plain), 1e-5));
    EXPECT_TRUE(agrees(apply("lut", {{"file", file}, {"interpolation", "linear"}}, input), input,
                       lut_processor(plain, false, ocio::INTERP_LINEAR), 1e-5));
}

TEST_P(LutNode, ACurveWithFlatsAndDipsInvertsExactly)
{
    const std::string file = folder.write(
        "curves.cube", "LUT_1D_SIZE 6\n0.1 1 0\n0.1 1 0.5\n0.3 0.6 0.4\n0.3 0.2 0.7\n0.9 0 0.9\n0.9 0 1\n");
    const TestImage input = hard_values(2);
    EXPECT_TRUE(
        agrees(apply("lut", {{"file", file}, {"invert", true}}, input), input, lut_processor(file, true), 1e-6));
    EXPECT_EQ(kernels(), std::vector<std::string>{"fused"});
}

TEST_P(LutNode, EveryKindOfStepBecomesAKernel)
{
    const TestImage input = hard_values(4);
    for (const std::string name : {"steps.ctf", "newer_steps.ctf"}) {
        const std::string file = source_path("tests/color/" + name);
        // OpenColorIO's own grading steps approximate their powers, even when lossless, and ten steps add that up.
        EXPECT_TRUE(agrees(apply("lut", {{"file", file}}, input), input, lut_processor(file), 5e-4)) << name;
        EXPECT_EQ(kernels(), std::vector<std::string>{"fused"}) << name;
        EXPECT_THAT(warnings(), testing::IsEmpty()) << name;
    }
}

TEST_P(LutNode, TheInverseOfA3dTableRunsOnTheHostWithTheCommonParameters)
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
    EXPECT_THAT(warnings(), testing::ElementsAre(HasSubstr("inverts a 3D table")));
}

TEST_P(LutNode, ALutThatChangesOnDiskIsReadAgain)
{
    const TestImage grey = make_image([](int, int) { return Color{0.5, 0.5, 0.5, 1}; });
    const std::string file = folder.write("curve.cube", "LUT_1D_SIZE 3\n0 0 0\n0.25 0.25 0.25\n1 1 1\n");
    EXPECT_NEAR(apply("lut", {{"file", file}}, grey).at(0, 0)[0], 0.25, 1e-6);
    folder.write("curve.cube", "LUT_1D_SIZE 3\n0 0 0\n0.125 0.125 0.125\n1 1 1\n");
    EXPECT_NEAR(apply("lut", {{"file", file}}, grey).at(0, 0)[0], 0.125, 1e-6);
}

TEST_P(LutNode, ABadValueStaysInItsChannelAndReadsNoTableOutOfBounds)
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

TEST_P(LutNode, AFileOfOneCorrectionNeedsNoIdAndOneOfSeveralDoes)
{
    const std::string one = correction("sh010", "1.2 1 0.8");
    const std::string two = correction("sh005", "3 3 3") + one;
    const auto graded = testing::Pointwise(testing::DoubleNear(1e-5), Color{0.61, 0.25, 0.4, 1});
    const auto collection = [&](const std::string& name, const std::string& corrections) {
        return folder.write(name, "<ColorCorrectionCollection>\n" + corrections + "</ColorCorrectionCollection>\n");
    };
    const std::string list = folder.write("one.cdl", "<ColorDecisionList>\n<ColorDecision>" + one +
                                                         "</ColorDecision></ColorDecisionList>\n");
    EXPECT_THAT(on_grey("lut", {{"file", list}}), graded);
    EXPECT_THAT(on_grey("lut", {{"file", collection("one.ccc", one)}}), graded);

    const std::string several = collection("two.CCC", two);
    EXPECT_THAT(on_grey("lut", {{"file", several}, {"correction", "sh010"}}), graded);
    EXPECT_THAT(on_grey("lut", {{"file", several}, {"correction", "1"}}), graded);
    EXPECT_THAT([&] { on_grey("lut", {{"file", several}}); }, ThrowsMessage<NodeError>(HasSubstr("sh005, sh010")));
}

TEST_P(LutNode, ACubeFileMayBeInVideoRange)
{
    const auto red = [&](const std::string& text) {
        return on_grey("lut", {{"file", folder.write("v.cube", text)}})[0];
    };
    const auto to_video = [](double full) { return (64 + 876 * full) / 1023; };
    const auto to_full = [](double video) { return (1023 * video - 64) / 876; };
    const std::string both = "LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n";
    EXPECT_NEAR(red("LUT_3D_SIZE 2\n" + both + halving_rows), 0.2135, 1e-4);
    EXPECT_NEAR(red("LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\n" + halving_rows), to_video(0.5) / 2, 1e-5);
    EXPECT_NEAR(red("LUT_OUT_VIDEO_RANGE\nLUT_1D_SIZE 2\n0 0 0\n.5 .5 .5\n"), to_full(0.25), 1e-5);
    EXPECT_NEAR(red("TITLE \"a\"\nLUT_3D_SIZE 2\nDOMAIN_MAX 2 2 2\n" + both + halving_rows), to_full(to_video(0.5) / 4),
                1e-5);
    EXPECT_NEAR(
        red("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\n" + both + "0 0 0\n.8 .8 .8\n" + halving_rows),
        to_full(to_video(0.5) / 4 * 0.8 / 2), 1e-5);
}

TEST_P(LutNode, FilesAreReadAsEditorsSaveThem)
{
    const auto red = [&](const std::string& name, const std::string& text) {
        return on_grey("lut", {{"file", folder.write(name, text)}})[0];
    };
    const std::string mark = "\xef\xbb\xbf";
    EXPECT_NEAR(red("mark.cube", mark + "# By hand\nLUT_3D_SIZE 2\n" + halving_rows), 0.25, 1e-6);
    EXPECT_NEAR(red("mark.spi1d", mark + "Version 1\nFrom 0 1\nLength 2\nComponents 1\n{\n0\n0.5\n}\n"), 0.25, 1e-6);
    EXPECT_NEAR(red("mark.cc", mark + correction("a", "1.2 1 1")), 0.61, 1e-6);
    EXPECT_NEAR(red("mixed.CUBE", "TITLE \"2 up\"\rLUT_1D_SIZE\t2\r\nLUT_1D_INPUT_RANGE 0 2\r0 0 0 # black\r\r1 1 1"),
                0.25, 1e-6);
    EXPECT_NEAR(red("list.cube", "LUT_1D_SIZE 2\n0, 0, 0\n0.5, 0.5, 0.5\n"), 0.25, 1e-6);
    EXPECT_THAT([&] { red("empty.cube", ""); }, ThrowsMessage<NodeError>(HasSubstr("is empty")));
    EXPECT_THAT([&] { red("comma.cube", "LUT_1D_SIZE 2\n0 0 0\n0,5 0,5 0,5\n"); },
                ThrowsMessage<NodeError>(HasSubstr("line 3: \"0,5\" is not a number")));
    EXPECT_THAT([&] { red("wide.cube", "\xff\xfe#"); }, ThrowsMessage<NodeError>(HasSubstr("UTF-16")));
}

ON_EVERY_DEVICE(LutNode);

} // namespace
} // namespace pragmatte::test
