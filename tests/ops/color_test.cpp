#include "tests/ops/point_formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pragmatte::test {
namespace {

using ColorOperator = PointTest;

TEST_P(ColorOperator, DefaultsChangeNothing)
{
    for (const char* op : {"saturation", "exposure", "multiply", "add", "gamma", "hue_shift", "color_matrix", "cdl"})
        EXPECT_TRUE(changes_nothing(op));
}

TEST_P(ColorOperator, SaturationMovesAwayFromEachKindOfGrey)
{
    const std::vector<std::pair<std::string, std::function<double(Color)>>> greys{
        {"rec709", luminance_of},
        {"rec601", [](Color c) { return 0.299 * c[0] + 0.587 * c[1] + 0.114 * c[2]; }},
        {"average", [](Color c) { return (c[0] + c[1] + c[2]) / 3; }},
        {"maximum", [](Color c) {
             return std::max({c[0], c[1], c[2]});
         }}};
    for (const auto& grey : greys) {
        const auto formula = [&](Color c) {
            return on_rgb([&](double v, int) { return std::lerp(grey.second(c), v, 1.7); })(c);
        };
        EXPECT_TRUE(follows("saturation", fmt::format(R"({{"saturation": 1.7, "mode": "{}"}})", grey.first), formula));
    }
}

TEST_P(ColorOperator, SaturationOneKeepsABadValueInItsOwnChannel)
{
    EXPECT_TRUE(follows("saturation", "{}", std::identity(), 0, awkward_plate()));
}

TEST_P(ColorOperator, ClampLimitsAllFourChannelsAndTurnsNaNIntoTheMinimum)
{
    const auto formula = [](Color c) {
        for (double& v : c)
            v = std::isnan(v) ? 0.125 : std::clamp(v, 0.125, 0.625);
        return c;
    };
    for (const TestImage& plate : {partial_plate(), awkward_plate()})
        EXPECT_TRUE(follows("clamp", R"({"minimum": 0.125, "maximum": 0.625})", formula, 0, plate));
    EXPECT_EQ(apply("clamp", "{}", {partial_plate()}).box, partial_plate().box);
}

TEST_P(ColorOperator, ClampCanLeaveOneSideOpen)
{
    EXPECT_TRUE(
        follows("clamp", R"({"maximum_enable": false})", on_rgb([](double v, int) { return std::max(v, 0.0); }), 0));
    EXPECT_TRUE(
        follows("clamp", R"({"minimum_enable": false})", on_rgb([](double v, int) { return std::min(v, 1.0); }), 0));
}

TEST_P(ColorOperator, InvertMakesTheEmptyFrameWhite)
{
    EXPECT_TRUE(follows("invert", "{}", [](Color c) { return Color{1 - c[0], 1 - c[1], 1 - c[2], 1 - c[3]}; }));
}

TEST_P(ColorOperator, ExposureDoublesWithEachStop)
{
    constexpr Color gains{2, 0.25, 1.4142135623730951};
    EXPECT_TRUE(follows("exposure", R"({"stops": [1, -2, 0.5], "blackpoint": 0.01})",
                        on_rgb([&](double v, int i) { return (v - 0.01) * gains[i]; })));
}

TEST_P(ColorOperator, MultiplyAndAddWorkOnColourAlone)
{
    for (const TestImage& plate : {partial_plate(), awkward_plate()}) {
        EXPECT_TRUE(follows("multiply", R"({"value": [1, 2, 3, 4]})",
                            on_rgb([](double v, int i) { return v * (i + 1); }), float_tolerance, plate));
        EXPECT_TRUE(follows("add", R"({"value": [1, 2, 3, 4]})", on_rgb([](double v, int i) { return v + i + 1; }),
                            float_tolerance, plate));
    }
}

TEST_P(ColorOperator, GammaIsAPurePowerOfPositiveValues)
{
    const auto formula = on_rgb([](double v, int) { return v > 0 ? std::pow(v, 1 / 2.2) : v; });
    for (const TestImage& plate : {partial_plate(), awkward_plate()})
        EXPECT_TRUE(follows("gamma", R"({"value": 2.2})", formula, low_tolerance, plate));
}

TEST_P(ColorOperator, AThirdOfATurnOfHueExchangesThePrimaries)
{
    EXPECT_TRUE(
        follows("hue_shift", R"({"hue_rotation": 120, "brightness": 2, "preserve_luminance": false})", [](Color c) {
            return Color{2 * c[2], 2 * c[0], 2 * c[1], c[3]};
        }));
}

TEST_P(ColorOperator, HueShiftKeepsLuminance)
{
    const auto formula = [](Color c) {
        const Color turned{c[1] / 2, c[2] / 2, c[0] / 2};
        return on_rgb([&](double, int i) { return turned[i] - luminance_of(turned) + luminance_of(c); })(c);
    };
    EXPECT_TRUE(follows("hue_shift", R"({"hue_rotation": -120, "saturation": 0.5})", formula));
}

TEST_P(ColorOperator, ColorMatrixMultipliesByRowsAndInverts)
{
    const std::string rows = R"("red": [1, 2, 0], "green": [0, 1, 3], "blue": [0.5, 0, 1])";
    EXPECT_TRUE(follows("color_matrix", "{" + rows + "}", [](Color c) {
        return Color{c[0] + 2 * c[1], c[1] + 3 * c[2], c[0] / 2 + c[2], c[3]};
    }));
    const TestImage mixed = apply("color_matrix", "{" + rows + "}", {partial_plate()});
    EXPECT_TRUE(matches(apply("color_matrix", "{" + rows + R"(, "invert": true})", {mixed}), partial_plate(), 1e-5));
}

TEST_P(ColorOperator, ASingularColorMatrixInvertsToBlack)
{
    EXPECT_TRUE(
        follows("color_matrix",
                R"({"red": [0.1, 0.2, 0.3], "green": [0.4, 0.5, 0.6], "blue": [0.7, 0.8, 0.9], "invert": true})",
                on_rgb([](double, int) { return 0; }), 0));
}

TEST_P(ColorOperator, Log2LinFollowsCineon)
{
    const auto formula = on_rgb([](double v, int) {
        const double fog = std::pow(10, (90 - 700) * 0.002 / 0.5);
        return (std::pow(10, (1023 * v - 700) * 0.002 / 0.5) - fog) / (1 - fog);
    });
    EXPECT_TRUE(follows("log2lin", R"({"black": 90, "white": 700, "gamma": 0.5})", formula, 4e-6));
    const TestImage codes = swatches({{445 / 1023.0, 95 / 1023.0, 685 / 1023.0, 1}});
    EXPECT_TRUE(matches(apply("log2lin", "{}", {codes}), swatches({{0.1493037, 0, 1, 1}}), 3e-7));
}

TEST_P(ColorOperator, Lin2LogUndoesLog2LinAndStaysFiniteBelowBlack)
{
    const TestImage codes = random_image(3);
    constexpr std::string_view to_log = R"({"operation": "lin2log"})";
    EXPECT_TRUE(matches(apply("log2lin", to_log, {apply("log2lin", "{}", {codes})}), codes, float_tolerance));
    EXPECT_TRUE(std::isfinite(apply("log2lin", to_log, {swatches({{-1, -1, -1, 1}})}).at(0, 0)[0]));
}

TEST_P(ColorOperator, ColorLookupPassesAllValuesByDefault)
{
    EXPECT_TRUE(follows("color_lookup", "{}", std::identity()));
}

TEST_P(ColorOperator, ColorLookupAppliesTheMasterCurveAndThenEachChannels)
{
    const auto formula = [](Color c) { return Color{1 - 2 * c[0], 2 * c[1], 0.25, c[3]}; };
    EXPECT_TRUE(follows("color_lookup",
                        R"({"master": [[0, 0], [1, 2]], "red": [[0, 1], [1, 0]], "blue": [[0.5, 0.25]]})", formula));
}

TEST_P(ColorOperator, ColorLookupIsAHermiteCurveThatIsFlatAtAPeak)
{
    // The secants are 2, 2/3 and -1, so the slopes at the keys are 2, 1 (a harmonic mean), 0 and -1.
    const auto hermite = [](double x, double x0, double y0, double m0, double x1, double y1, double m1) {
        const double t = (x - x0) / (x1 - x0);
        return (1 + 2 * t) * (1 - t) * (1 - t) * y0 + t * t * (3 - 2 * t) * y1 +
               (x1 - x0) * t * (1 - t) * ((1 - t) * m0 - t * m1);
    };
    const auto curve = [&](double x, int) {
        if (x < 0 || x > 2)
            return x < 0 ? 2 * x : 2 - x;
        if (x < 0.25)
            return hermite(x, 0, 0, 2, 0.25, 0.5, 1);
        return x < 1 ? hermite(x, 0.25, 0.5, 1, 1, 1, 0) : hermite(x, 1, 1, 0, 2, 0, -1);
    };
    const std::string keys = "[0, 0], [0.25, 0.5], [1, 1], [2, 0]";
    EXPECT_TRUE(follows("color_lookup", R"({"master": [)" + keys + "]}", on_rgb(curve)));
    // More keys along the straight ends change nothing. The CPU searches a ramp of more than eight in another way.
    for (const char* more : {"[3, -1], [4, -2], [-1, -2], [-2, -4]", "[3, -1], [4, -2], [-1, -2], [-2, -4], [-3, -6]"})
        EXPECT_TRUE(follows("color_lookup", fmt::format(R"({{"master": [{}, {}]}})", keys, more), on_rgb(curve)));
}

ON_EVERY_DEVICE(ColorOperator);

} // namespace
} // namespace pragmatte::test
