// The operators of plugins/examples, each against its formula in double precision.
#include "tests/support/comp.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pragmatte::test {
namespace {

using Examples = DeviceTest;

double luminance(const Color& c)
{
    return 0.2125 * c[0] + 0.7154 * c[1] + 0.0721 * c[2];
}

Color with_gain(const Color& c, double gain)
{
    return {c[0] * gain, c[1] * gain, c[2] * gain, c[3]};
}

TestImage one_bright_pixel(double level)
{
    return make_image([=](int x, int y) {
        return x == 30 && y == 20 ? Color{level, level, level, 1} : Color{0, 0, 0, 1};
    });
}

TestImage through(Device& device, const TestImage& plate, const std::string& op, std::string_view params = "{}")
{
    return Comp(device).image("plate", plate).node("out", op, {"plate"}, params).render("out");
}

TEST_P(Examples, VignetteDarkensByItsRampFromCentreToCorner)
{
    const TestImage plate = random_image(1);
    const auto expected = [&](int x, int y) {
        const double radius = std::hypot(x + 0.5 - 32, y + 0.5 - 24) / 40;
        return with_gain(plate.at(x, y), 1 - 0.6 * std::max(0.0, (radius - 0.4) / 0.6));
    };
    EXPECT_TRUE(matches(through(device(), plate, "vignette"), expected, 1e-6));
}

TEST_P(Examples, ChromaticAberrationMovesRedOutAndBlueIn)
{
    // On a slope, sampling gives back the position.
    const TestImage plate = make_image([](int x, int y) { return Color{1.0 * x, 7, 1.0 * y, 1}; });
    const Color pixel = through(device(), plate, "chromatic_aberration", R"({"amount": 4})").at(51, 13);
    EXPECT_NEAR(pixel[0], 51 - 4 * 19.5 / 40, 1e-4);
    EXPECT_EQ(pixel[1], 7);
    EXPECT_NEAR(pixel[2], 13 - 4 * 10.5 / 40, 1e-4);
}

TEST_P(Examples, HalationSpreadsTheLightAboveItsThresholdInItsTint)
{
    const TestImage plate = one_bright_pixel(11);
    const auto expected = [&](int x, int y) {
        const double spill = 10 * std::exp(-(std::pow(x - 30, 2) + std::pow(y - 20, 2)) / 18) / (18 * std::numbers::pi);
        const Color c = plate.at(x, y);
        return Color{c[0] + spill, c[1] + spill / 2, c[2], 1};
    };
    EXPECT_TRUE(matches(through(device(), plate, "halation", R"({"threshold": 1, "size": 7.2, "tint": [1, 0.5, 0]})"),
                        expected, 2e-3));
}

TEST_P(Examples, CellsWithoutJitterAreASquareGridAndWithItMoveInTime)
{
    Comp comp(device());
    const auto expected = [](int x, int y) {
        const double distance = std::hypot(x % 16 - 7.5, y % 16 - 7.5) / 16;
        return Color{distance, distance, distance, 1};
    };
    EXPECT_TRUE(matches(comp.node("out", "cells", {}, R"({"size": 16, "jitter": 0})").render("out"), expected, 1e-6));

    const TestImage first = comp.node("out", "cells", {}, R"({"size": 16})").render("out");
    EXPECT_FALSE(matches(comp.render("out", {.time = 51}), first, 0.01));
    EXPECT_TRUE(matches(comp.render("out", {.time = 101}), first, 1e-5));
}

TEST_P(Examples, BilateralWeighsNeighboursByDistanceAndColour)
{
    const Format format{37, 21};
    TestImage plate = random_image(2, 0, 0.5, format.box(), format);
    plate.pixels[100][0] = NAN;
    const auto expected = [&](int x, int y) {
        const Color own = plate.at(x, y);
        Color sum{};
        double total = 0;
        for (int n = 0; n < 49; ++n) {
            const int i = n % 7 - 3;
            const int j = n / 7 - 3;
            const Color other = plate.extended(x + i, y + j);
            const double difference = std::hypot(other[0] - own[0], other[1] - own[1], other[2] - own[2]);
            if (std::isnan(other[0] + own[0]))
                continue;
            const double weight =
                std::exp(-(i * i + j * j) / (2 * 1.25 * 1.25) - difference * difference / (2 * 0.2 * 0.2));
            total += weight;
            for (int c = 0; c < 3; ++c)
                sum[c] += weight * other[c];
        }
        return total > 0 ? Color{sum[0] / total, sum[1] / total, sum[2] / total, own[3]} : own;
    };
    EXPECT_TRUE(matches(through(device(), plate, "bilateral", R"({"radius": 2.5, "tolerance": 0.2})"), expected, 1e-5));
    EXPECT_TRUE(matches(through(device(), plate, "bilateral", R"({"radius": 0})"), plate, 0));
}

TEST_P(Examples, AutoExposureBringsTheGeometricMeanToItsTarget)
{
    for (const Format format : {Format{1, 1}, Format{331, 127}}) {
        const TestImage plate = random_image(3, format.width == 1 ? 1 : -0.5, 4, format.box(), format);
        double logs = 0;
        int count = 0;
        for (const Color& pixel : plate.pixels) {
            logs += luminance(pixel) > 0 ? std::log(luminance(pixel)) : 0;
            count += luminance(pixel) > 0 ? 1 : 0;
        }
        const auto expected = [&](int x, int y) { return with_gain(plate.at(x, y), 0.18 / std::exp(logs / count)); };
        EXPECT_TRUE(matches(through(device(), plate, "auto_exposure"), expected, 1e-5));
    }
}

TEST_P(Examples, GlintsDrawFadingRaysFromEachPeak)
{
    const TestImage plate = one_bright_pixel(10);
    const auto expected = [&](int x, int y) {
        const int away = std::abs(x - 30) + std::abs(y - 20);
        const double ray = (x == 30 || y == 20) && away > 0 && away < 25 ? 8 * std::pow(1 - away / 25.0, 2) * 0.5 : 0;
        const double level = plate.at(x, y)[0] + ray;
        return Color{level, level, level, 1};
    };
    EXPECT_TRUE(matches(through(device(), plate, "glints", R"({"rays": 4, "angle": 0, "size": 25, "gain": 0.5})"),
                        expected, 1e-4));
    EXPECT_TRUE(matches(through(device(), plate, "glints", R"({"threshold": 20})"), plate, 0));
}

ON_EVERY_DEVICE(Examples);

} // namespace
} // namespace pragmatte::test
