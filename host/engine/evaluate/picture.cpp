#include "host/engine/evaluate/picture.h"

#include "host/core/base/error.h"
#include "host/engine/evaluate/channel_choice.h"

namespace pragmatte {

Channel Picture::channel(std::string_view name) const
{
    const auto found = channels.find(name);
    return found == channels.end() ? Channel{} : found->second;
}

Pack Picture::pack(const ChannelGroup& group) const
{
    const auto& names = group.channels;
    return {channel(names[0]), channel(names[1]), channel(names[2]), channel(names[3])};
}

std::vector<std::string> Picture::channel_names() const
{
    std::vector<std::string> names;
    names.reserve(channels.size());
    for (const auto& entry : channels)
        names.push_back(entry.first);
    return names;
}

std::vector<ChannelGroup> Picture::groups() const
{
    return group_channels(channel_names());
}

void Picture::assign(const ChannelGroup& group, StageId stage)
{
    for (int component = 0; component < 4; ++component)
        if (!group.channels[component].empty())
            channels[group.channels[component]] = {stage, component};
}

Pack Picture::layer(std::string_view name) const
{
    if (name == "rgba" || name == "rgb")
        return pack(rgba_group());
    const std::vector<ChannelGroup> all = groups();
    for (const ChannelGroup& group : all)
        if (group.layer == name)
            return pack_with_alpha(*this, group);
    const std::string_view lone = full_channel_name(name);
    if (!channels.contains(lone) && layer_of(lone) != "rgba")
        throw no_such_layer(name, all);
    return {channel(lone), {}, {}, {}};
}

} // namespace pragmatte
