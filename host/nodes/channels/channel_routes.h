// Moving channels between names. It only rewires a picture, so no pixel is copied.
#pragma once

#include "host/engine/evaluate/picture.h"

#include <string_view>

namespace pragmatte {

/// Points `to` in `result` at `from` in `source`. From a channel, `to` is a channel, or `rgb` or `rgba` to fill them
/// all; from a layer, it is a layer, or a channel if the layer has only one. A channel that its layer lacks is 0, and
/// so is all of an open input. Throws Error for a layer that the source lacks.
void route(const Picture& source, std::string_view from, Picture& result, std::string_view to);

/// `changed`, and all other channels of `base`, with the format and metadata of `base` unless that is open.
Picture laid_over(const Picture& base, Picture changed);

} // namespace pragmatte
