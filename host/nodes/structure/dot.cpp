#include "host/engine/evaluate/node_context.h"

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"(
#pragma oplabel "Dot"
#pragma help    "Passes its input on. Use it to lead a wire round a corner."
void dot(Image source);
)";

Picture evaluate(const NodeContext&, std::span<const Picture* const> inputs)
{
    return *inputs[0];
}

const bool registered = register_node({"flow", declaration, evaluate});

} // namespace
} // namespace pragmatte
