#include "host/core/base/error.h"
#include "tests/geometry/reference.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace pragmatte::test {
namespace {

class Formats : public DeviceTest {
protected:
    TestImage render(const std::string& op, const std::string& params, const RenderRequest& request = {})
    {
        return Comp(device()).image("plate", plate).node("result", op, {"plate"}, params).render("result", request);
    }

    TestImage plate = random_image(1);
};

TEST_P(Formats, ReformatMatchesGaffersResizes)
{
    REQUIRE_DATA();
    for (const auto& [size, filter, name] :
         {std::tuple{4, "lanczos6", "4x4_lanczos3"}, {40, "box", "40x40_box"}, {119, "mitchell", "119x119_mitchell"}}) {
        const auto file = [](const std::string& suffix) {
            return fmt::format(R"({{"file": "{}"}})", data_path("reference/resamplePatterns" + suffix + ".exr"));
        };
        Comp comp(device());
        comp.node("input", "read", {}, file(""))
            .node("expected", "read", {}, file(std::string("_") + name))
            .node("resized", "reformat", {"input"}, fmt::format(R"({{"format": {}, "filter": "{}"}})", size, filter));
        const TestImage resized = comp.render("resized");
        const TestImage expected = comp.render("expected");
        const auto colors = [&](int x, int y) {
            Color color = expected.at(x, y);
            color[3] = resized.at(x, y)[3];
            return color;
        };
        EXPECT_EQ(resized.box, expected.box);
        EXPECT_TRUE(matches(resized, colors, 1e-3)) << name;
    }
}

TEST_P(Formats, EachResizeMeetsTheSidesThatItNames)
{
    struct Case {
        const char* resize;
        double x, y;
    };
    for (const Case& c : {Case{"width", 0.5, 0.5},
                          {"fit", 0.5, 0.5},
                          {"height", 1.25, 1.25},
                          {"fill", 1.25, 1.25},
                          {"distort", 0.5, 1.25},
                          {"none", 1, 1}}) {
        const TestImage result = render("reformat", fmt::format(R"({{"format": [32, 60], "resize": "{}"}})", c.resize));
        const Lookup lookup = [&](double x, double y) { return Position{32 + (x - 16) / c.x, 24 + (y - 30) / c.y}; };
        EXPECT_EQ(result.format, (Format{32, 60}));
        EXPECT_TRUE(matches(result, resampled(plate, lookup, "cubic", Outside::EdgeRule), 1e-4)) << c.resize;
    }
}

TEST_P(Formats, ReformatUnsqueezesWidePixels)
{
    plate.format.pixel_aspect = 2;
    const TestImage result = render("reformat", R"({"format": [128, 48]})");
    const Lookup lookup = [](double x, double y) { return Position{x / 2, y}; };
    EXPECT_EQ(result.format, (Format{128, 48, 1}));
    EXPECT_TRUE(matches(result, resampled(plate, lookup, "cubic", Outside::EdgeRule), 1e-4));
    EXPECT_EQ(render("reformat", R"({"scale": 0.5})").format, (Format{32, 24, 2}));
}

TEST_P(Formats, ReformatWorksFromTheFormatAndDefaultsToTheProjects)
{
    plate = random_image(2, 0, 1, {4, 6, 20, 12}, {32, 24});
    const TestImage result = render("reformat", R"({"flop": true})");
    const Lookup lookup = [](double x, double y) { return Position{32 - x / 2, y / 2}; };
    EXPECT_EQ(result.format, test_format);
    EXPECT_TRUE(matches(result, resampled(plate, lookup, "cubic"), 1e-4));
}

TEST_P(Formats, ReformatFollowsTheProxyScale)
{
    Comp comp(device());
    comp.node("card", "constant", {}, R"({"color": 1})").node("big", "reformat", {"card"}, R"({"format": [200, 100]})");
    EXPECT_EQ(comp.render("big", {.scale = 0.25}).format, (Format{50, 25}));
    EXPECT_EQ(comp.node("big", "reformat", {"card"}, R"({"scale": 2})").render("big", {.scale = 0.25}).format,
              (Format{32, 24}));
}

TEST_P(Formats, AFormatOfNoOrAbsurdSizeIsAnError)
{
    for (const char* params : {R"({"format": [0, 10]})", R"({"format": 1e9})", R"({"scale": 1e9})", R"({"scale": -1})"})
        EXPECT_THROW(render("reformat", params), NodeError) << params;
    EXPECT_THROW(render("crop", R"({"box": 0, "reformat": true})"), NodeError);
    EXPECT_THROW(render("crop", R"({"box": [0, 0, 1e9, 1e9], "reformat": true})"), NodeError);
}

TEST_P(Formats, MirrorReflectsAboutTheFormat)
{
    plate = random_image(2, 0, 1, {-3, 6, 20, 12});
    const TestImage result = render("mirror", R"({"flop": true})");
    EXPECT_EQ(result.box, (Box{44, 6, 67, 12}));
    EXPECT_TRUE(matches(
        result, [&](int x, int y) { return plate.at(63 - x, y); }, 0));
    EXPECT_TRUE(matches(
        render("mirror", R"({"flip": true})"), [&](int x, int y) { return plate.at(x, 47 - y); }, 0));
}

TEST_P(Formats, CropKeepsItsBox)
{
    const Box box{10, 5, 30, 48};
    const TestImage result = render("crop", R"({"box": [10.2, 5, 30, 1e9]})");
    EXPECT_EQ(result.box, box);
    EXPECT_TRUE(matches(
        result, [&](int x, int y) { return box.contains(x, y) ? plate.at(x, y) : Color{}; }, 0));
    EXPECT_TRUE(render("crop", R"({"box": [30, 5, 10, 20]})").box.empty());
    plate = random_image(2, 0, 1, {-9, -9, 99, 99});
    EXPECT_EQ(render("crop", "{}").box, test_format.box());
}

TEST_P(Formats, CropCanMakeItsBoxTheFormat)
{
    const TestImage result = render("crop", R"({"box": [10, 5, 30, 20], "reformat": true})");
    EXPECT_EQ(result.format, (Format{20, 15}));
    EXPECT_EQ(result.box, result.format.box());
    EXPECT_TRUE(matches(
        result, [&](int x, int y) { return plate.at(x + 10, y + 5); }, 0));
}

TEST_P(Formats, ASoftCropFadesInFromItsEdges)
{
    const auto fade = [](double inside) {
        const double t = std::clamp(inside / 6, 0.0, 1.0);
        return t * t * (3 - 2 * t);
    };
    const auto expected = [&](int x, int y) {
        Color color = plate.at(x, y);
        for (double& value : color)
            value *= fade(std::min(x + 0.5 - 10, 40 - x - 0.5)) * fade(std::min(y + 0.5 - 5, 30 - y - 0.5));
        return color;
    };
    EXPECT_TRUE(matches(render("crop", R"({"box": [10, 5, 40, 30], "softness": 6})"), expected, 1e-6));
}

ON_EVERY_DEVICE(Formats);

} // namespace
} // namespace pragmatte::test
