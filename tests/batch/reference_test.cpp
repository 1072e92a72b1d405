// The program's pixels against references in double precision.
#include "tests/batch/program_test.h"

#include <algorithm>
#include <cmath>

namespace pragmatte::test {
namespace {

using Reference = ProgramTest;

Color grade(Color color, double multiply, double gamma)
{
    for (int channel = 0; channel < 3; ++channel) {
        const double value = std::max(0.0, color[channel] * multiply + 0.01);
        color[channel] = value < 1 ? std::pow(value, 1 / gamma) : 1 + (value - 1) / gamma;
    }
    return color;
}

/// Unpremultiplied, graded, desaturated, premultiplied, and put over the background.
Color layer_over(Color color, double multiply, double gamma, const Color& background)
{
    const double alpha = color[3];
    for (int channel = 0; channel < 3 && alpha != 0; ++channel)
        color[channel] /= alpha;
    color = grade(color, multiply, gamma);
    const double luma = 0.2125 * color[0] + 0.7154 * color[1] + 0.0721 * color[2];
    for (int channel = 0; channel < 4; ++channel) {
        const double own = channel == 3 ? alpha : (luma + (color[channel] - luma) * 0.7) * alpha;
        color[channel] = own + background[channel] * (1 - alpha);
    }
    return color;
}

Color slap(const Color& a, const Color& b, const Color& c, const Color& d, double look)
{
    Color color = layer_over(c, 1.3, 1.1, layer_over(b, 0.9, 0.8, grade(a, 1.1, 1.2)));
    for (int channel = 0; channel < 3; ++channel)
        color[channel] += 0.3 * d[channel];
    color = grade(color, look, 0.95);
    for (double& value : color)
        value = std::clamp(value, 0.0, 64.0);
    return color;
}

std::vector<std::string> slap_command(const std::array<std::string, 4>& plates, const std::string& output)
{
    std::vector<std::string> command{
        "render", source_path("bench/graphs/slap.pmat"), "--stats", "stats.json", "--set", "out.file=" + output};
    for (int index = 0; index < 4; ++index)
        command.insert(command.end(), {"--set", std::string(1, "abcd"[index]) + ".file=" + plates[index]});
    return command;
}

/// As a Read gives it: opaque where the file has no alpha.
TestImage load_plate(const std::string& path)
{
    LoadedImage file = load_image(path, {"R", "G", "B", "A"});
    for (Color& pixel : file.image.pixels)
        pixel[3] = file.channels.contains("A") ? pixel[3] : 1;
    return std::move(file.image);
}

TEST_P(Reference, SampleMergeTakesOneChannelOfEachImage)
{
    std::vector<TestImage> images;
    std::vector<std::string> command{"op", "run", "sample_merge", "-o", "out.exr"};
    for (unsigned index = 0; index < 4; ++index) {
        command.push_back(save_image(folder / (std::to_string(index) + ".exr"), random_image(index, -2, 9), "half"));
        images.push_back(load_image(command.back()).image);
    }
    const auto taking = [&](std::array<int, 4> channels) {
        return [&, channels](int x, int y) {
            return Color{images[0].at(x, y)[channels[0]], images[1].at(x, y)[channels[1]],
                         images[2].at(x, y)[channels[2]], images[3].at(x, y)[channels[3]]};
        };
    };
    ASSERT_TRUE(succeeded(run(command)));
    EXPECT_TRUE(matches(load_image(folder / "out.exr").image, taking({0, 1, 2, 3}), 0));
    command.insert(command.end(), {"--set", "useChannelOfR=A", "--set", "useChannelOfA=1"});
    ASSERT_TRUE(succeeded(run(command)));
    EXPECT_TRUE(matches(load_image(folder / "out.exr").image, taking({3, 1, 2, 1}), 0));
}

TEST_P(Reference, SlapIsOneKernelAndOtherNumbersCompileNothing)
{
    std::array<std::string, 4> paths;
    std::vector<TestImage> plates;
    for (unsigned index = 0; index < 4; ++index) {
        paths[index] = save_image(folder / (std::to_string(index) + ".exr"), random_image(index, -0.1, 3), "half");
        plates.push_back(load_plate(paths[index]));
    }
    const auto expected = [&](double look) {
        return [&, look](int x, int y) {
            return slap(plates[0].at(x, y), plates[1].at(x, y), plates[2].at(x, y), plates[3].at(x, y), look);
        };
    };
    const std::vector<std::string> own_cache{"PRAGMATTE_CACHE=" + folder / "cache"};
    std::vector<std::string> command = slap_command(paths, folder / "out.exr");
    ASSERT_TRUE(succeeded(run(command, own_cache)));
    EXPECT_TRUE(matches(load_image(folder / "out.exr").image, expected(1.05), 0.001));
    EXPECT_EQ(stat("kernels_launched"), 1);

    command.insert(command.end(), {"--set", "look.multiply=0.5"});
    ASSERT_TRUE(succeeded(run(command, own_cache)));
    EXPECT_TRUE(matches(load_image(folder / "out.exr").image, expected(0.5), 0.001));
    EXPECT_EQ(stat("kernels_compiled"), 0);
}

TEST_P(Reference, SlapOfRealPlatesOfDifferentSizesIsRight)
{
    REQUIRE_DATA();
    const std::array paths{data_path("plates/Desk.exr"), data_path("plates/CandleGlass.exr"),
                           data_path("plates/Rec709.exr"), data_path("plates/CandleGlass.exr")};
    ASSERT_TRUE(succeeded(run(slap_command(paths, folder / "out.exr"))));
    const std::array plates{load_plate(paths[0]), load_plate(paths[1]), load_plate(paths[2])};
    const TestImage result = load_image(folder / "out.exr").image;
    EXPECT_EQ(result.format, plates[0].format);
    // Beyond its format and its box the graded background ends, so only the format is compared.
    const auto within = [&](const Formula& formula) { return make_image(formula, result.format.box(), result.format); };
    EXPECT_TRUE(matches(
        within([&](int x, int y) { return result.at(x, y); }),
        [&](int x, int y) {
            return slap(plates[0].at(x, y), plates[1].at(x, y), plates[2].at(x, y), plates[1].at(x, y), 1.05);
        },
        0.001));
}

ON_EVERY_DEVICE(Reference);

} // namespace
} // namespace pragmatte::test
