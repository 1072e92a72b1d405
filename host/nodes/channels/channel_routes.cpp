#include "host/nodes/channels/channel_routes.h"

#include "host/core/base/error.h"
#include "host/engine/evaluate/channel_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace pragmatte {
namespace {

bool is_main_layer(std::string_view name)
{
    return name == "rgb" || name == "rgba";
}

ChannelGroup main_group(std::string_view name)
{
    ChannelGroup group = rgba_group();
    if (name == "rgb")
        group.channels[3].clear();
    return group;
}

/// The groups of the layer with that name; none if it names a channel.
std::vector<ChannelGroup> layer_groups(const Picture& source, std::string_view name)
{
    if (is_main_layer(name))
        return {main_group(name)};
    const std::string_view channel = full_channel_name(name);
    if (source.channels.contains(channel) || layer_of(channel) == "rgba" || !source.connected)
        return {};
    const std::vector<ChannelGroup> all = source.groups();
    std::vector<ChannelGroup> groups;
    std::copy_if(all.begin(), all.end(), std::back_inserter(groups), [&](auto& group) { return group.layer == name; });
    const auto holds_channel = [&](const ChannelGroup& group) { return group.layer == layer_of(channel); };
    if (groups.empty() && std::none_of(all.begin(), all.end(), holds_channel))
        throw no_such_layer(name, all);
    return groups;
}

void route_channel(const Channel& channel, Picture& result, std::string_view to)
{
    if (!is_main_layer(to)) {
        result.channels[std::string(full_channel_name(to))] = channel;
        return;
    }
    for (const std::string& name : main_group(to).channels) {
        if (!name.empty())
            result.channels[name] = channel;
    }
}

/// Into the main layer by place, and into any other by suffix.
void route_group(const Picture& source, const ChannelGroup& group, Picture& result, std::string_view to)
{
    for (std::size_t place = 0; place < group.channels.size(); ++place) {
        const std::string& name = group.channels[place];
        const std::string target = is_main_layer(to) ? main_group(to).channels[place]
                                   : name.empty()    ? std::string()
                                                     : fmt::format("{}.{}", to, name.substr(name.rfind('.') + 1));
        // A layer without alpha leaves the picture's own.
        if (!target.empty() && !(name.empty() && target == "A"))
            result.channels[target] = source.channel(name);
    }
}

} // namespace

void route(const Picture& source, std::string_view from, Picture& result, std::string_view to)
{
    if (to.empty() || to.starts_with('.') || to.ends_with('.'))
        throw Error(fmt::format("\"{}\" cannot be the name of a channel or a layer", to));
    result.box = unite(result.box, source.box);
    const std::vector<ChannelGroup> groups = layer_groups(source, from);
    if (groups.empty()) {
        route_channel(source.channel(full_channel_name(from)), result, to);
        return;
    }
    const ChannelGroup& first = groups.front();
    const bool is_lone = std::count(first.channels.begin(), first.channels.end(), "") == 3;
    const bool is_main_channel = layer_of(full_channel_name(to)) == "rgba" && !is_main_layer(to);
    if (is_lone && (is_main_channel || is_main_layer(to) || to.find('.') != std::string_view::npos)) {
        route_channel(source.channel(first.channels[0]), result, to);
    } else if (is_main_channel) {
        throw Error(fmt::format(R"("{}" is a layer, and "{}" is one channel)", from, to));
    } else {
        for (const ChannelGroup& group : std::span(groups).first(is_main_layer(to) ? 1 : groups.size()))
            route_group(source, group, result, to);
    }
}

Picture laid_over(const Picture& base, Picture changed)
{
    if (!base.connected)
        return changed;
    changed.format = base.format;
    changed.metadata = base.metadata;
    changed.box = unite(changed.box, base.box);
    changed.channels.insert(base.channels.begin(), base.channels.end());
    return changed;
}

} // namespace pragmatte
