// What the host adds to every operator that has an input: mask, mix, channels and unpremult.
#pragma once

#include "host/engine/evaluate/node_context.h"

#include <optional>
#include <string>

namespace pragmatte {

struct CommonSettings {
    std::string channels = "rgba";
    bool unpremult = false;
    /// Whether the node has `mix` at all. It decides the kernel's shape, which the value of `mix` must not.
    bool blends = false;
    double mix = 1;
    std::optional<Channel> mask;
    bool invert_mask = false;

    /// Whether some of the original may show where the function has been applied.
    bool keeps_original() const { return mask || mix != 1; }
};

/// For an operator that is one step of a node.
CommonSettings step_settings(const Parameters& parameters);

/// The node's own common parameters, over `defaults`. Without a mask wire, `mask_channel` reads `first_input`.
CommonSettings node_settings(const NodeContext& context, const Picture& first_input, CommonSettings defaults = {});

} // namespace pragmatte
