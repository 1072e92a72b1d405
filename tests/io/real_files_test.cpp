#include "host/io/image_file.h"
#include "tests/io/file_test.h"

#include <filesystem>

namespace pragmatte::test {
namespace {

using testing::IsSupersetOf;

class RealFiles : public FileTest {
protected:
    void SetUp() override
    {
        FileTest::SetUp();
        REQUIRE_DATA();
    }

    static std::vector<std::string> all_images()
    {
        std::vector<std::string> paths;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(data_path("")))
            if (is_image_path(entry.path().string()))
                paths.push_back(entry.path());
        return paths;
    }
};

/// Every seventh row, which keeps large files quick.
testing::AssertionResult rows_match(const TestImage& actual, const Formula& expected, const Box& box, double tolerance)
{
    for (int y = box.y; y < box.t; y += 7) {
        const Box row{box.x, y, box.r, y + 1};
        const auto own = [&](int i, int j) { return actual.at(i, j); };
        if (auto result = matches(make_image(own, row, {}), make_image(expected, row, {}), tolerance); !result)
            return result;
    }
    return testing::AssertionSuccess();
}

TEST_P(RealFiles, EachIsReadAsOpenImageIoStoresIt)
{
    int count = 0;
    for (const std::string& path : all_images()) {
        if (path.ends_with("_YC.exr") || path.ends_with("Portrait_6.jpg") || path.ends_with("0002.exr") ||
            path.ends_with("0003.exr"))
            continue;
        const auto file = open_image(path);
        const bool grey = file->header.find("B") && file->header.find("B")->index == file->header.find("R")->index;
        const LoadedImage stored =
            load_image(path, grey ? std::vector<std::string>() : std::vector<std::string>{"R", "G", "B", "A"});
        const auto expected = [&](int x, int y) {
            const Color value = stored.image.at(x, y);
            const double alpha = stored.channels.contains("A") ? value[grey ? 1 : 3] : 1;
            const double weight = path.ends_with(".png") ? alpha : 1;
            return Color{value[0] * weight, value[grey ? 0 : 1] * weight, value[grey ? 0 : 2] * weight, alpha};
        };
        const TestImage image = read(path, raw);
        EXPECT_EQ(image.format, stored.image.format) << path;
        EXPECT_TRUE(rows_match(image, expected, stored.image.box, path.ends_with(".exr") ? 0 : 2e-5)) << path;
        ++count;
    }
    EXPECT_GT(count, 40);
}

TEST_P(RealFiles, WindowsSurviveACopy)
{
    for (const std::string& path : all_images()) {
        if (path.find("/windows/") == std::string::npos)
            continue;
        reading(path);
        const LoadedImage original = load_image(path);
        const LoadedImage copy = load_image(write("copy.exr"));
        EXPECT_EQ(copy.image.format, original.image.format) << path;
        EXPECT_EQ(copy.image.box, original.image.box) << path;
        EXPECT_EQ(copy.attributes.at("display_origin"), original.attributes.at("display_origin")) << path;
    }
}

TEST_P(RealFiles, EveryHalfValueSurvivesACopy)
{
    reading(data_path("range/AllHalfValues.exr"));
    EXPECT_TRUE(matches(load_image(write("copy.exr", R"({"channels": "rgb"})")).image,
                        load_image(data_path("range/AllHalfValues.exr")).image, 0));
}

TEST_P(RealFiles, LuminanceAndChromaComeCloseToTheirOriginal)
{
    const TestImage original = load_image(data_path("plates/Rec709.exr")).image;
    const TestImage image = read(data_path("formats/Rec709_YC.exr"));
    ASSERT_EQ(image.box, original.box);
    double error = 0;
    for (std::size_t index = 0; index < image.pixels.size(); ++index)
        for (int channel = 0; channel < 3; ++channel)
            error += std::abs(image.pixels[index][channel] - original.pixels[index][channel]);
    EXPECT_LT(error / 3 / double(image.pixels.size()), 0.01);
}

TEST_P(RealFiles, APhotographIsTurnedUpright)
{
    const std::string path = data_path("formats/Portrait_6.jpg");
    const TestImage image = read(path, raw, {.region = {0, 1790, 10, 1800}});
    EXPECT_EQ(image.format, (Format{1200, 1800}));
    Color corner = load_image(path).image.at(0, 0);
    corner[3] = 1;
    EXPECT_THAT(image.at(0, 1799), is_color(corner, 1e-6));
}

TEST_P(RealFiles, NukesTwoLayoutsHaveTheSameChannels)
{
    EXPECT_EQ(channels_of(data_path("layers/channelTestNukePartPerLayer.exr")),
              channels_of(data_path("layers/channelTestNukeSinglePart.exr")));
    EXPECT_THAT(channels_of(data_path("layers/multipart.exr")), IsSupersetOf({"R", "customRgba.A", "depth.Z"}));
}

TEST_P(RealFiles, AStereoSequenceHasBothViewsOnEveryFrame)
{
    const std::string pattern = data_path("sequence/multipart.####.exr");
    EXPECT_THAT(channels_of(pattern),
                IsSupersetOf({"R", "depth.Z", "forward.u", "disparityL.x", "left.rgba.R", "left.whitebarmask.mask"}));
    for (const int frame : {2, 3}) {
        const TestImage left =
            load_image(data_path("sequence/multipart.000" + std::to_string(frame) + ".exr"), {}, 4).image;
        const TestImage image = read(pattern, "{}", {.time = double(frame), .layer = "left.rgba"});
        EXPECT_TRUE(rows_match(
            image, [&](int x, int y) { return left.at(x, y); }, left.box, 0));
    }
}

TEST_P(RealFiles, AllFiftyChannelsOfARenderSurviveACopy)
{
    const std::string path = data_path("cryptomatte/cornellBox.0001.exr");
    const std::vector<std::string> ids{"uCryptoWildcard00.R", "uCryptoWildcard00.G", "uCryptoWildcard01.B"};
    reading(path);
    const LoadedImage original = load_image(path, ids);
    const LoadedImage copy = load_image(write("copy.exr", R"({"channels": "all"})"), ids);
    ASSERT_TRUE(original.channels.contains(ids[0]));
    EXPECT_EQ(copy.channels.size(), 50);
    EXPECT_EQ(copy.image.pixels, original.image.pixels);
    for (const auto& [name, value] : original.attributes)
        if (name.starts_with("cryptomatte/")) {
            EXPECT_EQ(copy.attributes.at(name), value);
        }
}

TEST_P(RealFiles, NukesStackOfOversIsReproduced)
{
    std::string below;
    for (const std::string name : {"checkerboard", "redWithDataWindow", "greenWithDataWindow", "blueWithDataWindow"}) {
        comp().node(name, "read", {}, R"({"auto_alpha": false})");
        comp().graph.nodes[name].params.set("file", data_path("reference/" + name + ".100x100.exr"));
        const std::string merged = name + "_over";
        if (!below.empty())
            comp().node(merged, "merge", {below, name});
        below = below.empty() ? name : merged;
    }
    EXPECT_TRUE(
        matches(comp().render(below), load_image(data_path("reference/rgbOverChecker.100x100.exr")).image, 0.001));
}

ON_EVERY_DEVICE(RealFiles);

} // namespace
} // namespace pragmatte::test
