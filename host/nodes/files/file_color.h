// Between a file's values and the working space, premultiplied. Only colour is converted: rgba, in every view.
#pragma once

#include "host/engine/evaluate/node_context.h"
#include "host/io/image_file.h"

#include <string>

namespace pragmatte {

struct FileColor {
    /// `auto`, `raw` or a name.
    std::string colorspace = "auto";
    FileEncoding encoding = FileEncoding::Float;
    AlphaMode alpha = AlphaMode::AsIs;
    /// For writing: with either of these set, they take the colour space's place.
    std::string display;
    std::string view;
};

/// Both throw Error.
Picture decode_color(const NodeContext& context, Picture picture, const FileColor& color);
Picture encode_color(const NodeContext& context, Picture picture, const FileColor& color);

} // namespace pragmatte
