// What is left of a group after expansion: a node whose last input is the group's output.
#include "host/nodes/mix/mixing.h"

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"(
#pragma oplabel "Group"
#pragma help    "A graph inside a node, with inputs, an output and promoted parameters."
#pragma help    "Saved into a plugin folder, it is a node like any other. Fusion passes through it."
void group();
)";

std::vector<InputRequest> request(const NodeContext& context)
{
    std::vector<InputRequest> requests{{context.parameters.definition().max_inputs - 1, context.time}};
    request_original(context, requests);
    return requests;
}

Picture evaluate(const NodeContext& context, std::span<const Picture* const> inputs)
{
    return blend_if_stated(context, inputs, *inputs[0]);
}

const bool registered = register_node({"flow", declaration, evaluate, request});

} // namespace
} // namespace pragmatte
