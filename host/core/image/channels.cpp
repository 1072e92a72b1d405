#include "host/core/image/channels.h"
#include "pragma_parser/characters.h"

#include <algorithm>
#include <map>
#include <optional>

namespace pragmatte {
namespace {

std::optional<int> place_of(std::string_view channel)
{
    static const std::map<std::string, int> places{{"r", 0}, {"red", 0},   {"x", 0}, {"u", 0},    {"g", 1},
                                                   {"y", 1}, {"green", 1}, {"v", 1}, {"blue", 2}, {"b", 2},
                                                   {"z", 2}, {"alpha", 3}, {"a", 3}};
    std::string suffix(channel.substr(channel.rfind('.') + 1));
    for (char& letter : suffix)
        letter = to_lower(letter);
    const auto found = places.find(suffix);
    return found == places.end() ? std::nullopt : std::optional(found->second);
}

void add_layer(std::vector<ChannelGroup>& groups, std::string_view layer, const std::vector<std::string>& channels)
{
    ChannelGroup group{std::string(layer), {}};
    std::vector<std::string> unplaced;
    const bool lone = channels.size() == 1 && layer != "rgba";
    for (const std::string& channel : channels) {
        const auto place = lone ? 0 : place_of(channel);
        if (place && group.channels[*place].empty())
            group.channels[*place] = channel;
        else
            unplaced.push_back(channel);
    }
    for (const std::string& channel : unplaced) {
        if (std::ranges::count(group.channels, "") == 0) {
            groups.push_back(group);
            group.channels = {};
        }
        *std::ranges::find(group.channels, "") = channel;
    }
    groups.push_back(group);
}

} // namespace

std::string_view layer_of(std::string_view channel)
{
    if (channel == "R" || channel == "G" || channel == "B" || channel == "A")
        return "rgba";
    return channel.substr(0, channel.rfind('.'));
}

ChannelGroup rgba_group()
{
    return {"rgba", {"R", "G", "B", "A"}};
}

std::vector<ChannelGroup> group_channels(std::span<const std::string> channels)
{
    std::map<std::string_view, std::vector<std::string>> layers;
    for (const std::string& channel : channels)
        layers[layer_of(channel)].push_back(channel);

    std::vector<ChannelGroup> groups;
    if (const auto rgba = layers.extract("rgba"))
        add_layer(groups, "rgba", rgba.mapped());
    for (const auto& [layer, members] : layers)
        add_layer(groups, layer, members);
    return groups;
}

} // namespace pragmatte
