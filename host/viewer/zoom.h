// The first steps of whatever looks at a node: one layer in a buffer, and that buffer at another size.
#pragma once

#include "host/engine/evaluate/node_context.h"
#include "host/nodes/geometry/matrix.h"

#include <string>
#include <vector>

namespace pragmatte {

/// The name that the viewer's stages have in reports. No node can have it.
inline const std::string viewer_node = "(viewer)";

/// rgba first, whether the picture has it or not.
std::vector<std::string> layer_names(const Picture& picture);

/// `wanted`, or rgba if the picture has no such layer.
std::string shown_layer(const Picture& picture, const std::string& wanted);

/// A picture whose rgba is that layer of `node`'s picture, in one stage. A lone channel is grey.
Picture isolate_layer(StageGraph& stages, const std::string& node, const Picture& picture, const std::string& layer);

/// `zoom` output pixels to a source pixel, within `box`. Each is the mean over its area, from no more than `most_taps`
/// source pixels in each direction. The result has a buffer.
Picture zoom_picture(const NodeContext& context, const Picture& source, Point zoom, const Box& box, int most_taps);

} // namespace pragmatte
