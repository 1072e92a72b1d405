#include "tests/ops/point_formula.h"
#include "tests/support/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pragmatte::test {
namespace {

using Merge = PointTest;

/// One channel of the foreground and the background, and their alphas.
struct Operands {
    double f, b, fa, ba;
};

double multiply(double f, double b)
{
    return f < 0 && b < 0 ? f : f * b;
}

double screen(double f, double b)
{
    return f <= 1 || b <= 1 ? 1 - (1 - f) * (1 - b) : std::max(f, b);
}

double hard_light(double f, double b)
{
    return f < 0.5 ? multiply(2 * f, b) : screen(2 * f - 1, b);
}

double soft_light(double f, double b)
{
    if (f <= 0.5)
        return b - (1 - 2 * f) * b * (1 - b);
    return b + (2 * f - 1) * ((b <= 0.25 ? 16 * b * b * b - 12 * b * b + 4 * b : std::sqrt(b)) - b);
}

struct Operation {
    const char* token;
    double (*formula)(Operands);
};

#define OF(formula)                                                                                                    \
    [](Operands operands) -> double {                                                                                  \
        const auto [f, b, fa, ba] = operands;                                                                          \
        return formula;                                                                                                \
    }

constexpr std::array<Operation, 30> operations{{
    {"atop", OF(f* ba + b * (1 - fa))},
    {"average", OF((f + b) / 2)},
    {"color-burn", OF(f <= 0 ? f : 1 - std::min(1.0, (1 - b) / f))},
    {"color-dodge", OF(f >= 1 ? f : std::min(1.0, b / (1 - f)))},
    {"conjoint-over", OF(fa > ba   ? f
                         : ba <= 0 ? f + b
                                   : f + b * (1 - fa / ba))},
    {"copy", OF(f)},
    {"difference", OF(std::abs(f - b))},
    {"disjoint-over", OF(fa >= 1       ? f
                         : fa + ba < 1 ? f + b
                                       : f + b * (1 - fa) / ba)},
    {"divide", OF(b == 0 || (f < 0 && b < 0) ? 0 : f / b)},
    {"exclusion", OF(f + b - 2 * f * b)},
    {"from", OF(b - f)},
    {"geometric", OF(f + b == 0 ? 0 : 2 * f * b / (f + b))},
    {"hard-light", OF(hard_light(f, b))},
    {"hypot", OF(std::hypot(f, b))},
    {"in", OF((f * ba))},
    {"mask", OF((b * fa))},
    {"matte", OF(f* fa + b * (1 - fa))},
    {"max", OF(std::max(f, b))},
    {"min", OF(std::min(f, b))},
    {"minus", OF(f - b)},
    {"multiply", OF(multiply(f, b))},
    {"out", OF((1 - ba) * f)},
    {"over", OF(f + b * (1 - fa))},
    {"overlay", OF(hard_light(b, f))},
    {"plus", OF(f + b)},
    {"screen", OF(screen(f, b))},
    {"soft-light", OF(soft_light(f, b))},
    {"stencil", OF((1 - fa) * b)},
    {"under", OF((1 - ba) * f + b)},
    {"xor", OF((1 - ba) * f + (1 - fa) * b)},
}};

#undef OF

Color merged(const Operation& operation, const Color& back, const Color& front)
{
    Color result;
    for (int i = 0; i < 4; ++i)
        result[i] = operation.formula({front[i], back[i], front[3], back[3]});
    if (operation.token == std::string_view("matte"))
        result[3] = front[3] + back[3] - front[3] * back[3];
    return result;
}

TestImage background()
{
    return random_image(1, -0.5, 2, {-4, 2, 40, 44});
}

TestImage foreground()
{
    return random_image(2, -0.5, 2, {20, 10, 70, 36});
}

/// Every pairing of the values at which a formula changes its branch, when one image runs along x and one along y.
Color corner_case(int index)
{
    constexpr std::array values{-1.0, 0.0, 0.25, 0.5, 1.0, 2.0};
    return {values[index % 6], values[(index + 1) % 6], values[(index + 2) % 6], (index / 6 % 3) / 2.0};
}

TEST(MergeMenu, HasTheThirtyOperationsInOrderAndStartsAtOver)
{
    const ParameterDefinition& menu = *standard_library().get("merge")->definition.find_parameter("operation");
    ASSERT_EQ(menu.choices.size(), operations.size());
    for (std::size_t i = 0; i < operations.size(); ++i)
        EXPECT_EQ(menu.choices[i].token, operations[i].token);
    EXPECT_EQ(menu.choices.at(static_cast<std::size_t>(menu.default_numbers[0])).token, "over");
}

TEST_P(Merge, EveryOperationFollowsItsFormulaInsideAndOutsideTheBoxes)
{
    const std::vector<std::vector<TestImage>> pairs{
        {background(), foreground()},
        {make_image([](int x, int) { return corner_case(x); }), make_image([](int, int y) { return corner_case(y); })}};
    for (const Operation& operation : operations)
        for (const std::vector<TestImage>& inputs : pairs) {
            const TestImage result = apply("merge", fmt::format(R"({{"operation": "{}"}})", operation.token), inputs);
            const auto expected = [&](int x, int y) {
                return merged(operation, inputs[0].at(x, y), inputs[1].at(x, y));
            };
            EXPECT_TRUE(matches(result, expected, float_tolerance)) << operation.token;
        }
}

TEST_P(Merge, TheBoxFollowsItsMenu)
{
    const std::vector inputs{background(), foreground()};
    EXPECT_EQ(apply("merge", "{}", inputs).box, (Box{-4, 2, 70, 44}));
    EXPECT_EQ(apply("merge", R"({"bbox": "intersection"})", inputs).box, (Box{20, 10, 40, 36}));
    EXPECT_EQ(apply("merge", R"({"bbox": "A"})", inputs).box, foreground().box);
    EXPECT_EQ(apply("merge", R"({"bbox": "B"})", inputs).box, background().box);
}

TEST_P(Merge, OverKeepsNaNAndInfinityInTheirOwnChannel)
{
    const TestImage back = random_image(1);
    const TestImage front = awkward_plate();
    const auto expected = [&](int x, int y) {
        return on_rgb([&](double v, int i) { return v + back.at(x, y)[i] / 2; })(
            {front.at(x, y)[0], front.at(x, y)[1], front.at(x, y)[2], 0.5 + back.at(x, y)[3] / 2});
    };
    EXPECT_TRUE(matches(apply("merge", "{}", {back, front}), expected, float_tolerance));
}

TEST_P(Merge, KeymixBlendsByTheMaskAndHidesNaNOnTheUnusedSide)
{
    const TestImage back = swatches({{0.25, 0.5, 1, 1}, {not_a_number, infinity, 0, 1}, {1, 2, 3, 1}});
    const TestImage front = swatches({{not_a_number, infinity, 0, 1}, {0.5, 0.25, 2, 0}, {5, 6, 7, 0}});
    Comp comp(device());
    comp.image("b", back).image("a", front).image("m", swatches({{0, 0, 0, -1}, {0, 0, 0, 2}, {0, 0, 0, 0.25}}));
    comp.node("mix", "keymix", {"b", "a"}, "{}", "m");
    EXPECT_TRUE(matches(comp.render("mix"), swatches({{0.25, 0.5, 1, 1}, {0.5, 0.25, 2, 0}, {2, 3, 4, 0.75}}), 0));
}

TEST_P(Merge, PremultMultipliesColourByAlpha)
{
    EXPECT_TRUE(follows("premult", "{}", [](Color c) { return Color{c[0] * c[3], c[1] * c[3], c[2] * c[3], c[3]}; }));
}

TEST_P(Merge, UnpremultDividesExceptWhereThereIsNoAlpha)
{
    const auto formula = [](Color c) { return c[3] == 0 ? c : Color{c[0] / c[3], c[1] / c[3], c[2] / c[3], c[3]}; };
    for (const TestImage& plate : {partial_plate(), awkward_plate(), swatches({{3, 2, 1, 0}, {3, 2, 1, -0.5}})})
        EXPECT_TRUE(follows("unpremult", "{}", formula, float_tolerance, plate));
    EXPECT_TRUE(
        follows("unpremult", "{}", std::identity(), 0, swatches({{0, 0x1p-140, 0.3F, 0x1p-140}, {0.3F, 7, -1, 1}})));
}

TEST_P(Merge, SampleMergeTakesOneChannelOfEachInput)
{
    const std::vector in{background(), foreground(), partial_plate(3), awkward_plate()};
    const auto straight = [&](int x, int y) {
        return Color{in[0].at(x, y)[0], in[1].at(x, y)[1], in[2].at(x, y)[2], in[3].at(x, y)[3]};
    };
    EXPECT_TRUE(matches(apply("sample_merge", "{}", in), straight, 0));
    const auto crossed = [&](int x, int y) { return Color{in[0].at(x, y)[3], in[1].at(x, y)[2], 0, 0}; };
    EXPECT_TRUE(
        matches(apply("sample_merge", R"({"useChannelOfR": "A", "useChannelOfG": "2"})", {in[0], in[1]}), crossed, 0));
}

void read_references(Comp& comp)
{
    for (const char* name : {"redWithDataWindow", "greenWithDataWindow", "blueWithDataWindow", "checkerboard",
                             "rgbOverChecker", "checkerMix"})
        comp.node(name, "read", {},
                  fmt::format(R"({{"file": "{}/{}.100x100.exr", "auto_alpha": false}})", data_path("reference"), name));
}

TEST_P(Merge, ThreeOversReproduceAnImageMadeByNuke)
{
    REQUIRE_DATA();
    Comp comp(device());
    read_references(comp);
    comp.node("red", "merge", {"checkerboard", "redWithDataWindow"});
    comp.node("green", "merge", {"red", "greenWithDataWindow"});
    comp.node("blue", "merge", {"green", "blueWithDataWindow"});
    EXPECT_TRUE(matches(comp.render("blue"), comp.render("rgbOverChecker"), 0.001));
}

TEST_P(Merge, KeymixReproducesAnImageMadeByGaffer)
{
    REQUIRE_DATA();
    Comp comp(device());
    read_references(comp);
    comp.node("mix", "keymix", {"redWithDataWindow", "greenWithDataWindow"}, R"({"mask_channel": "R"})",
              "checkerboard");
    EXPECT_TRUE(matches(comp.render("mix"), comp.render("checkerMix"), 0.001));
}

ON_EVERY_DEVICE(Merge);

} // namespace
} // namespace pragmatte::test
