// Colour management. The config is the project's `ocio`, else `$OCIO`, else our own; its `scene_linear` role is the
// working space. A conversion is a point operator like any other: it fuses, and runs on every device.
#pragma once

#include "host/core/image/file_encoding.h"
#include "host/engine/evaluate/node_context.h"

#include <string>
#include <string_view>

namespace pragmatte {

/// Names the working space in any config.
constexpr std::string_view working_space = "scene_linear";
/// Stands for data that is not colour: a conversion to or from it changes nothing.
constexpr std::string_view raw_space = "raw";

/// The project's `colorspace_8bit` and so on, or else a default that the config has. By default float files are in the
/// working space, and asking for theirs loads no config. Throws Error.
std::string auto_colorspace(const Project& project, FileEncoding encoding);

/// Converts the colour of `channels` (`rgb`, or a layer) as it is, without dividing by alpha. Equal names, `raw` and a
/// conversion that does nothing give the picture back, the first two without loading a config. On the way into the
/// working space the box stays, because a file has no values beyond it. Throws Error.
Picture convert_colorspace(const NodeContext& context, const Picture& picture, std::string_view from,
                           std::string_view to, std::string_view channels = "rgb");

/// From the working space to a display, through a view. An empty name is the config's default. Throws Error.
Picture convert_to_display(const NodeContext& context, const Picture& picture, std::string_view display,
                           std::string_view view, std::string_view channels = "rgb");

} // namespace pragmatte
