// Where a `#pragma output` goes in the result, given the name that the user has typed.
#pragma once

#include "host/engine/evaluate/picture.h"

#include <optional>
#include <string>

namespace pragmatte {

/// The channels for the output's components, or nothing for `none`. A layer that the picture has with as many channels
/// keeps their names; one with another number is removed. Throws Error for a name that no layer can have.
std::optional<ChannelGroup> make_room_for_output(Picture& picture, const OutputDefinition& output,
                                                 const std::string& name);

/// What the input has where that output goes, to fade to. A layer that is replaced gives its channels in their order.
Pack former_output(const Picture& input, const ChannelGroup& group, const std::string& name);

} // namespace pragmatte
