// What flows along a wire: the description of an image, whose channels point at the stages that would compute them.
#pragma once

#include "host/core/base/value.h"
#include "host/core/image/box.h"
#include "host/core/image/channels.h"
#include "host/engine/stage/stage.h"

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

using Metadata = std::map<std::string, Value>;

struct PendingTransform;

/// Every channel's stage has a box within the picture's. Format and box are at the proxy scale.
struct Picture {
    Format format;
    Box box;
    std::map<std::string, Channel, std::less<>> channels;
    /// Null if there is none.
    std::shared_ptr<const Metadata> metadata;
    /// Set by a matrix node, so that the next one can resample the original instead. Any node that changes pixels
    /// leaves it out.
    std::shared_ptr<const PendingTransform> pending;
    /// False for an open input.
    bool connected = true;

    /// A missing channel is 0.
    Channel channel(std::string_view name) const;
    Pack pack(const ChannelGroup& group) const;
    std::vector<std::string> channel_names() const;
    std::vector<ChannelGroup> groups() const;
    /// Points the group's named channels at a stage's components.
    void assign(const ChannelGroup& group, StageId stage);

    /// The float4 that `name` stands for: a layer, which borrows the image's alpha if it has none, or one channel
    /// (`depth.Z`, `A`, `alpha`), which fills x. Throws Error, listing the layers, if there is no such thing.
    Pack layer(std::string_view name) const;
};

} // namespace pragmatte
