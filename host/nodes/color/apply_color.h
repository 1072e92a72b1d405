// Lowering a colour program to stages.
#pragma once

#include "host/engine/evaluate/node_context.h"
#include "host/nodes/color/color_program.h"

#include <string_view>

namespace pragmatte {

/// What a transform that lifts black does to the part of the format that the picture's box leaves out.
enum class OutsideBox { Transformed, StaysZero };

/// As one step of a node's work, on `channels`.
Picture apply_color(const NodeContext& context, const ColorProgram& program, const Picture& picture,
                    std::string_view channels = "rgb", OutsideBox outside = OutsideBox::Transformed);

/// As the node itself, with its mask, `mix`, `channels` and `unpremult`.
Picture apply_color_as_node(const NodeContext& context, const ColorTransform& transform, const Picture& picture);

} // namespace pragmatte
