#include "tests/ops/point_formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pragmatte::test {
namespace {

using Grade = PointTest;

double with_gamma(double v, double gamma)
{
    return v <= 0 ? v : v < 1 ? std::pow(v, 1 / gamma) : 1 + (v - 1) / gamma;
}

TEST_P(Grade, FollowsItsFormulaInEachChannel)
{
    constexpr Color gammas{0.4, 1.2, 2.2};
    constexpr Color whites{1.1, 0.9, 1.3};
    const auto formula = [&](double x, int channel) {
        const double slope = 1.2 * (whites[channel] - 0.05) / (0.9 - 0.02);
        return with_gamma(std::max(slope * (x - 0.02) + 0.05 + 0.01, 0.0), gammas[channel]);
    };
    EXPECT_TRUE(follows("grade", R"({"blackpoint": 0.02, "whitepoint": 0.9, "black": 0.05, "white": [1.1, 0.9, 1.3],
                                     "multiply": 1.2, "add": 0.01, "gamma": [0.4, 1.2, 2.2]})",
                        on_rgb(formula), low_tolerance));
}

TEST_P(Grade, GammaOneIsExact)
{
    EXPECT_TRUE(changes_nothing("grade", R"({"black_clamp": false})"));
    EXPECT_TRUE(follows("grade", R"({"black_clamp": false})", std::identity(), 0, awkward_plate()));
}

TEST_P(Grade, KeepsNegativesNaNAndInfinityThroughAGamma)
{
    const auto formula = on_rgb([](double x, int) { return with_gamma(x, 2); });
    EXPECT_TRUE(follows("grade", R"({"black_clamp": false, "gamma": 2})", formula, low_tolerance, awkward_plate()));
}

TEST_P(Grade, ClampsBeforeTheGamma)
{
    const auto formula = on_rgb([](double x, int) { return with_gamma(std::clamp(x, 0.0, 1.0), 0.5); });
    EXPECT_TRUE(follows("grade", R"({"white_clamp": true, "gamma": 0.5})", formula, low_tolerance));
}

TEST_P(Grade, EqualBlackAndWhitePointsGiveASteepSlope)
{
    const auto formula = on_rgb([](double x, int) { return std::max(10000 * x, 0.0); });
    EXPECT_TRUE(follows("grade", R"({"whitepoint": 0})", formula));
}

TEST_P(Grade, AGammaOfZeroIsAThreshold)
{
    const auto formula = on_rgb([](double x, int) { return x < 1 ? 0 : 1; });
    EXPECT_TRUE(follows("grade", R"({"gamma": 0, "white_clamp": true})", formula, 0, swatches({{0.1, 0.99, 2, 1}})));
}

TEST_P(Grade, ReverseUndoesIt)
{
    const std::string settings = R"("blackpoint": 0.1, "white": 1.5, "add": 0.03, "gamma": 1.6, "black_clamp": false)";
    const TestImage graded = apply("grade", "{" + settings + "}", {partial_plate()});
    EXPECT_TRUE(
        matches(apply("grade", "{" + settings + R"(, "reverse": true})", {graded}), partial_plate(), low_tolerance));
}

TEST_P(Grade, KeepsItsBoxWhileBlackStaysBlack)
{
    const TestImage plate = partial_plate();
    EXPECT_EQ(apply("grade", R"({"multiply": 2, "gamma": 2})", {plate}).box, plate.box);
    EXPECT_EQ(apply("grade", R"({"blackpoint": 0.1})", {plate}).box, plate.box);
    EXPECT_EQ(apply("grade", R"({"add": 0.1})", {plate}).box, unite(plate.box, test_format.box()));
}

struct Correction {
    double saturation = 1, contrast = 1, gamma = 1, gain = 1, offset = 0;

    std::string json(std::string_view prefix) const
    {
        return fmt::format(
            R"("{0}saturation": {1}, "{0}contrast": {2}, "{0}gamma": {3}, "{0}gain": {4}, "{0}offset": {5})", prefix,
            saturation, contrast, gamma, gain, offset);
    }

    Color operator()(const Color& color, double pivot) const
    {
        return on_rgb([&](double value, int) {
            const double v = std::lerp(luminance_of(color), value, saturation);
            return (v > 0 ? std::pow(pivot * std::pow(v / pivot, contrast), 1 / gamma) : v) * gain + offset;
        })(color);
    }
};

double smoothstep(double low, double high, double x)
{
    const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

class ColorCorrect : public PointTest {
protected:
    void expect_formula(const Correction& master, const std::array<Correction, 3>& ranges)
    {
        const auto formula = [&](const Color& c) {
            const double dark = 1 - smoothstep(0, 0.09, luminance_of(c));
            const double bright = smoothstep(0.5, 1, luminance_of(c));
            const auto corrected = on_rgb([&](double, int i) {
                return dark * ranges[0](c, 0.04)[i] + (1 - dark - bright) * ranges[1](c, 0.18)[i] +
                       bright * ranges[2](c, 0.65)[i];
            });
            return master(corrected(c), 0.18);
        };
        const std::string params = fmt::format("{{{}, {}, {}, {}}}", master.json(""), ranges[0].json("shadows_"),
                                               ranges[1].json("midtones_"), ranges[2].json("highlights_"));
        EXPECT_TRUE(follows("color_correct", params, formula, low_tolerance)) << params;
        EXPECT_TRUE(follows("color_correct", params, formula, low_tolerance, random_image(2, 0, 0.12))) << params;
    }
};

TEST_P(ColorCorrect, CorrectsEachRangeAndThenTheWhole)
{
    expect_formula({1.2, 1.3, 1.1, 0.9, 0.01},
                   {{{0.5, 1.1, 0.9, 1.2, 0.02}, {1.1, 1.2, 1.2, 1.1, -0.01}, {0.8, 1.4, 1.3, 0.7, 0.03}}});
}

TEST_P(ColorCorrect, AnyOneSettingOfARangeCounts)
{
    const Correction master{1.2, 1.3, 1.1, 0.9, 0.01};
    const Correction none{1, 1, 1, 1, 0};
    expect_formula(master, {none, none, none});
    for (int range = 0; range < 3; ++range)
        for (const auto setting : {&Correction::saturation, &Correction::contrast, &Correction::gamma,
                                   &Correction::gain, &Correction::offset}) {
            std::array ranges{none, none, none};
            ranges[range].*setting += 0.25;
            expect_formula(master, ranges);
        }
}

TEST_P(ColorCorrect, ChangesNothingByDefault)
{
    EXPECT_TRUE(changes_nothing("color_correct"));
    EXPECT_TRUE(follows("color_correct", "{}", std::identity(), 0, awkward_plate()));
}

ON_EVERY_DEVICE(Grade);
ON_EVERY_DEVICE(ColorCorrect);

} // namespace
} // namespace pragmatte::test
