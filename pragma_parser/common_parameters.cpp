#include "pragma_parser/common_parameters.h"

#include <algorithm>
#include <utility>

namespace pragmatte {
namespace {

void add(OpDefinition& definition, ParameterDefinition parameter)
{
    if (definition.find_parameter(parameter.name))
        return;
    parameter.default_numbers.resize(component_count(parameter.type));
    parameter.label = parameter.name;
    parameter.common = true;
    definition.parameters.push_back(std::move(parameter));
}

} // namespace

void add_common_parameters(OpDefinition& definition, CommonParameters which, const std::string& channels)
{
    if (which != CommonParameters::None) {
        definition.has_mask = true;
        add(definition, {.name = "mask_channel",
                         .type = ValueType::String,
                         .help = "The channel that limits the effect: the mask's (by default its alpha), or without a "
                                 "mask the first input's."});
        add(definition,
            {.name = "invert_mask", .type = ValueType::Bool, .help = "Applies the effect where the mask is black."});
        add(definition, {.name = "mix",
                         .default_numbers = {1},
                         .help = "Dissolves from the input, at 0, to the full effect, at 1.",
                         .range = Range{0, 1, true, true}});
    }
    if (which == CommonParameters::All) {
        add(definition, {.name = "channels",
                         .type = ValueType::String,
                         .default_text = channels,
                         .help = "What the node works on: rgb, rgba, alpha, a layer, or all."});
        add(definition, {.name = "unpremult",
                         .type = ValueType::Bool,
                         .help = "Divides the colour by alpha before the effect, and multiplies it back afterwards."});
    }
    add(definition, {.name = "disable", .type = ValueType::Bool, .help = "Passes the first input through."});
}

void add_format_parameter(OpDefinition& definition)
{
    add(definition, {.name = "format",
                     .type = ValueType::Float2,
                     .help = "The width and height in pixels; 0, 0 is the project's format."});
}

bool is_reserved_name(std::string_view name)
{
    constexpr std::string_view reserved[] = {"mask_channel", "invert_mask", "mix",   "channels",
                                             "unpremult",    "disable",     "format"};
    return name.starts_with("host_") || std::find(std::begin(reserved), std::end(reserved), name) != std::end(reserved);
}

} // namespace pragmatte
