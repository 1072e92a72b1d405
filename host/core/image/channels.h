// Channel names. `R`, `G`, `B` and `A` form the layer `rgba`; any other channel is `LAYER.SUFFIX`, and a layer's name
// may itself contain dots.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

/// Up to four channels of one layer that are processed as one float4. An unused place has an empty name.
struct ChannelGroup {
    std::string layer;
    std::array<std::string, 4> channels;

    bool operator==(const ChannelGroup&) const = default;
};

/// `rgba` for R, G, B and A; a name without a dot is otherwise a layer of its own.
std::string_view layer_of(std::string_view channel);

ChannelGroup rgba_group();

/// Sorts channels into groups, rgba first. A suffix decides the place, in any letter case: R, red, X or U; G, green, Y
/// or V; B, blue or Z; A or alpha. A layer's lone channel takes the first place, except in rgba. Other suffixes take
/// the free places, and a layer of more than four channels takes several groups.
std::vector<ChannelGroup> group_channels(std::span<const std::string> channels);

} // namespace pragmatte
