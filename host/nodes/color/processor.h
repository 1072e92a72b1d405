// From our description of a transform to OpenColorIO's processor for it.
#pragma once

#include "host/nodes/color/color_program.h"
#include "host/nodes/color/open_color_io.h"

namespace pragmatte {

/// Each throws Error, with the nearest valid name, or ocio::Exception.
ocio::ConstProcessorRcPtr make_processor(const ColorConfig& config, const ColorspaceChange& change);
ocio::ConstProcessorRcPtr make_processor(const ColorConfig& config, const DisplayView& view);
ocio::ConstProcessorRcPtr make_processor(const LutFile& lut);

/// It knows no variables, so a `$` or `%` in a path stays as it is.
ocio::ConstProcessorRcPtr processor_without_config(const ocio::ConstTransformRcPtr& transform);

/// A log shaper and a 3D table that come close to `exact` for values from 0 to 256.
ocio::ConstProcessorRcPtr bake_processor(const ocio::Processor& exact);

} // namespace pragmatte
