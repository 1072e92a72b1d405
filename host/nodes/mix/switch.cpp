#include "host/nodes/mix/mixing.h"

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"(
#pragma opname   switch
#pragma oplabel  "Switch"
#pragma help     "Passes on one of its inputs. The others are not computed, and their files are not read."
#pragma label    which "Which"
#pragma parmhelp which "The input, counted from 0 and rounded down. Beyond the last wired input, it is that one."
#pragma range    which 0! 7
void choose(Image input0, Image input1, Image input2, Image input3, Image input4, Image input5, Image input6,
            Image input7, float which = 0);
)";

std::vector<InputRequest> request(const NodeContext& context)
{
    return {{static_cast<int>(chosen_input(context)), context.time}};
}

Picture evaluate(const NodeContext&, std::span<const Picture* const> inputs)
{
    return *inputs[0];
}

const bool registered = register_node({"merge", declaration, evaluate, request});

} // namespace
} // namespace pragmatte
