// OpenColorIO has no CUDA generator, but the GLSL that it writes is nearly C++. A few rewrites and the types of
// host/kernels/glsl.cuh make it an operator.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pragmatte {

/// The function that the shader must define: `vec4 NAME(vec4 inPixel)`.
constexpr const char* shader_function = "shade";

/// A texture, which becomes a `Table` argument of the same name.
struct ShaderTexture {
    std::string name;
    /// A type of glsl.cuh, such as `sampler3D<33, true>`.
    std::string type;
};

/// The text of an operator file with one input. Nothing if the shader calls a function that glsl.cuh lacks.
std::optional<std::string> operator_from_glsl(std::string_view shader, std::span<const ShaderTexture> textures);

} // namespace pragmatte
