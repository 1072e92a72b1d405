// OpenColorIO has no CUDA generator, but the GLSL that it writes is nearly C++. A few rewrites and the types of
// host/nodes/color/kernels/glsl.cuh make it an operator.
#pragma once

#include "host/nodes/color/color_program.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pragmatte {

/// The function that a shader must define: `vec4 NAME(vec4 inPixel)`.
constexpr const char* shader_function = "shade";

struct ShaderTexture {
    /// A type of glsl.cuh, such as `sampler3D<33, true>`.
    std::string type;
    /// The shader knows it by the argument's name.
    ColorTable table;
};

struct Shader {
    std::string text;
    std::vector<ShaderTexture> textures;
};

/// The text of an operator file that puts its one input through the shaders in turn. Nothing if one of them calls a
/// function that glsl.cuh lacks.
std::optional<std::string> operator_from_glsl(std::span<const Shader> shaders);

} // namespace pragmatte
