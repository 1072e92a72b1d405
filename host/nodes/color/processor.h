// From our description of a transform to OpenColorIO's processor for it.
#pragma once

#include "host/nodes/color/color_program.h"
#include "host/nodes/color/lut_files.h"
#include "host/nodes/color/open_color_io.h"

namespace pragmatte {

/// Throws Error, with the nearest valid name, or ocio::Exception.
LoadedProcessor make_processor(const Project& project, const ColorTransform& transform);

/// For a transform that names no colour space and no file.
ocio::ConstProcessorRcPtr processor_without_config(const ocio::ConstTransformRcPtr& transform);

/// A log shaper and a 3D table that come close to `exact` for values from 0 to 256.
ocio::ConstProcessorRcPtr bake_processor(const ocio::Processor& exact);

} // namespace pragmatte
