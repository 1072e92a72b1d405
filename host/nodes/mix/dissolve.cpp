#include "host/nodes/mix/mixing.h"

#include <cmath>

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"(
#pragma oplabel  "Dissolve"
#pragma help     "Fades from each input to the next, on all layers. Only the inputs that show are computed."
#pragma label    which "Which"
#pragma parmhelp which "0 is the first input, 1 the second, and 0.5 half of each."
#pragma range    which 0! 1
void dissolve(Image input0, Image input1, Image input2, Image input3, Image input4, Image input5, Image input6,
              Image input7, float which = 0);
)";

/// With one input wired, it fades to the open second one.
double position(const NodeContext& context)
{
    return std::fmax(chosen_input(context), std::fmin(context.parameters.number("which"), 1));
}

std::vector<InputRequest> request(const NodeContext& context)
{
    const double which = position(context);
    std::vector<InputRequest> requests{{static_cast<int>(which), context.time}};
    if (which != std::floor(which))
        requests.push_back({static_cast<int>(which) + 1, context.time});
    request_original(context, requests);
    return requests;
}

Picture evaluate(const NodeContext& context, std::span<const Picture* const> inputs)
{
    const double weight = std::fmod(position(context), 1);
    return blend_if_stated(context, inputs,
                           weight == 0 ? *inputs[0] : cross_fade(context, *inputs[0], *inputs[1], weight));
}

const bool registered = register_node({"merge", declaration, evaluate, request, CommonParameters::MaskAndMix});

} // namespace
} // namespace pragmatte
