#include "host/core/base/files.h"
#include "tests/pragma_parser/fuzz_target.h"
#include "tests/pragma_parser/parsing.h"
#include "tests/support/files.h"

#include <fmt/core.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <sstream>

namespace pragmatte::test {
namespace {

/// With a fixed seed, so that a failure comes back on every run.
template <class Property>
void holds(int cases, Property property)
{
    rc::detail::TestParams settings;
    settings.seed = 1;
    settings.maxSuccess = cases;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, settings);
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

std::size_t below(std::size_t limit)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

void parse_everywhere(const std::string& text)
{
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
}

const std::string& any_fragment()
{
    static const std::vector<std::string> fragments{"\n#pragma ",
                                                    "\n#if 0\n",
                                                    "\n#else\n",
                                                    "\n#endif\n",
                                                    "\n#include \"a\"\n",
                                                    "\n#define ",
                                                    "stage ",
                                                    "derive ",
                                                    "choice ",
                                                    "hidewhen ",
                                                    "layer ",
                                                    "float4 ",
                                                    "float ",
                                                    "cop2 ",
                                                    "Image ",
                                                    "Ramp ",
                                                    "__global__ ",
                                                    "extern __shared__ ",
                                                    "op",
                                                    "a",
                                                    "a.xy",
                                                    "max",
                                                    "0",
                                                    "1.5",
                                                    "1e40",
                                                    " ",
                                                    "(",
                                                    ")",
                                                    "{",
                                                    "}",
                                                    "[",
                                                    "]",
                                                    ",",
                                                    ";",
                                                    "=",
                                                    "==",
                                                    "-",
                                                    "?",
                                                    ":",
                                                    "\"",
                                                    "'",
                                                    "\\",
                                                    "\\\n",
                                                    "/*",
                                                    "*/",
                                                    "//",
                                                    "\r",
                                                    "\xff"};
    return fragments[below(fragments.size())];
}

TEST(AnyInput, OfLooseFragmentsGivesAResultOrALocatedError)
{
    holds(1000, [] {
        std::string text;
        for (std::size_t count = below(24); count > 0; --count)
            text += any_fragment();
        parse_everywhere(text);
    });
}

TEST(AnyInput, ThatIsADamagedOperatorGivesAResultOrALocatedError)
{
    std::vector<std::string> operators;
    for (const auto& entry : std::filesystem::directory_iterator(source_path("plugins/examples")))
        operators.push_back(read_file(entry.path().string()));
    std::sort(operators.begin(), operators.end());
    holds(1000, [&] {
        std::string text = operators[below(operators.size())];
        for (std::size_t count = 1 + below(3); count > 0; --count) {
            const std::size_t at = below(text.size());
            const std::size_t length = below(12);
            text.replace(at, length, any_fragment());
        }
        parse_everywhere(text);
    });
}

TEST(AnyLabel, SurvivesBeingQuoted)
{
    holds(300, [](std::string label) {
        std::erase_if(label, [](char c) { return c == '\n' || c == '\0'; });
        std::string quoted;
        for (const char c : label)
            quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
        RC_ASSERT(defined("#pragma oplabel \"" + quoted + "\" // comment\nfloat4 op() {}").label == label);
    });
}

/// A formula with only the brackets that C needs, and its value as worked out while building it.
struct Formula {
    std::string text;
    double value;
    int precedence;

    std::string at_least(int needed) const { return precedence < needed ? '(' + text + ')' : text; }
};

Formula any_formula(int depth)
{
    if (depth == 0 || below(5) == 0) {
        const auto number = static_cast<double>(below(9)) / 2;
        return {fmt::format("{}", number), number, 8};
    }
    const Formula a = any_formula(depth - 1);
    const Formula b = any_formula(depth - 1);
    const auto binary = [&](const char* symbol, int precedence, double value) {
        return Formula{a.at_least(precedence) + symbol + b.at_least(precedence + 1), value, precedence};
    };
    const std::vector<Formula> formulas{{a.at_least(1) + " ? " + b.text + " : 7", a.value != 0 ? b.value : 7, 0},
                                        binary("||", 1, a.value != 0 || b.value != 0),
                                        binary("&&", 2, a.value != 0 && b.value != 0),
                                        binary("!=", 3, a.value != b.value),
                                        binary("<=", 4, a.value <= b.value),
                                        binary(" + ", 5, a.value + b.value),
                                        binary(" - ", 5, a.value - b.value),
                                        binary("*", 6, a.value * b.value),
                                        binary("/", 6, a.value / b.value),
                                        {"-" + a.at_least(7), -a.value, 7},
                                        {"!" + a.at_least(7), a.value == 0 ? 1.0 : 0.0, 7}};
    return formulas[below(formulas.size())];
}

TEST(AnyFormula, HasTheValueThatCWouldGiveIt)
{
    holds(500, [] {
        const Formula formula = any_formula(4);
        const double value = Expression::parse(formula.text).evaluate({})[0];
        RC_LOG() << formula.text;
        RC_ASSERT((value == formula.value || (std::isnan(value) && std::isnan(formula.value))));
    });
}

} // namespace
} // namespace pragmatte::test
