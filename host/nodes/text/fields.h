// The fields of a burn-in: `{frame}`, `{timecode}`, `{width}`, `{height}`, `{metadata:KEY}` and `{var:NAME}`.
#pragma once

#include "host/engine/evaluate/node_context.h"

#include <string>
#include <string_view>

namespace pragmatte {

/// `{frame:4}` pads with zeros, and `{{` and `}}` are braces. A field without a value stays as it is typed, with a
/// warning.
std::string expand_fields(std::string_view message, const NodeContext& context, const Picture& picture);

} // namespace pragmatte
