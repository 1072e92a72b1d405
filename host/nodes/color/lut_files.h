// OpenColorIO reads every LUT through us, whether a node or a config names it. So each is restated in the same way
// (lut_text.h), and we know which files a processor depends on.
#pragma once

#include "host/nodes/color/open_color_io.h"

#include <map>
#include <string>

namespace pragmatte {

/// A processor, and each file that was looked for in making it, with its `file_stamp` at the time.
struct LoadedProcessor {
    ocio::ConstProcessorRcPtr processor;
    std::map<std::string, Hash> files;
};

/// Reads the transform's files afresh. The variables take the place of those in the config's own context. Throws Error
/// or ocio::Exception.
LoadedProcessor load_processor(const ocio::Config& config, const ocio::ConstTransformRcPtr& transform,
                               const std::map<std::string, std::string>& variables);

} // namespace pragmatte
