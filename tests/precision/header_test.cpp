// The vector types and exact functions of the operator header, through small operators.
#include "tests/support/comp.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <functional>
#include <limits>

namespace pragmatte::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Every pair of these values, in red and green.
TestImage pairs()
{
    constexpr std::array values{0.0, -0.0,   0.5,      -0.5,      1.0,         2.5, -3.5, 0.49999997019767761,
                                7.0, 100.25, infinity, -infinity, not_a_number};
    return make_image([&](int x, int y) { return Color{values[x % values.size()], values[y % values.size()], 0, 1}; });
}

class OperatorHeader : public DeviceTest {
protected:
    /// The body sees the pixel's colour as `c`, and its place as `p`.
    TestImage run(std::string_view body, const TestImage& input, std::string_view header = "") const
    {
        Comp comp(device());
        comp.define("probe", fmt::format("{}\n__device__ float4 probe(float4 c, Pixel p) {{ {} }}", header, body));
        return comp.image("input", input).node("result", "probe", {"input"}).render("result");
    }

    testing::AssertionResult gives(std::string_view body, const TestImage& input,
                                   const std::function<Color(Color)>& formula, double tolerance = 0) const
    {
        return matches(
            run(body, input), [&](int x, int y) { return formula(input.at(x, y)); }, tolerance);
    }
};

TEST_P(OperatorHeader, VectorsMixWithNumbersOfAnyType)
{
    const auto body = R"(
        float4 v = 2;
        v *= make_float4(c.rgb(), 1u);
        v[p.x >= 0] += 1;
        const float2 halves = int2(3, 5) * 0.5 + int2(7, 9) % 4 / 2;
        return -v + float4(halves, float2{1, 2.5}) / 2;)";
    EXPECT_TRUE(gives(
        body, random_image(1),
        [](Color c) {
            return Color{1.25 - 2 * c[0], 0.25 - 2 * c[1], 0.5 - 2 * c[2], -0.75};
        },
        1e-6));
}

TEST_P(OperatorHeader, MathsFunctionsTakeIntegersMixedArgumentsAndVectors)
{
    const auto formula = [](Color c) {
        return Color{std::sin(2) + std::exp2(c[0]), c[1] * c[1] + 3, std::sqrt(c[2]) + 8, std::atan2(1, c[3])};
    };
    EXPECT_TRUE(
        gives("return {sinf(2) + pow(2, c).x, powf(c, 2).y + max(3, 1.5), sqrt(c.rgb()).z + pow(2, 3), atan2(1, c.w)};",
              random_image(1), formula, 1e-6));
}

TEST_P(OperatorHeader, ComparisonsGoByComponentAndEqualityByWholeVector)
{
    const auto formula = [](Color c) {
        return Color{c[0] < c[1] ? c[0] : 9, 1.0 * (c[0] > 1 || c[1] > 1),
                     1.0 * (std::isfinite(c[0]) && std::isfinite(c[1])), 1.0 * (c[0] != c[1])};
    };
    EXPECT_TRUE(
        gives("return {select(c < c.y, c, 9).x, any(c > 1), all(isfinite(c)), c.xy() != c.y};", pairs(), formula));
}

TEST_P(OperatorHeader, MinMaxAndClampDropNaN)
{
    const auto formula = [](Color c) {
        return Color{std::fmin(c[0], c[1]), std::fmax(c[0], c[1]), std::fmin(std::fmax(c[0], -1), 2),
                     1.0 * std::isnan(c[0])};
    };
    EXPECT_TRUE(gives("return {min(c.x, c.y), max(c, c.y).x, clamp(c.x, -1, 2), isnan(c.x)};", pairs(), formula));
}

TEST_P(OperatorHeader, DeterministicMinAndMaxOrderTheZeros)
{
    const TestImage signs =
        run("return copysign(1, float4(min(c.x, c.y), min(c.y, c.x), max(c.x, c.y), max(c.y, c.x)));", pairs(),
            "#pragma floatmode deterministic");
    EXPECT_EQ(signs.at(0, 1), (Color{-1, -1, 1, 1}));
}

TEST_P(OperatorHeader, RoundingAndRemaindersAreCs)
{
    const auto formula = [](Color c) {
        return Color{std::round(c[0]), std::rint(c[0]), std::fmod(c[0], c[1]),
                     static_cast<float>(std::remainder(c[0], c[1]))};
    };
    EXPECT_TRUE(gives("return {roundf(c.x), rint(c.x), fmodf(c.x, c.y), remainder(c.x, c.y)};", pairs(), formula));
}

TEST_P(OperatorHeader, NumbersComeApartAndTogetherAsInC)
{
    const auto formula = [](Color c) {
        int exponent = 0;
        double whole = 0;
        const double mantissa = std::frexp(c[0], &exponent);
        const double fraction = std::modf(c[1], &whole);
        return Color{mantissa, std::ldexp(c[0], -exponent - 2), fraction, whole};
    };
    EXPECT_TRUE(
        gives("int e; float w; float m = frexpf(c.x, &e), f = modff(c.y, &w); return {m, ldexpf(c.x, -e - 2), f, w};",
              pairs(), formula));
}

TEST_P(OperatorHeader, ToIntSaturatesAndTurnsNaNIntoZero)
{
    const auto formula = [](Color c) {
        return Color{std::isnan(c[0]) ? 0 : std::fmin(std::fmax(std::trunc(c[0]), -0x1p31), 0x1p31 - 128), 0, 0, 0};
    };
    EXPECT_TRUE(gives("return {to_int(c).x, 0, 0, 0};", pairs(), formula));
}

TEST_P(OperatorHeader, BlendIgnoresTheSideWithoutWeightAndLerpIsExactAtItsEnds)
{
    EXPECT_TRUE(gives("return {blend(c.x, c.y, c.z), blend(c.x, c.y, c.w), lerp(0.1, 1e9, c.z), lerp(1e9, 0.1, c.w)};",
                      pairs(), [](Color c) {
                          return Color{c[0], c[1], 0.1F, 0.1F};
                      }));
}

TEST_P(OperatorHeader, ARampHoldsBeyondItsKeys)
{
    const auto header = "__device__ float curve(float x, Ramp r = {{0, 1}, {0.5, 0}, {1, 2}}) { return r(x); }";
    const TestImage input = random_image(1, -1, 2);
    const auto expected = [&](int x, int y) {
        const double v = input.at(x, y)[0];
        return Color{v < 0.5 ? std::fmin(1 - 2 * v, 1) : std::fmin(4 * v - 2, 2), 0, 0, 0};
    };
    EXPECT_TRUE(matches(run("return {curve(c.x), 0, 0, 0};", input, header), expected, 1e-6));
}

TEST_P(OperatorHeader, RandomNumbersAreUniformAndUnrelatedToTheirNeighbours)
{
    const TestImage numbers = run("return {random(p.x, p.y), random(p.x + 1, p.y), 0, 0};", pairs());
    std::array<int, 16> counts{};
    for (const Color& pixel : numbers.pixels)
        ++counts.at(static_cast<int>(pixel[0] * 4) * 4 + static_cast<int>(pixel[1] * 4));
    // Four standard deviations of a binomial count.
    for (const int count : counts)
        EXPECT_NEAR(count, 64 * 48 / 16.0, 54);
}

TEST_P(OperatorHeader, AnOperatorsOwnFunctionWinsOverTheHeaders)
{
    const auto header = "__device__ float4 lerp(float4 a, float4 b, float t) { return 7; }\n__device__ float4 "
                        "operator*(float4 a, float b) { return a + b; }";
    EXPECT_EQ(run("return lerp(c, c, 0.5) * 2.0;", pairs(), header).at(0, 0), (Color{9, 9, 9, 9}));
}

ON_EVERY_DEVICE(OperatorHeader);

} // namespace
} // namespace pragmatte::test
