#include "host/core/base/error.h"
#include "host/engine/evaluate/apply_operator.h"
#include "host/graph/literals.h"
#include "host/nodes/channels/channel_routes.h"
#include "pragma_parser/characters.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"(
#pragma oplabel    "Shuffle"
#pragma help       "Puts channels, layers or constants from two inputs into any channels or layers."
#pragma help       "The rest passes through from B."
#pragma inputlabel 1 "B"
#pragma inputlabel 2 "A"
#pragma label      map "Map"
#pragma parmhelp   map 'Where each output comes from, such as {"R": "A:diffuse.R", "spec": "A:rgb", "A": 1}.'
void shuffle(Image b, Image a, object map = {});
)";

Picture constant(const NodeContext& context, double value, const Format& format, const Box& box)
{
    const OperatorHandle fill = internal_operator("host/nodes/channels/kernels/fill.cu");
    return apply_operator(context, fill, Parameters(fill->definition).set("value", value), {},
                          {.format = format, .box = value == 0 ? Box{} : box});
}

void route_entry(const NodeContext& context, const Picture& b, const Picture& a, const std::string& to,
                 const Value& source, Picture& result)
{
    if (const auto number = as_number(source)) {
        const Box frame = unite(result.format.box(), unite(b.box, a.box));
        route(constant(context, *number, result.format, frame), "R", result, to);
        return;
    }
    if (!source.text())
        throw_expected(R"(a number, or a channel such as "A:diffuse.R")", source);
    const std::string_view from = without_outer_space(*source.text());
    const bool is_from_a = equal_ignoring_case(from.substr(0, 2), "A:");
    const bool names_input = is_from_a || equal_ignoring_case(from.substr(0, 2), "B:");
    route(is_from_a ? a : b, without_outer_space(from.substr(names_input ? 2 : 0)), result, to);
}

Picture evaluate(const NodeContext& context, std::span<const Picture* const> inputs)
{
    const Picture& b = *inputs[0];
    const Picture& a = *inputs[1];
    const Value& map = context.parameters.object("map");
    if (!map.object())
        throw_expected(R"(an object such as {"R": "A:diffuse.R"} for "map")", map);
    Picture changed{.format = b.connected ? b.format : a.format, .metadata = a.metadata};
    // Layers go first, so that an entry for one of their channels wins wherever it stands in the map.
    for (const bool layers : {true, false}) {
        for (const auto& [to, source] : *map.object()) {
            try {
                if (layers == (to.size() > 1 && to.find('.') == std::string::npos))
                    route_entry(context, b, a, to, source, changed);
            } catch (const Error& error) {
                throw Error(fmt::format("\"{}\" in the map: {}", to, error.what()));
            }
        }
    }
    return laid_over(b, std::move(changed));
}

const bool registered = register_node({"channel", declaration, evaluate});

} // namespace
} // namespace pragmatte
