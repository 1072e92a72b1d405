// From a processor to shaders that compute the same as its lossless form on the CPU.
#pragma once

#include "host/nodes/color/glsl.h"
#include "host/nodes/color/open_color_io.h"

#include <optional>
#include <vector>

namespace pragmatte {

/// Exposure and the like can be "dynamic" in a config, which would make them uniforms.
constexpr auto lossless =
    static_cast<ocio::OptimizationFlags>(ocio::OPTIMIZATION_LOSSLESS | ocio::OPTIMIZATION_NO_DYNAMIC_PROPERTIES);

/// To be run in turn. Nothing if no shader can do it: OpenColorIO's for the inverse of a 3D table is only a coarse
/// table of its own.
std::optional<std::vector<Shader>> shaders_for(const ocio::Processor& processor);

} // namespace pragmatte
