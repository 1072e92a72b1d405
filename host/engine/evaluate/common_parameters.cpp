#include "host/engine/evaluate/common_parameters.h"

namespace pragmatte {
namespace {

/// A C++ node may declare a parameter of a reserved name for a purpose of its own.
bool has_common(const Parameters& parameters, std::string_view name)
{
    const ParameterDefinition* parameter = parameters.definition().find_parameter(name);
    return parameter && parameter->common;
}

CommonSettings with_channels(CommonSettings settings, const Parameters& parameters)
{
    if (has_common(parameters, "channels"))
        settings.channels = parameters.text("channels");
    if (has_common(parameters, "unpremult"))
        settings.unpremult = parameters.flag("unpremult");
    return settings;
}

} // namespace

CommonSettings step_settings(const Parameters& parameters)
{
    return with_channels({}, parameters);
}

CommonSettings node_settings(const NodeContext& context, const Picture& first_input, CommonSettings defaults)
{
    const Parameters& parameters = context.parameters;
    CommonSettings settings = with_channels(std::move(defaults), parameters);
    if (!parameters.definition().has_mask)
        return settings;

    settings.blends = true;
    settings.mix = parameters.number("mix");
    const std::string& channel = parameters.text("mask_channel");
    if (channel.empty() ? context.mask != nullptr : channel != "none") {
        const Picture& source = context.mask ? *context.mask : first_input;
        const bool is_alpha = channel.empty() || channel == "rgba";
        settings.mask = is_alpha ? source.channel("A") : source.layer(channel).front();
        settings.invert_mask = parameters.flag("invert_mask");
    }
    return settings;
}

} // namespace pragmatte
