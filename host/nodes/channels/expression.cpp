#include "host/core/base/error.h"
#include "host/engine/evaluate/apply_operator.h"
#include "pragma_parser/characters.h"
#include "pragma_parser/expression_source.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"pragmas(
#pragma oplabel  "Expression"
#pragma help     "Computes each channel from a formula over r, g, b, a, x, y, width, height and frame."
#pragma help     "For example (r + g + b) / 3, or x < width / 2 ? r : 0. An empty formula leaves its channel as it is."
#pragma label    r "Red"
#pragma label    g "Green"
#pragma label    b "Blue"
#pragma label    a "Alpha"
#pragma parmhelp r "The formula for red, or for a layer's first channel."
#pragma parmhelp g "The formula for green, or for a layer's second channel."
#pragma parmhelp b "The formula for blue, or for a layer's third channel."
#pragma parmhelp a "The formula for alpha, or for a layer's fourth channel."
void expression(Image source, string r = "r", string g = "g", string b = "b", string a = "a");
)pragmas";

/// Positions and sizes are in full-size pixels at any proxy scale, so that a formula's picture does not change with it.
ExpressionWriter::Variables variables()
{
    return {{"r", "source.x"},
            {"g", "source.y"},
            {"b", "source.z"},
            {"a", "source.w"},
            {"x", "(p.center.x / p.scale - 0.5)"},
            {"y", "(p.center.y / p.scale - 0.5)"},
            {"width", "(p.format.width / p.scale)"},
            {"height", "(p.format.height / p.scale)"},
            {"frame", "t.frame"}};
}

Picture evaluate(const NodeContext& context, std::span<const Picture* const> inputs)
{
    ExpressionWriter writer(variables());
    std::string results;
    bool reads_frame = false;
    for (const std::string_view channel : {"r", "g", "b", "a"}) {
        const std::string& formula = context.parameters.text(channel);
        try {
            const Expression expression = Expression::parse(without_outer_space(formula).empty() ? channel : formula);
            results += (results.empty() ? "" : ", ") + writer.add(expression);
            reads_frame = reads_frame || std::ranges::count(expression.names(), "frame", &NameUse::name) > 0;
        } catch (const ParseError& error) {
            const std::string_view message = error.what();
            throw Error(fmt::format("formula \"{}\": {}", channel, message.substr(message.find(' ') + 1)));
        }
    }

    // Only an operator that takes the time is computed anew on each frame.
    std::string arguments = reads_frame ? "float4 source, Pixel p, Time t" : "float4 source, Pixel p";
    for (std::size_t i = 0; i < writer.numbers().size(); ++i)
        arguments += fmt::format(", float {} = 0", ExpressionWriter::number_name(i));
    const OperatorHandle op = generated_operator(
        "expression", fmt::format("__device__ float4 expression({})\n{{\n{}    return float4({});\n}}\n", arguments,
                                  writer.statements(), results));

    Parameters parameters(op->definition);
    for (std::size_t i = 0; i < writer.numbers().size(); ++i)
        parameters.set_numbers(ExpressionWriter::number_name(i), {writer.numbers()[i]});
    return apply_as_node(context, op, parameters, inputs);
}

const bool registered = register_node(
    {.category = "color", .declaration = declaration, .evaluate = evaluate, .common = CommonParameters::All});

} // namespace
} // namespace pragmatte
