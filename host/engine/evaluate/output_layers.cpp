#include "host/engine/evaluate/output_layers.h"

#include "host/core/base/error.h"
#include "host/engine/evaluate/channel_choice.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

/// In the order of their places.
std::vector<std::string> channels_of_layer(const Picture& picture, const std::string& layer)
{
    std::vector<std::string> names;
    for (const ChannelGroup& group : picture.groups())
        for (const std::string& channel : group.channels)
            if (group.layer == layer && !channel.empty())
                names.push_back(channel);
    return names;
}

ChannelGroup group_of(const std::string& layer, std::span<const std::string> channels)
{
    ChannelGroup group{layer};
    std::ranges::copy(channels, group.channels.begin());
    return group;
}

/// A layer's name may have dots too, so a new name with one is only taken for a channel if it ends like `depth.Z`, or
/// the output has no more than one channel.
bool names_a_channel(const std::string& name, const OutputDefinition& output)
{
    const std::size_t dot = name.rfind('.');
    return dot != std::string::npos &&
           (output.suffixes.size() == 1 || full_channel_name(std::string_view(name).substr(dot + 1)).size() == 1);
}

} // namespace

std::optional<ChannelGroup> make_room_for_output(Picture& picture, const OutputDefinition& output,
                                                 const std::string& name)
{
    if (name.empty() || name == "none")
        return std::nullopt;
    if (name == "all" || name.find(',') != std::string::npos || name.starts_with('.') || name.ends_with('.'))
        throw Error(fmt::format("{} is \"{}\", but it takes one layer, one channel or none", output.parameter, name));

    const std::size_t count = output.suffixes.size();
    if (name == "rgba" || name == "rgb")
        return group_of("rgba",
                        std::span<const std::string>(rgba_group().channels).first(std::min(count, name.size())));
    const std::string channel(full_channel_name(name));
    const std::vector<std::string> existing = channels_of_layer(picture, name);
    if (layer_of(channel) == "rgba" || picture.channels.contains(channel) ||
        (existing.empty() && names_a_channel(name, output)))
        return group_of(std::string(layer_of(channel)), {&channel, 1});
    if (existing.size() == count)
        return group_of(name, existing);

    for (const std::string& replaced : existing)
        picture.channels.erase(replaced);
    std::vector<std::string> channels;
    channels.reserve(count);
    for (const std::string& suffix : output.suffixes)
        channels.push_back(fmt::format("{}.{}", name, suffix));
    return group_of(name, channels);
}

Pack former_output(const Picture& input, const ChannelGroup& group, const std::string& name)
{
    if (name != group.layer || name == "rgba")
        return input.pack(group);
    std::vector<std::string> channels = channels_of_layer(input, name);
    channels.resize(group.channels.size());
    return input.pack(group_of(name, channels));
}

} // namespace pragmatte
