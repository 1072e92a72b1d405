#include "pragma_parser/expression_source.h"
#include "pragma_parser/suggest.h"
#include "tests/pragma_parser/parsing.h"

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::optional<ExpressionValue> look_up(const Reference& reference)
{
    if (reference.name == "plate" && reference.member == "gain")
        return ExpressionValue{{reference.frame.value_or(1) * 10, 7}, 2};
    if (!reference.member.empty())
        return std::nullopt;
    if (reference.name == "color")
        return ExpressionValue{{1, 2, 0, 4}, 4};
    if (reference.name == "mode")
        return ExpressionValue{{2}, 1, "over", "A over B"};
    return std::nullopt;
}

std::vector<double> value_of(std::string_view text)
{
    const ExpressionValue value = Expression::parse(text).evaluate(look_up);
    return {value.numbers.begin(), value.numbers.begin() + value.size};
}

std::string failure_of(std::string_view text, const Location& where = {})
{
    try {
        Expression::parse(text, where).evaluate(look_up);
    } catch (const ParseError& error) {
        return error.what();
    }
    return "no error";
}

TEST(Expression, FollowsThePrecedenceOfC)
{
    const std::pair<const char*, double> cases[] = {
        {"1 + 2 * 3", 7},   {"10 - 4 - 3", 3},        {"24 / 4 / 2", 3},    {"-2 * -3", 6},
        {"-7 % 4", -3},     {"1 / 2", 0.5},           {"1 < 2 == 1", 1},    {"1 || 0 && 0", 1},
        {"!0 + 1", 2},      {"0 ? 1 : 0 ? 2 : 3", 3}, {"1 ? 2 : 3 + 4", 2}, {".5 + 1.f + 1e1 + 0x10", 27.5},
        {"true + false", 1}};
    for (const auto& [text, expected] : cases)
        EXPECT_THAT(value_of(text), ElementsAre(expected)) << text;
}

TEST(Expression, HasTheMathsFunctionsInRadiansUnderEverySpelling)
{
    const std::pair<const char*, double> cases[] = {{"sin(pi / 6)", 0.5},
                                                    {"cosf(M_PI)", -1},
                                                    {"degrees(atan2(1, -1))", 135},
                                                    {"fabsf(-2)", 2},
                                                    {"pow(2, 10)", 1024},
                                                    {"log10(1000)", 3},
                                                    {"round(-2.5)", -3},
                                                    {"fract(-0.25)", 0.75},
                                                    {"mod(-1, 4)", 3},
                                                    {"clamp(5, 0, 2)", 2},
                                                    {"saturate(-3)", 0},
                                                    {"mix(2, 4, 0.25)", 2.5},
                                                    {"smoothstep(0, 4, 1)", 0.15625},
                                                    {"smoothstep(1, 1, 1)", 1},
                                                    {"step(2, 2)", 1},
                                                    {"max(1, 9, 3)", 9},
                                                    {"int(-1.9)", -1},
                                                    {"isinf(1 / 0)", 1},
                                                    {"isnan(sqrt(-1))", 1}};
    for (const auto& [text, expected] : cases)
        EXPECT_THAT(value_of(text), ElementsAre(testing::DoubleNear(expected, 1e-12))) << text;
}

TEST(Expression, WorksOnVectorsByComponent)
{
    EXPECT_THAT(value_of("color * 2 + 1"), ElementsAre(3, 5, 1, 9));
    EXPECT_THAT(value_of("color == 0 ? -1 : 4 / color"), ElementsAre(4, 2, -1, 1));
    EXPECT_THAT(value_of("{color.a, color.yx, color[2]}"), ElementsAre(4, 2, 1, 0));
    EXPECT_THAT(value_of("float3(2)"), ElementsAre(2, 2, 2));
    EXPECT_THAT(value_of("[length({3, -4}), dot(color, color), sum(color), min(color)]"), ElementsAre(5, 21, 7, 0));
    EXPECT_THAT(value_of("{all(color), any(color), any(color > 4)}"), ElementsAre(0, 1, 0));
    EXPECT_FALSE(Expression::parse("color > 0").evaluate(look_up).is_true());
    EXPECT_TRUE(Expression::parse("color >= 0").evaluate(look_up).is_true());
}

TEST(Expression, AMenuIsItsPositionAndEqualsItsTokenAndLabel)
{
    EXPECT_THAT(value_of(R"({mode, mode == "over", 'A over B' == mode, mode != "under"})"), ElementsAre(2, 1, 1, 1));
}

TEST(Expression, ReadsAnotherNodesParameterAtAnyFrame)
{
    EXPECT_THAT(value_of("{plate.gain.x, plate.gain(1 + 2).x, plate.gain.y}"), ElementsAre(10, 30, 7));
}

TEST(Expression, EvaluatesOnlyTheSideThatAConditionChooses)
{
    EXPECT_THAT(value_of("{0 && missing, 1 || missing, 1 ? 5 : missing}"), ElementsAre(0, 1, 5));
}

TEST(Expression, ListsWhereNamesAreUsedButNoMemberFunctionOrText)
{
    std::vector<std::size_t> offsets;
    for (const auto& use : Expression::parse(R"(max.max(max.x) + max(maximum, a.max) * (m == "max"))").names())
        if (use.name == "max")
            offsets.push_back(use.offset);
    EXPECT_THAT(offsets, ElementsAre(0, 8));
}

TEST(Expression, AnErrorNamesTheCauseAndPointsAtIt)
{
    EXPECT_EQ(failure_of("1 + sine(2)"), "error: no function \"sine\" (did you mean \"sin\"?)\n1 + sine(2)\n    ^");
    EXPECT_THAT(failure_of("1 +\n  * 2", {"a.cu", 7, 20}), HasSubstr("a.cu:8:3: error: expected a value"));
    EXPECT_THAT(failure_of("1 + gone", {"a.cu", 7, 20}), HasSubstr("a.cu:7:24: error: unknown name \"gone\""));
    const std::pair<const char*, const char*> cases[] = {{"", "expected a value at the end"},
                                                         {"(1", "expected \")\""},
                                                         {"1 2", "expected an operator"},
                                                         {"2 ^ 3", "write pow"},
                                                         {"1.2.3", "malformed number"},
                                                         {"1e999", "out of range"},
                                                         {"pow(1)", "does not take 1 argument"},
                                                         {"color + {1, 2}", "vectors of 4 and 2"},
                                                         {"{color, 1}", "at most 4"},
                                                         {"float3(1, 2)", "expected 3 components"},
                                                         {"plate.gain.z", "no component \"z\""},
                                                         {"1 + 'a'", "not a text"},
                                                         {"1 == 'a'", "cannot be compared"},
                                                         {"'a", "never closed"}};
    for (const auto& [text, cause] : cases)
        EXPECT_THAT(failure_of(text), HasSubstr(cause)) << text;
}

TEST(Expression, DeepNestingOfAnyKindIsAnErrorNotAnOverflow)
{
    for (const std::string piece : {"(", "-", "1+(", "{", "sin(", "1?1:", "a.b("}) {
        std::string text;
        for (int i = 0; i < 10'000; ++i)
            text += piece;
        EXPECT_THAT(failure_of(text + "1"), HasSubstr("nested too deeply")) << piece;
    }
}

TEST(Expression, AFlatSumHasAnyNumberOfTerms)
{
    std::string text = "-1";
    for (int i = 0; i < 5000; ++i)
        text += " + 2 * 3 - 1";
    EXPECT_EQ(Expression::parse(text).evaluate({})[0], 24'999);
    EXPECT_EQ(ExpressionWriter({}).add(Expression::parse(text)), "term14999");
}

TEST(ExpressionWriter, FormulasThatDifferOnlyInNumbersHaveTheSameSource)
{
    ExpressionWriter first(ExpressionWriter::Variables{{"r", "c.x"}});
    ExpressionWriter second = first;
    first.add(Expression::parse("r * 2 + 0.5"));
    second.add(Expression::parse("(r*-3)+7"));
    EXPECT_EQ(first.statements(), second.statements());
    EXPECT_THAT(second.numbers(), ElementsAre(-3, 7));
}

TEST(Suggestions, TheNearestNameForgivesSwapsAndLetterCase)
{
    EXPECT_EQ(nearest_name("gama", {"gain", "gamma", "game_over"}), "gamma");
    EXPECT_EQ(nearest_name("SZIE", {"side", "size"}), "size");
    EXPECT_EQ(did_you_mean("x", {}), "");
}

} // namespace
} // namespace pragmatte::test
