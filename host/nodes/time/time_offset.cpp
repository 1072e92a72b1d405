#include "host/engine/evaluate/node_context.h"

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"(
#pragma oplabel  "TimeOffset"
#pragma help     "Slips a clip in time: frame f shows the input's frame f - offset."
#pragma label    offset "Offset"
#pragma parmhelp offset "Frames by which the clip starts later."
#pragma range    offset -100 100
void time_offset(Image source, float offset = 0);
)";

std::vector<InputRequest> request(const NodeContext& context)
{
    return {{0, context.time - context.parameters.number("offset")}};
}

Picture evaluate(const NodeContext&, std::span<const Picture* const> inputs)
{
    return *inputs[0];
}

const bool registered = register_node({"time", declaration, evaluate, request});

} // namespace
} // namespace pragmatte
