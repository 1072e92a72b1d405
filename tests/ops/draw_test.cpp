#include "tests/ops/point_formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pragmatte::test {
namespace {

using Drawing = PointTest;
using Grain = PointTest;

Color grey(double value)
{
    return {value, value, value, value};
}

double eased(double t)
{
    t = std::clamp(t, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

double mean_of(const Box& box, const std::function<double(int x, int y)>& value)
{
    double sum = 0;
    for (int y = box.y; y < box.t; ++y)
        for (int x = box.x; x < box.r; ++x)
            sum += value(x, y);
    return sum / static_cast<double>(box.area());
}

double mean_of(const TestImage& image)
{
    return mean_of(image.box, [&](int x, int y) { return image.at(x, y)[0]; });
}

/// Between a channel of one image and a channel of another, `shift` pixels to the right.
double covariance(const TestImage& a, int a_channel, const TestImage& b, int b_channel, int shift = 0)
{
    const Box box{0, 0, a.box.r - shift, a.box.t};
    const auto first = [&](int x, int y) { return a.at(x, y)[a_channel]; };
    const auto second = [&](int x, int y) { return b.at(x + shift, y)[b_channel]; };
    return mean_of(box, [&](int x, int y) { return first(x, y) * second(x, y); }) -
           mean_of(box, first) * mean_of(box, second);
}

double correlation(const TestImage& a, int a_channel, const TestImage& b, int b_channel, int shift = 0)
{
    return covariance(a, a_channel, b, b_channel, shift) /
           std::sqrt(covariance(a, a_channel, a, a_channel) * covariance(b, b_channel, b, b_channel));
}

/// Each pixel is the mean of four.
Formula halved(const TestImage& image)
{
    return [image](int x, int y) {
        Color mean{};
        for (int i = 0; i < 4; ++i)
            mean[i] = mean_of({2 * x, 2 * y, 2 * x + 2, 2 * y + 2}, [&](int u, int v) { return image.at(u, v)[i]; });
        return mean;
    };
}

TEST_P(Drawing, ConstantFillsItsFormat)
{
    const TestImage result = apply("constant", R"({"color": [1, -2, 3, 0.5], "format": [7, 5]})");
    EXPECT_EQ(result.box, (Box{0, 0, 7, 5}));
    EXPECT_TRUE(matches(
        result,
        [](int, int) {
            return Color{1, -2, 3, 0.5};
        },
        0));
}

TEST_P(Drawing, CheckerboardPlacesFourColoursAroundTheCentre)
{
    const auto expected = [](int x, int y) {
        const bool left = (x - 32 + 100) / 5 % 2 == 1;
        const bool below = (y - 24 + 60) / 3 % 2 == 1;
        return grey(below ? (left ? 3 : 4) : (left ? 2 : 1));
    };
    EXPECT_TRUE(matches(
        apply("checkerboard",
              R"({"boxsize": [5, 3], "color0": 1, "color1": 2, "color2": 3, "color3": 4, "centerlinewidth": 0})"),
        expected, float_tolerance));
}

TEST_P(Drawing, CheckerboardDrawsLinesBetweenSquaresAndThroughTheCentre)
{
    const auto expected = [](int x, int y) {
        if (std::abs(x + 0.5 - 32) < 2 || std::abs(y + 0.5 - 24) < 2)
            return Color{1, 1, 0, 1};
        return grey((x + 1) % 8 < 2 || (y + 1) % 8 < 2 ? 1 : 0);
    };
    EXPECT_TRUE(matches(
        apply(
            "checkerboard",
            R"({"boxsize": 8, "color0": 0, "color1": 0, "color2": 0, "color3": 0, "linewidth": 2, "centerlinewidth": 4})"),
        expected, float_tolerance));
}

TEST_P(Drawing, RampRunsBetweenItsPointsWithEachFalloff)
{
    const std::vector<std::pair<std::string, std::function<double(double)>>> falloffs{
        {"linear", std::identity()},
        {"smooth", eased},
        {"smooth0", [](double t) { return 2 * t * t - t * t * t; }},
        {"smooth1", [](double t) { return 1 - 2 * std::pow(1 - t, 2) + std::pow(1 - t, 3); }}};
    for (const auto& falloff : falloffs) {
        const auto expected = [&](int x, int y) {
            return grey(2 * falloff.second(std::clamp(((x - 9.5) * 40 + (y - 4.5) * 30) / 2500, 0.0, 1.0)));
        };
        EXPECT_TRUE(matches(
            apply("ramp", fmt::format(R"({{"p0": [10, 5], "p1": [50, 35], "color": 2, "type": "{}"}})", falloff.first)),
            expected, float_tolerance));
    }
}

TEST_P(Drawing, RadialFadesOverItsSoftness)
{
    const auto expected = [](int x, int y) {
        return grey(eased((1 - std::hypot((x - 29.5) / 20, (y - 19.5) / 15)) / 0.5));
    };
    EXPECT_TRUE(matches(apply("radial", R"({"area": [10, 5, 50, 35], "softness": 0.5})"), expected, float_tolerance));
}

TEST_P(Drawing, ASharpRadialIsAntialiasedAndHasTheAreaOfItsEllipse)
{
    const TestImage disc = apply("radial", R"({"area": [50.5, 35.5, 10.5, 5.5], "softness": 0})");
    EXPECT_NEAR(mean_of(disc) * 64 * 48, std::numbers::pi * 20 * 15, 1.5);
    EXPECT_NEAR(disc.at(10, 20)[0], 0.5, 0.01);
    EXPECT_EQ(disc.at(30, 20)[0], 1);
}

TEST_P(Drawing, RectangleCoversPartsOfPixelsExactly)
{
    const auto overlap = [](double start, double low, double high) {
        return std::max(std::min(start + 1, high) - std::max(start, low), 0.0);
    };
    EXPECT_TRUE(matches(
        apply("rectangle", R"({"area": [40.75, 5.5, 10.25, 30]})"),
        [&](int x, int y) { return grey(overlap(x, 10.25, 40.75) * overlap(y, 5.5, 30)); }, float_tolerance));
}

TEST_P(Drawing, ASoftRectangleFadesInwards)
{
    const auto expected = [](int x, int y) {
        return grey(eased((20 - std::abs(x - 29.5)) / 8) * eased((15 - std::abs(y - 19.5)) / 8));
    };
    EXPECT_TRUE(matches(apply("rectangle", R"({"area": [10, 5, 50, 35], "softness": 8})"), expected, float_tolerance));
}

TEST_P(Drawing, ShapesWithoutAreaDrawNothing)
{
    for (const char* op : {"radial", "rectangle"})
        EXPECT_TRUE(matches(
            apply(op, R"({"area": [10.5, 5.5, 10.5, 35.5]})"), [](int, int) { return Color{}; }, 0))
            << op;
}

TEST_P(Drawing, AbsurdSizesStillGiveNumbers)
{
    for (const char* size : {"0", "-5", "1e9"})
        for (const auto& [op, parameter] :
             {std::pair{"checkerboard", "boxsize"}, {"noise", "size"}, {"radial", "area"}, {"ramp", "p1"}}) {
            const double mean = mean_of(apply(op, fmt::format(R"({{"{}": {}}})", parameter, size)));
            EXPECT_TRUE(mean >= 0 && mean <= 1) << op << " at " << size << " has a mean of " << mean;
        }
}

TEST_P(Drawing, AProxyIsTheFullPictureScaledDown)
{
    struct Case {
        const char* op;
        const char* params;
        double tolerance;
    };
    for (const auto& [op, params, tolerance] : {Case{"checkerboard", R"({"boxsize": 7, "centerlinewidth": 0})", 1e-5},
                                                {"rectangle", R"({"area": [11, 5, 50.5, 35]})", 1e-5},
                                                {"ramp", R"({"p0": [-10, -5], "p1": [90, 75]})", 1e-5},
                                                {"radial", R"({"area": [4, 2, 60, 46]})", 0.005},
                                                {"noise", R"({"size": 40, "octaves": 3, "translate": [9, 5]})", 0.02}})
        EXPECT_TRUE(matches(apply(op, params, {}, {.scale = 0.5}), halved(apply(op, params)), tolerance)) << op;
}

TEST_P(Drawing, NoiseIsSmoothAroundMidGreyAndDiffersBySeedAndDepth)
{
    const auto noise = [&](std::string_view more) {
        return apply("noise", fmt::format(R"({{"format": [160, 160], "size": 8, "gamma": 1{}}})", more));
    };
    const TestImage clouds = noise("");
    EXPECT_NEAR(mean_of(clouds), 0.5, 0.02);
    EXPECT_GT(covariance(clouds, 0, clouds, 0), 0.05 * 0.05);
    EXPECT_GT(correlation(clouds, 0, clouds, 0, 1), 0.7);
    EXPECT_NEAR(correlation(clouds, 0, clouds, 0, 24), 0, 0.1);
    EXPECT_NEAR(correlation(clouds, 0, noise(R"(, "seed": 1)"), 0), 0, 0.1);
    EXPECT_NEAR(correlation(clouds, 0, noise(R"(, "zoffset": 3)"), 0), 0, 0.1);
    EXPECT_GT(correlation(clouds, 0, noise(R"(, "zoffset": 0.02)"), 0), 0.95);
    EXPECT_NEAR(correlation(clouds, 0, noise(R"(, "translate": [5, 0])"), 0, 5), 1, 0.03);
}

TEST_P(Drawing, EachOctaveOfNoiseAddsItsShare)
{
    // Detail finer than a pixel is mid grey. So with equal weights, n octaves have 2 / n of the contrast of two.
    const auto noise = [&](int octaves) {
        return apply("noise",
                     fmt::format(R"({{"size": 9, "lacunarity": 10, "gain": 1, "gamma": 1, "octaves": {}}})", octaves));
    };
    const TestImage two = noise(2);
    for (int octaves = 3; octaves <= 10; ++octaves) {
        const Formula expected = [&](int x, int y) {
            const double value = 0.5 + (two.at(x, y)[0] - 0.5) * 2 / octaves;
            return Color{value, value, value, value};
        };
        EXPECT_TRUE(matches(noise(octaves), expected, 1e-4)) << octaves;
    }
}

TEST_P(Drawing, TurbulenceKeepsItsBrightnessWhenItsDetailIsTooFineToDraw)
{
    const auto mean = [&](double size) {
        return mean_of(apply(
            "noise",
            fmt::format(
                R"({{"format": [160, 160], "type": "turbulence", "octaves": 1, "zoffset": 0.3, "gamma": 1, "size": {}}})",
                size)));
    };
    EXPECT_NEAR(mean(0.5), mean(4.3), 0.03);
}

TestImage flat(double value)
{
    return make_image([&](int, int) { return Color{value, value, value, 1}; }, {0, 0, 160, 160}, {160, 160});
}

double deviation(const TestImage& image, int channel)
{
    return std::sqrt(covariance(image, channel, image, channel));
}

TEST_P(Grain, HasTheStatedDeviationAndGrowsWithTheRootOfTheLight)
{
    const TestImage mid = apply("grain", R"({"intensity": [0.01, 0.02, 0.03]})", {flat(0.18)});
    EXPECT_NEAR(mean_of(mid), 0.18, 0.0005);
    for (int channel = 0; channel < 3; ++channel)
        EXPECT_NEAR(deviation(mid, channel) / (0.01 * (channel + 1)), 1, 0.05);
    EXPECT_NEAR(deviation(apply("grain", R"({"intensity": 0.01})", {flat(0.72)}), 0), 0.02, 0.001);
    EXPECT_NEAR(deviation(apply("grain", R"({"black": 0.01})", {flat(0)}), 0), 0.01, 0.0005);
    EXPECT_TRUE(matches(apply("grain", "{}", {flat(-1)}), flat(-1), 0));
}

TEST_P(Grain, IsRepeatableButNewForEachFrameSeedAndChannel)
{
    const std::vector plate{flat(0.18)};
    const TestImage first = apply("grain", R"({"size": 2})", plate);
    EXPECT_TRUE(matches(apply("grain", R"({"size": 2})", plate), first, 0));
    EXPECT_NEAR(correlation(first, 0, apply("grain", R"({"size": 2})", plate, {.time = 2}), 0), 0, 0.05);
    EXPECT_NEAR(correlation(first, 0, apply("grain", R"({"size": 2, "seed": 1})", plate), 0), 0, 0.05);
    EXPECT_NEAR(correlation(first, 0, first, 1), 0, 0.05);
    const TestImage grey_grain = apply("grain", R"({"saturation": 0})", plate);
    EXPECT_NEAR(correlation(grey_grain, 0, grey_grain, 2), 1, 1e-4);
}

TEST_P(Grain, LargerGrainsSpanMorePixelsAndSmallOnesFadeInAProxy)
{
    const TestImage coarse = apply("grain", R"({"size": 6})", {flat(0.18)});
    const TestImage fine = apply("grain", R"({"size": 1})", {flat(0.18)});
    EXPECT_GT(correlation(coarse, 0, coarse, 0, 2), 0.7);
    EXPECT_NEAR(correlation(fine, 0, fine, 0, 3), 0, 0.05);
    EXPECT_NEAR(deviation(apply("grain", R"({"size": 1})", {flat(0.18)}, {.scale = 0.5}), 0) / deviation(fine, 0), 0.5,
                0.05);
}

ON_EVERY_DEVICE(Drawing);
ON_EVERY_DEVICE(Grain);

} // namespace
} // namespace pragmatte::test
