#include "host/core/base/error.h"
#include "pragma_parser/characters.h"
#include "pragma_parser/expression_tree.h"
#include "tests/support/comp.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class ExpressionNode : public DeviceTest {
protected:
    const TestImage plate = random_image(1);

    Comp& with_formulas(Comp& comp, const std::string& params) const
    {
        return comp.image("plate", plate).node("out", "expression", {"plate"}, params);
    }
};

TEST_P(ExpressionNode, ComputesEachChannelFromColourPositionSizeAndFrame)
{
    Comp comp(device());
    with_formulas(comp, R"json({"r": "(r + g + b) / 3",
 "g": "x < width / 2 ? y / height : -a", "b": "length({r, g}) * frame + 1/2", "a": " "})json");
    const auto expected = [&](int x, int y) {
        const auto [r, g, b, a] = plate.at(x, y);
        return Color{(r + g + b) / 3, x < 32 ? y / 48.0 : -a, std::hypot(r, g) * 7 + 0.5, a};
    };
    EXPECT_TRUE(matches(comp.render("out", {.time = 7}), expected, 1e-6));
    EXPECT_NEAR(comp.render("out", {.scale = 0.5}).at(3, 10)[1], 20.5 / 48, 1e-6)
        << "positions are in full-size pixels";
}

TEST_P(ExpressionNode, FusesAndCompilesNothingWhenANumberChanges)
{
    Comp comp(device());
    with_formulas(comp, R"({"r": "r * 2 + 0.25"})").node("last", "invert", {"out"});
    comp.render("last");
    const DeviceCounters before = device().counters();
    const auto programs = programs_asked_for();
    comp.node("out", "expression", {"plate"}, R"({"r": "r*-3 + 1"})");
    EXPECT_NEAR(comp.render("last").at(5, 5)[0], 3 * plate.at(5, 5)[0], 1e-6);
    EXPECT_EQ(programs_asked_for(), programs);
    EXPECT_EQ(device().counters().kernels_launched, before.kernels_launched + 1);

    comp.render("last", {.time = 2});
    EXPECT_EQ(device().counters().kernels_launched, before.kernels_launched + 1)
        << "without `frame`, every frame is the same";
}

TEST_P(ExpressionNode, WithoutAnInputIsAGenerator)
{
    Comp comp(device());
    const auto expected = [](int x, int y) { return Color{1.0 * x, 1.0 * y, 0, 1}; };
    EXPECT_TRUE(
        matches(comp.node("out", "expression", {}, R"({"r": "x", "g": "y", "a": "1"})").render("out"), expected, 0));
}

/// One formula, in which column x tries function number x on r, g and b.
std::string every_function()
{
    std::string formula = "0";
    int column = 0;
    for (const ScalarFunction& function : scalar_functions()) {
        constexpr const char* lists[] = {"r", "r, g", "r, g, b"};
        constexpr const char* operators[] = {"{}r", "r {} g", "r {} g : b"};
        const std::string call = starts_name(function.name[0])
                                     ? fmt::format("{}({})", function.name, lists[function.arity - 1])
                                     : fmt::format(fmt::runtime(operators[function.arity - 1]), function.name);
        formula += fmt::format(" + (x == {} ? ({}) : 0)", column++, call);
    }
    return formula;
}

TEST_P(ExpressionNode, EveryFunctionMeansTheSameInAKernelAsOnTheHost)
{
    const Format format{static_cast<int>(scalar_functions().size()), 40};
    const TestImage values = random_image(3, -2, 2, format.box(), format);
    Comp comp(device());
    comp.image("values", values)
        .node("out", "expression", {"values"}, fmt::format(R"({{"r": "{}"}})", every_function()));
    const auto expected = [&](int x, int y) {
        Color color = values.at(x, y);
        color[0] = scalar_functions()[x].apply(color[0], color[1], color[2]);
        return color;
    };
    EXPECT_TRUE(matches(comp.render("out"), expected, 2e-5));
}

TEST_P(ExpressionNode, TextThatIsNoFormulaNeverReachesTheCompiler)
{
    const std::pair<const char*, const char*> cases[] = {{"r; } void other() {", "expected an operator"},
                                                         {"source.x", "unknown name \"source.x\""},
                                                         {"widht", "did you mean \"width\"?)\nwidht\n^"},
                                                         {"'text'", "not a text"},
                                                         {"{r, g}", "expected one number"},
                                                         {"__builtin_trap()", "no function"}};
    const auto before = programs_asked_for();
    for (const auto& [formula, cause] : cases) {
        Comp comp(device());
        with_formulas(comp, fmt::format(R"({{"g": "{}"}})", formula));
        EXPECT_THAT([&] { comp.render("out"); },
                    ThrowsMessage<NodeError>(AllOf(HasSubstr("node \"out\": formula \"g\": "), HasSubstr(cause))));
    }
    EXPECT_EQ(programs_asked_for(), before);
}

ON_EVERY_DEVICE(ExpressionNode);

} // namespace
} // namespace pragmatte::test
