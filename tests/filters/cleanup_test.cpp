// inpaint, guided_filter, denoise and match_grain, against the equations that they solve and against known grain.
#include "tests/filters/support.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pragmatte::test {
namespace {

using Cleanup = NodeTest;

constexpr Box hole{17, 11, 44, 35};

TestImage matte_of(const Box& box, double value = 1, const Format& format = test_format)
{
    return make_image([&](int x, int y) { return grey(box.contains(x, y) ? value : 0); }, format.box(), format);
}

TestImage covered(const TestImage& image, const Box& box, const Color& color)
{
    return make_image([&](int x, int y) { return box.contains(x, y) ? color : image.at(x, y); }, image.box,
                      image.format);
}

/// The root mean square of the difference in colour.
double error_in(const Box& box, const TestImage& a, const TestImage& b)
{
    double sum = 0;
    for (int y = box.y; y < box.t; ++y)
        for (int x = box.x; x < box.r; ++x)
            for (int c = 0; c < 3; ++c)
                sum += std::pow(a.at(x, y)[c] - b.at(x, y)[c], 2);
    return std::sqrt(sum / 3 / static_cast<double>(box.area()));
}

TEST_P(Cleanup, InpaintContinuesWhatSolvesLaplacesEquation)
{
    const TestImage harmonic = make_image([](int x, int y) {
        const double u = x / 64.0;
        const double v = y / 64.0;
        return Color{u, u * u - v * v, std::exp(u) * std::sin(v) / 2, 1};
    });
    const TestImage result =
        apply("inpaint", {covered(harmonic, hole, {not_a_number, 50, -3, 0}), matte_of(hole)}, "{}");
    EXPECT_TRUE(matches(result, harmonic, 0.02));
    EXPECT_TRUE(matches(covered(result, hole, {}), covered(harmonic, hole, {}), 1e-7));
}

TEST_P(Cleanup, InpaintFillsAHoleAtTheFramesCornerAndIgnoresBadPixelsOnItsRim)
{
    const Box corner{0, 0, 30, 20};
    const Color color{0.25, 0.5, 2, 1};
    const TestImage plate = with_pixel(covered(flat_image(color), corner, {}), 30, 5, grey(infinity));
    EXPECT_TRUE(
        matches(with_pixel(apply("inpaint", {plate, matte_of(corner)}, "{}"), 30, 5, color), flat_image(color), 1e-5));
}

TEST_P(Cleanup, ASoftMatteFadesToTheFillAndAnOpenOneChangesNothing)
{
    const TestImage plate = covered(flat_image(grey(0.5)), hole, grey(1));
    EXPECT_TRUE(
        matches(apply("inpaint", {plate, matte_of(hole, 0.25)}, "{}"), covered(plate, hole, grey(0.875)), 1e-5));
    EXPECT_TRUE(matches(apply("inpaint", {plate}, "{}"), plate, 0));
}

TEST_P(Cleanup, InpaintClonesDetailAtTheFillsBrightness)
{
    const Box patch{8, 16, 20, 30};
    const TestImage plate = make_image([](int x, int y) { return grey(x < 30 ? 0.25 : 2 + (x + y) % 2 * 0.25); });
    const TestImage result =
        apply("inpaint", {covered(plate, patch, grey(9)), matte_of(patch)}, R"({"offset": [35, 0], "detail_size": 4})");
    const auto expected = [&](int x, int y) {
        return patch.contains(x, y) ? grey(plate.at(x + 35, y)[0] * 0.25 / 2.125) : plate.at(x, y);
    };
    EXPECT_TRUE(matches(result, expected, 1e-3));
}

/// The least-squares fit of a channel to the guide's r, g, b and 1 in a window, by Gauss-Jordan elimination.
Color fitted(const TestImage& source, const TestImage& guide, int x, int y, int c, int radius, double epsilon)
{
    std::array<std::array<double, 5>, 4> rows{};
    for (int j = y - radius; j <= y + radius; ++j) {
        for (int i = x - radius; i <= x + radius; ++i) {
            const Color g = guide.extended(i, j);
            const std::array<double, 5> terms{g[0], g[1], g[2], 1, source.extended(i, j)[c]};
            for (int row = 0; row < 4; ++row)
                for (int column = 0; column < 5; ++column)
                    rows[row][column] += terms[row] * terms[column] + (row == column && row < 3 ? epsilon : 0);
        }
    }
    for (int pivot = 0; pivot < 4; ++pivot) {
        for (int row = 0; row < 4; ++row) {
            const double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (int column = 0; column < 5; ++column)
                rows[row][column] -= factor * rows[pivot][column];
        }
    }
    return by_channel([&](int row) { return rows[row][4] / rows[row][row]; });
}

TEST_P(Cleanup, GuidedFilterAveragesTheLinearFitsOfItsWindows)
{
    const Format format{14, 11};
    const TestImage source = random_image(1, 0, 1, format.box(), format);
    const TestImage colored = random_image(2, 0, 2, format.box(), format);
    const TestImage grey_guide =
        make_image([&](int x, int y) { return grey(colored.at(x, y)[0]); }, format.box(), format);
    for (const std::vector<TestImage>& inputs : {std::vector{source, colored}, {source, grey_guide}, {source}}) {
        const TestImage& guide = inputs.back();
        std::vector<TestImage> fits;
        for (int c = 0; c < 4; ++c) {
            const TestImage each =
                make_image([&](int x, int y) { return fitted(source, guide, x, y, c, 2, 0.01); }, format.box(), format);
            fits.push_back(separable_filter(each, std::vector(5, 0.2), std::vector(5, 0.2), format.box()));
        }
        const auto expected = [&](int x, int y) {
            return by_channel([&](int c) {
                const Color fit = fits[c].at(x, y);
                const Color g = guide.at(x, y);
                return fit[0] * g[0] + fit[1] * g[1] + fit[2] * g[2] + fit[3];
            });
        };
        EXPECT_TRUE(matches(apply("guided_filter", inputs, R"({"size": 2, "epsilon": 0.01})"), expected, 2e-4));
    }
}

constexpr Format chart_format{125, 93};
constexpr Box dark_side{0, 0, 48, 64};
constexpr Box light_side{72, 0, 125, 64};
constexpr Box stripes{0, 72, 125, 93};

/// A dark and a light field, under fine stripes.
TestImage chart()
{
    const auto level = [](int x, int y) { return y >= 68 ? 0.4 + 0.1 * std::sin(x * 1.3) : x < 60 ? 0.05 : 0.8; };
    return make_image(
        [&](int x, int y) {
            return Color{level(x, y), level(x, y), level(x, y), 1};
        },
        chart_format.box(), chart_format);
}

/// Uniform noise, blurred by `sigma`, with a deviation of 0.03 times the light to this `power`.
TestImage with_grain(const TestImage& image, double power, double sigma = 0.01)
{
    const TestImage white = random_image(7, -1, 1, image.box, image.format);
    const TestImage noise = exact_gaussian(white, sigma, sigma, image.box);
    const double gain = 0.03 / error_in(image.box, noise, {});
    const auto grainy = [&](int x, int y) {
        Color color = image.at(x, y);
        for (int c = 0; c < 3; ++c)
            color[c] += noise.at(x, y)[c] * gain * std::pow(color[c], power);
        return color;
    };
    return make_image(grainy, image.box, image.format);
}

TEST_P(Cleanup, DenoiseRemovesNoiseOfAnyResponseAndSizeAndKeepsEdgesAndStripes)
{
    const TestImage clean = chart();
    for (const auto& [power, sigma] : {std::pair{0.0, 0.01}, {0.5, 0.01}, {0.5, 0.6}}) {
        const TestImage noisy = with_grain(clean, power, sigma);
        for (const char* params : {"{}", R"({"area": [70, 4, 120, 60]})"}) {
            const TestImage result = apply("denoise", {noisy}, params);
            const auto left_in = [&](const Box& box) {
                return error_in(box, result, clean) / error_in(box, noisy, clean);
            };
            SCOPED_TRACE(fmt::format("power {}, sigma {}, {}", power, sigma, params));
            EXPECT_LT(left_in(dark_side), 0.35);
            EXPECT_LT(left_in(light_side), 0.35);
            EXPECT_LT(left_in(stripes), 0.6);
            EXPECT_LT(left_in({56, 0, 64, 64}), 0.6);
        }
    }
}

TEST_P(Cleanup, DenoiseCleansTheOutermostPixelsOfASlope)
{
    const auto waves = [](int x, int y) {
        const double light = 0.3 + 0.3 * std::sin(x / 15.0) * std::cos(y / 11.0);
        return Color{light, light, light, 1};
    };
    for (const Format& format : {Format{128, 64}, Format{7, 200}}) {
        const TestImage clean = make_image(waves, format.box(), format);
        const TestImage noisy = with_grain(clean, 0);
        const TestImage result = apply("denoise", {noisy}, "{}");
        const Box column{0, 0, 1, format.height};
        EXPECT_LT(error_in(column, result, clean), 0.7 * error_in(column, noisy, clean)) << format.width;
    }
}

TEST_P(Cleanup, DenoiseTakesItsProfileFromTheBox)
{
    const TestImage plate = covered(with_grain(chart(), 0), light_side, {0.8, 0.8, 0.8, 1});
    EXPECT_TRUE(matches(apply("denoise", {plate}, R"({"area": [80, 8, 120, 56]})"), plate, 1e-5));
    EXPECT_LT(error_in(dark_side, apply("denoise", {plate}, R"({"area": [4, 4, 44, 60]})"), chart()), 0.01);
}

TEST_P(Cleanup, OnlyThePartOfDenoisesBoxThatIsOnThePictureCounts)
{
    const TestImage plate = with_grain(chart(), 0);
    for (const auto& [area, same] : {std::pair{"[-300, -300, 44, 60]", "[0, 0, 44, 60]"}, {"[200, 0, 300, 60]", "0"}}) {
        const TestImage result = apply("denoise", {plate}, fmt::format(R"({{"area": {}}})", area));
        EXPECT_TRUE(matches(result, apply("denoise", {plate}, fmt::format(R"({{"area": {}}})", same)), 0)) << area;
        EXPECT_LT(error_in(dark_side, result, chart()), 0.01) << area;
    }
}

TEST_P(Cleanup, DenoiseLeavesBadPixelsAndWithNoAmountEverything)
{
    const TestImage noisy = with_pixel(with_grain(chart(), 0.5), 9, 9, {not_a_number, infinity, 1e30, 1});
    EXPECT_TRUE(matches(apply("denoise", {noisy}, R"({"amount": 0})"), noisy, 1e-5));
    const TestImage result = apply("denoise", {noisy}, "{}");
    EXPECT_TRUE(std::isnan(result.at(9, 9)[0]));
    EXPECT_LT(error_in({10, 0, 20, 20}, result, chart()), 0.005);
}

TEST_P(Cleanup, AHeldProfileIsMeasuredOnItsOwnFrame)
{
    const TestImage noisy = with_grain(chart(), 0);
    Comp comp(device());
    comp.image("noisy", noisy).image("flat", matte_of(chart_format.box(), 0.5, chart_format));
    comp.node("shot", "switch", {"flat", "noisy"}, R"({"which": {"expr": "frame > 1"}})");
    comp.node("out", "denoise", {"shot"}, R"({"hold": true, "profile_frame": 1})");
    EXPECT_TRUE(matches(comp.render("out", {.time = 2}), noisy, 1e-5));
    comp.node("out", "denoise", {"shot"}, R"({"hold": true, "profile_frame": 3})");
    EXPECT_LT(error_in(dark_side, comp.render("out", {.time = 2}), chart()), 0.01);
}

TEST_P(Cleanup, MatchGrainGivesThePlateBackWhereTheCompIsUnchanged)
{
    const TestImage plate = with_grain(chart(), 0.5);
    EXPECT_TRUE(matches(apply("match_grain", {chart(), plate, chart()}, "{}"), plate, 1e-6));
}

TEST_P(Cleanup, MatchGrainFollowsTheCompsLight)
{
    const TestImage comp = covered(covered(chart(), dark_side, {0.8, 0.8, 0.8, 1}), light_side, {0.05, 0.05, 0.05, 1});
    const TestImage result = apply("match_grain", {comp, with_grain(chart(), 0.5), chart()}, "{}");
    EXPECT_NEAR(error_in(dark_side, result, comp) / (0.03 * std::sqrt(0.8)), 1, 0.12);
    EXPECT_NEAR(error_in(light_side, result, comp) / (0.03 * std::sqrt(0.05)), 1, 0.12);
}

TEST_P(Cleanup, UnderItsMatteMatchGrainTakesGrainFromTheOffset)
{
    const Box patch{4, 4, 20, 20};
    const TestImage plate = with_grain(chart(), 0.5);
    const TestImage result =
        apply("match_grain", {chart(), plate, chart(), matte_of(patch, 1, chart_format)}, R"({"offset": [25, 3]})");
    const auto expected = [&](int x, int y) { return patch.contains(x, y) ? plate.at(x + 25, y + 3) : plate.at(x, y); };
    EXPECT_TRUE(matches(result, expected, 1e-6));
}

ON_EVERY_DEVICE(Cleanup);

} // namespace
} // namespace pragmatte::test
