// What is left of a group after expansion: a node whose last input is the group's output.
#include "host/evaluate/apply_operator.h"

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"(
#pragma oplabel "Group"
#pragma help    "A graph inside a node, with inputs, an output and promoted parameters."
#pragma help    "Saved into a plugin folder, it is a node like any other. Fusion passes through it."
void group();
)";

/// Unless the graph asks for it, there is no blend, so that transforms concatenate through the group.
bool blends(const NodeContext& context)
{
    const Node& node = context.node;
    return context.parameters.definition().has_mask &&
           (!node.mask.empty() || node.params.find("mix") || node.params.find("mask_channel"));
}

std::vector<InputRequest> request(const NodeContext& context)
{
    std::vector<InputRequest> requests{{context.parameters.definition().max_inputs - 1, context.time}};
    if (blends(context))
        requests.push_back({0, context.time});
    return requests;
}

Picture evaluate(const NodeContext& context, std::span<const Picture* const> inputs)
{
    return blends(context) ? blend_with_original(context, *inputs[1], *inputs[0]) : *inputs[0];
}

const bool registered = register_node({"flow", declaration, evaluate, request});

} // namespace
} // namespace pragmatte
