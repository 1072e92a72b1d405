#include "host/engine/evaluate/evaluator.h"
#include "tests/geometry/reference.h"
#include "tests/support/comp.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace pragmatte::test {
namespace {

constexpr double tolerance = 1e-4;

class Transform : public DeviceTest {
protected:
    TestImage render(const std::string& params, const TestImage& source, const RenderRequest& request = {})
    {
        return Comp(device())
            .image("plate", source)
            .node("move", "transform", {"plate"}, params)
            .render("move", request);
    }

    const TestImage plate = random_image(1);
};

TEST_P(Transform, EveryFilterMatchesItsFormulaWhenEnlargingAndShrinking)
{
    for (const char* filter : {"impulse", "bilinear", "box", "lanczos4", "lanczos6", "cubic", "keys", "simon", "rifman",
                               "mitchell", "parzen"})
        for (const double scale : {1.08, 0.37}) {
            const std::string params =
                fmt::format(R"({{"rotate": 12, "scale": {}, "center": [30, 20], "filter": "{}"}})", scale, filter);
            EXPECT_TRUE(matches(render(params, plate), resampled(plate, unturn(12, scale, 30, 20), filter), tolerance))
                << params;
        }
}

TEST_P(Transform, ScalesThenSkewsThenTurnsThenMoves)
{
    const Lookup lookup = [](double x, double y) {
        const Position unturned = unturn(30, 1, 0, 0)(x - 20 - 3.5, y - 10 + 2);
        return Position{20 + (unturned[0] - 0.4 * unturned[1]) / 1.5, 10 + unturned[1] / 0.8};
    };
    const std::string params =
        R"({"translate": [3.5, -2], "rotate": 30, "skew": [0.4, 0], "scale": [1.5, 0.8], "center": [20, 10]})";
    EXPECT_TRUE(matches(render(params, plate), resampled(plate, lookup, "cubic"), tolerance));
}

TEST_P(Transform, TurnsAsSeenOnScreenWhenPixelsAreWide)
{
    const TestImage wide = random_image(2, 0, 1, test_format.box(), {64, 48, 2});
    const Lookup lookup = [](double x, double y) {
        const Position seen = unturn(40, 1, 64, 24)(2 * x, y);
        return Position{seen[0] / 2, seen[1]};
    };
    EXPECT_TRUE(
        matches(render(R"({"rotate": 40, "center": [32, 24]})", wide), resampled(wide, lookup, "cubic"), tolerance));
}

TEST_P(Transform, WholePixelMovesAndQuarterTurnsKeepEveryBitWithAnyFilter)
{
    TestImage spoiled = plate;
    spoiled.pixels[200] = {std::nan(""), std::numeric_limits<double>::infinity(), 0, 1};
    const TestImage moved = render(R"({"translate": [3, -70], "filter": "parzen"})", spoiled);
    EXPECT_EQ(moved.box, (Box{3, -70, 67, -22}));
    EXPECT_TRUE(matches(
        moved, [&](int x, int y) { return spoiled.at(x - 3, y + 70); }, 0));
    const TestImage turned = render(R"({"rotate": 90, "filter": "parzen"})", spoiled);
    EXPECT_EQ(turned.box, (Box{-48, 0, 0, 64}));
    EXPECT_TRUE(matches(
        turned, [&](int x, int y) { return spoiled.at(y, -1 - x); }, 0));
}

TEST_P(Transform, TheBoxHoldsAllThatTheFilterSpreads)
{
    const TestImage patch = random_image(3, 0, 1, {26, 20, 38, 28});
    for (const double scale : {0.3, 2.5}) {
        const auto params =
            fmt::format(R"({{"rotate": 50, "scale": {}, "center": [32, 24], "filter": "keys"}})", scale);
        const TestImage result = render(params, patch);
        EXPECT_TRUE(matches(result, resampled(patch, unturn(50, scale, 32, 24), "keys"), tolerance));
        EXPECT_LT(result.box.width(), 15 * scale + 12);
    }
}

TEST_P(Transform, WithoutBlackOutsideTheEdgesRepeatToTheFrame)
{
    const TestImage result =
        render(R"({"rotate": 20, "scale": 0.6, "center": [32, 24], "black_outside": false})", plate);
    EXPECT_TRUE(matches(result, resampled(plate, unturn(20, 0.6, 32, 24), "cubic", Outside::EdgeRule), tolerance));
}

TEST_P(Transform, ShrinkingACheckerboardGivesGrey)
{
    const Format format{600, 600};
    const TestImage checks = make_image([](int x, int y) { return Color{double((x + y) % 2)}; }, format.box(), format);
    for (const double scale : {0.31, 0.02}) {
        const TestImage result = render(fmt::format(R"({{"scale": {}, "rotate": 7}})", scale), checks);
        for (int x = 3; x < 9; ++x)
            EXPECT_NEAR(result.at(x, 6)[0], 0.5, 0.002);
    }
}

TEST_P(Transform, AChainResamplesOnce)
{
    Comp comp(device());
    comp.image("plate", plate)
        .node("a", "transform", {"plate"}, R"({"rotate": 31, "scale": 0.1, "translate": [5000.3, 0]})")
        .node("b", "transform", {"a"}, R"({"rotate": 31, "scale": 0.1, "translate": [5000.3, 0], "invert": true})")
        .node("c", "transform", {"b"}, R"({"rotate": 12, "filter": "keys"})");
    EXPECT_TRUE(matches(comp.render("b"), plate, 0));
    EXPECT_TRUE(matches(comp.render("c"), resampled(plate, unturn(12, 1, 0, 0), "keys"), tolerance));
}

TEST_P(Transform, ANodeThatChangesPixelsEndsAChain)
{
    Comp comp(device());
    comp.image("plate", plate)
        .node("a", "transform", {"plate"}, R"({"translate": [2, 0]})")
        .node("cut", "crop", {"a"}, R"({"box": [0, 0, 20, 48]})")
        .node("b", "transform", {"cut"}, R"({"translate": [-2, 0]})");
    EXPECT_TRUE(matches(
        comp.render("b"), [&](int x, int y) { return x < 18 ? plate.at(x, y) : Color{}; }, 0));
}

TEST_P(Transform, MixBlendsWithTheInputAndEndsAChain)
{
    Comp comp(device());
    comp.image("plate", plate)
        .node("a", "transform", {"plate"}, R"({"translate": [5, 0], "mix": 0.25})")
        .node("b", "transform", {"a"}, R"({"translate": [0, 1]})");
    const auto expected = [&](int x, int y) {
        Color color;
        for (int c = 0; c < 4; ++c)
            color[c] = 0.75 * plate.at(x, y - 1)[c] + 0.25 * plate.at(x - 5, y - 1)[c];
        return color;
    };
    EXPECT_TRUE(matches(comp.render("b"), expected, 1e-6));
}

TEST_P(Transform, MovesAllLayers)
{
    const TestImage normals = random_image(4);
    Comp comp(device());
    comp.image("plate", plate).image("plate", normals, "N").node("move", "transform", {"plate"}, R"({"rotate": 9})");
    EXPECT_TRUE(
        matches(comp.render("move", {.layer = "N"}), resampled(normals, unturn(9, 1, 0, 0), "cubic"), tolerance));
}

TEST_P(Transform, ARegionIsThatPartOfTheWhole)
{
    const std::string params = R"({"rotate": 33, "scale": [0.4, 1.3], "center": [32, 24], "filter": "keys"})";
    // Through a mix, so that the source is computed, and only as far as it is asked for.
    Comp comp(device());
    comp.image("plate", plate)
        .node("soft", "transform", {"plate"}, R"({"translate": 1, "mix": 0.5})")
        .node("move", "transform", {"soft"}, params);
    const Box region{28, 20, 33, 24};
    const TestImage part = comp.render("move", {.region = region});
    comp.renderer.clear_cache();
    const TestImage whole = comp.render("move");
    EXPECT_TRUE(matches(
        part, [&](int x, int y) { return region.contains(x, y) ? whole.at(x, y) : Color{}; }, 0));
}

TEST_P(Transform, FollowsTheProxyScale)
{
    Comp comp(device());
    comp.node("card", "constant", {}, R"({"color": 1})")
        .node("move", "transform", {"card"}, R"({"translate": [8, 4], "rotate": 180, "center": [10, 10]})");
    EXPECT_EQ(comp.render("move", {.scale = 0.5}).box, (Box{-18, -12, 14, 12}));
}

TEST_P(Transform, MotionBlurAveragesOverTheShutter)
{
    const TestImage dot = make_image([](int, int) { return Color{1, 1, 1, 1}; }, {10, 10, 11, 11});
    const std::string moving = R"("translate": [{"expr": "40 * (frame - 1) + 0.5"}, 0], "motionblur": 1)";
    const auto streak = [](int first) {
        return [=](int x, int y) {
            const double value = y == 10 && x >= first && x < first + 20 ? 0.05 : 0;
            return Color{value, value, value, value};
        };
    };
    EXPECT_TRUE(matches(render("{" + moving + "}", dot), streak(1), 1e-5));
    EXPECT_TRUE(matches(render("{" + moving + R"(, "shutter_offset": "start"})", dot), streak(11), 1e-5));

    Comp comp(device());
    comp.image("dot", dot).node("a", "transform", {"dot"}, "{" + moving + "}");
    EXPECT_TRUE(matches(comp.node("b", "transform", {"a"}, R"({"translate": [7, 0]})").render("b"), streak(8), 1e-5));
}

TEST_P(Transform, MotionBlurLeavesAStillPictureAlone)
{
    EXPECT_TRUE(matches(render(R"({"motionblur": 2})", plate), plate, 0));
}

TEST_P(Transform, NoNumberCompilesAKernel)
{
    render(R"({"rotate": 1})", plate);
    const auto programs = programs_asked_for();
    for (const char* params : {"{}", R"({"translate": 3})", R"({"scale": 0.1})", R"({"scale": 0})",
                               R"({"rotate": {"expr": "9 * frame"}, "motionblur": 1})"})
        render(params, plate);
    EXPECT_EQ(programs_asked_for(), programs);
}

TEST_P(Transform, AbsurdNumbersGiveADefinedPictureOfBoundedSize)
{
    EXPECT_TRUE(render(R"({"scale": 0})", plate).box.empty());
    EXPECT_TRUE(render(R"({"scale": [1, 0], "invert": true})", plate).box.empty());
    EXPECT_TRUE(render(R"({"translate": 1e30})", plate).box.empty());
    EXPECT_TRUE(render(R"({"rotate": 5})", make_image({}, {})).box.empty());
    EXPECT_TRUE(matches(
        render(R"({"scale": 1e-9})", plate), [](int, int) { return Color{}; }, 1e-6));
    EXPECT_TRUE(matches(
        render(R"({"scale": 1e9, "center": [10.5, 7.5]})", plate, {.region = test_format.box()}),
        [&](int, int) { return plate.at(10, 7); }, 1e-6));

    for (const char* params : {R"({"scale": 1e9})", R"({"skew": 1e9})", R"({"scale": [1e300, 1e-300], "rotate": 3})",
                               R"({"translate": 1e6, "black_outside": false})",
                               R"({"translate": {"expr": "1e9 * frame"}, "motionblur": 1e9, "shutter": 1e9})"}) {
        Comp comp(device());
        comp.image("plate", plate).node("move", "transform", {"plate"}, params);
        EXPECT_LE(Evaluator(comp.graph, comp.library).picture("move", 1).box.area(), 2200 * 2200) << params;
        for (const Color& pixel : comp.render("move", {.region = {0, 0, 8, 8}}).pixels)
            EXPECT_TRUE(std::isfinite(pixel[0])) << params;
    }
}

ON_EVERY_DEVICE(Transform);

} // namespace
} // namespace pragmatte::test
